// Package slack speaks Slack's Web API, and listens in Socket Mode.
package slack

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	"hermes/backend/config"
	"hermes/backend/platform"
	"hermes/backend/platform/wire"
)

// Kind describes Slack.
func Kind() platform.Kind {
	return platform.Kind{
		Name: "slack", Title: "Slack", New: open,
		Guide: []string{
			"Make an app at https://api.slack.com/apps. Switch on Socket Mode, and copy the app token that it makes.",
			"Under OAuth & Permissions, add the bot scopes chat:write, files:read, files:write, users:read, and history and read for each of channels, groups, im and mpim.",
			"Under Event Subscriptions, add the bot events message.channels, message.groups, message.im and message.mpim.",
			"Under App Home, switch on the Messages tab and let users write there.",
			"Install the app in your workspace, and copy the bot token.",
		},
		UserHint: "A member id such as U01ABC2DEF3. Open your profile, then its ⋮ menu, and copy the member id.",
		Fields: []platform.Field{
			{Key: "bot_token", Label: "Bot token (xoxb-…)", Secret: true},
			{Key: "app_token", Label: "App token (xapp-…)", Secret: true, Optional: true},
		},
	}
}

type bot struct {
	// api and files have the bot token, and app has the one that opens a socket.
	api, files, app *wire.Client
	settings        config.Platform
}

func open(settings config.Platform) (platform.Adapter, error) {
	var failed error
	client := func(usual, key string) *wire.Client {
		c, err := wire.New("Slack", cmp.Or(settings.Get("base_url"), usual), settings.Get(key))
		if failed = cmp.Or(failed, err); err == nil {
			c.Header.Set("Authorization", "Bearer "+c.Secret)
		}
		return c
	}
	const api = "https://slack.com/api"
	b := &bot{client(api, "bot_token"), client("https://files.slack.com", "bot_token"), client(api, "app_token"), settings}
	if failed != nil {
		return nil, failed
	}
	return b, nil
}

// call sends a form, which every method takes. Slack answers most refusals with 200.
func call(ctx context.Context, c *wire.Client, method string, fields wire.Object, result any) error {
	var raw json.RawMessage
	if err := c.Call(ctx, http.MethodPost, "/"+method, wire.Fields(fields), &raw); err != nil {
		return err
	}
	var reply struct {
		OK            bool
		Error, Needed string
	}
	if json.Unmarshal(raw, &reply) != nil || reply.OK && result != nil && json.Unmarshal(raw, result) != nil {
		return errors.New("the reply of Slack is not what its API gives; check its address")
	}
	if reply.OK {
		return nil
	}
	r := &wire.Refusal{Service: "Slack", Status: http.StatusBadRequest, Reason: reply.Error}
	switch reply.Error {
	case "invalid_auth", "not_authed", "account_inactive", "token_revoked", "token_expired", "not_allowed_token_type":
		r.Status = http.StatusUnauthorized
	case "ratelimited", "rate_limited":
		r.Status = http.StatusTooManyRequests
	case "internal_error", "fatal_error", "service_unavailable", "request_timeout":
		r.Status = http.StatusInternalServerError
	case "missing_scope":
		r.Reason = "the app lacks the scope " + reply.Needed
	case "not_in_channel":
		r.Reason = "the app is not in that channel; /invite it there"
	}
	return r
}

func (b *bot) Traits() platform.Traits {
	// chat.update is good for 50 calls a minute.
	return platform.Traits{Edits: true, Buttons: true, Pace: 1200 * time.Millisecond, MaxFile: 100 << 20, FollowsThreads: true}
}

// Typing does nothing, since Socket Mode has no such mark.
func (b *bot) Typing(context.Context, platform.Place) error { return nil }

func (b *bot) Fetch(ctx context.Context, f platform.File) (io.ReadCloser, error) {
	if !b.files.Owns(f.Ref) {
		return nil, fmt.Errorf("%w: the file is not kept at Slack", platform.ErrRejected)
	}
	return b.files.Open(ctx, f.Ref)
}

func (b *bot) Channels(ctx context.Context) (named []platform.Channel, err error) {
	for next := ""; ; {
		var page struct {
			Channels []platform.Channel
			More     struct {
				Cursor string `json:"next_cursor"`
			} `json:"response_metadata"`
		}
		ask := wire.Object{"types": "public_channel,private_channel", "exclude_archived": true, "limit": 200, "cursor": next}
		if err := call(ctx, b.api, "users.conversations", ask, &page); err != nil {
			return nil, err
		}
		if named, next = append(named, page.Channels...), strings.TrimSpace(page.More.Cursor); next == "" {
			return named, nil
		}
	}
}
