// Package slack speaks Slack's Web API, and listens in Socket Mode.
package slack

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/slack-go/slack"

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
	// api has the bot token, and app the one that opens a socket.
	api, app client
	files    *wire.Client
	settings config.Platform
}

type client struct {
	*slack.Client
	wire *wire.Client
}

func open(settings config.Platform) (platform.Adapter, error) {
	connect := func(usual, key string) (*wire.Client, error) {
		return wire.New("Slack", cmp.Or(settings.Get("base_url"), usual), settings.Get(key))
	}
	api, badBot := connect(slack.APIURL, "bot_token")
	app, badApp := connect(slack.APIURL, "app_token")
	files, badFiles := connect("https://files.slack.com", "bot_token")
	if err := cmp.Or(badBot, badApp, badFiles); err != nil {
		return nil, err
	}
	files.Header.Set("Authorization", "Bearer "+files.Secret)
	library := func(c *wire.Client) client {
		return client{slack.New(c.Secret, slack.OptionAppLevelToken(c.Secret), slack.OptionAPIURL(c.URL+"/"), slack.OptionHTTPClient(c.HTTP())), c}
	}
	return &bot{library(api), library(app), files, settings}, nil
}

// sort reads the refusals that Slack answers with 200, which are most.
func (c client) sort(err error) error {
	reply, ok := errors.AsType[slack.SlackErrorResponse](err)
	if !ok {
		return c.wire.Sort(err)
	}
	r := &wire.Refusal{Service: "Slack", Status: http.StatusBadRequest, Reason: reply.Err}
	switch reply.Err {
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
	return platform.Traits{Edits: true, Buttons: true, Pace: 1200 * time.Millisecond, MaxFile: 100 << 20, FollowsThreads: true, Bang: true}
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
	ask := &slack.GetConversationsForUserParameters{Types: []string{"public_channel", "private_channel"}, ExcludeArchived: true, Limit: 200}
	for {
		page, next, err := b.api.GetConversationsForUserContext(ctx, ask)
		if err != nil {
			return nil, b.api.sort(err)
		}
		for _, c := range page {
			named = append(named, platform.Channel{ID: c.ID, Name: c.Name})
		}
		if ask.Cursor = strings.TrimSpace(next); ask.Cursor == "" {
			return named, nil
		}
	}
}
