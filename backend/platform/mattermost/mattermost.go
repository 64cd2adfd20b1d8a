// Package mattermost speaks a Mattermost server's API, and listens on its WebSocket.
package mattermost

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"strings"
	"time"
	"unicode/utf8"

	"hermes/backend/config"
	"hermes/backend/platform"
	"hermes/backend/platform/markup"
	"hermes/backend/platform/wire"
)

const maxText = 16383

// Kind describes Mattermost.
func Kind() platform.Kind {
	return platform.Kind{
		Name: "mattermost", Title: "Mattermost", New: open,
		Guide: []string{
			"In the System Console, under Integrations, allow bot accounts.",
			"Under Integrations in the main menu, add a bot account and copy its token.",
			"Add the bot to your team, and to the channels that it should hear.",
		},
		UserHint: "26 letters and digits, and not the @name. While signed in, open /api/v4/users/me on your server and copy the id.",
		Fields:   []platform.Field{{Key: "url", Label: "Server address"}, {Key: "token", Label: "Bot token", Secret: true}},
	}
}

type bot struct {
	api     *wire.Client
	threads bool
}

func open(settings config.Platform) (platform.Adapter, error) {
	server := strings.TrimSuffix(strings.TrimRight(cmp.Or(settings.Get("base_url"), settings.Get("url")), "/"), "/api/v4")
	api, err := wire.New("Mattermost", server+"/api/v4", settings.Get("token"))
	if err != nil {
		return nil, err
	}
	api.Header.Set("Authorization", "Bearer "+api.Secret)
	api.Explain = func(body []byte, r *wire.Refusal) {
		var reply struct{ Message string }
		_ = json.Unmarshal(body, &reply)
		r.Reason, r.Limit.Global = reply.Message, true
	}
	return &bot{api, strings.EqualFold(settings.Get("reply_mode"), "thread")}, nil
}

// Traits has no buttons, since the server would have to reach Hermes to report a press.
func (b *bot) Traits() platform.Traits {
	return platform.Traits{Edits: true, Pace: 200 * time.Millisecond, MaxFile: 100 << 20, FollowsThreads: true}
}

func (b *bot) Fits(markdown string) bool {
	return len(markdown) <= 4*maxText && utf8.RuneCountInString(markup.Mattermost(markdown)) <= maxText
}

func (b *bot) Send(ctx context.Context, m platform.Outgoing) (string, error) {
	body := wire.Object{"channel_id": m.Place.Chat, "root_id": m.Place.Thread, "message": markup.Mattermost(m.Text), "pending_post_id": m.Key}
	if m.File != nil {
		var stored struct {
			Files []struct{ ID string } `json:"file_infos"`
		}
		if err := b.api.Call(ctx, http.MethodPost, "/files", wire.Form(map[string]string{"channel_id": m.Place.Chat}, "files", m.File), &stored); err != nil {
			return "", err
		}
		if len(stored.Files) == 0 {
			return "", errors.New("the file was not stored by Mattermost")
		}
		body["file_ids"] = []string{stored.Files[0].ID}
	}
	var sent post
	err := b.api.Call(ctx, http.MethodPost, "/posts", body, &sent)
	return sent.ID, err
}

func (b *bot) Edit(ctx context.Context, id string, m platform.Outgoing) error {
	return b.api.Call(ctx, http.MethodPut, wire.Path("posts", id, "patch"), wire.Object{"message": markup.Mattermost(m.Text)}, nil)
}

func (b *bot) Typing(ctx context.Context, at platform.Place) error {
	return b.api.Call(ctx, http.MethodPost, "/users/me/typing", wire.Object{"channel_id": at.Chat, "parent_id": at.Thread}, nil)
}

func (b *bot) Fetch(ctx context.Context, f platform.File) (io.ReadCloser, error) {
	return b.api.Open(ctx, b.api.URL+wire.Path("files", f.Ref))
}

type channel struct {
	ID, Name, Type string
	LastPost       int64 `json:"last_post_at"`
}

func (c channel) named() bool { return c.Type == "O" || c.Type == "P" }

func (b *bot) joined(ctx context.Context) (channels []channel, err error) {
	err = b.api.Get(ctx, "/users/me/channels", &channels)
	return channels, wire.Optional(err) // to be in none is a 404
}

func (b *bot) Channels(ctx context.Context) (named []platform.Channel, err error) {
	channels, err := b.joined(ctx)
	for _, c := range channels {
		if c.named() {
			named = append(named, platform.Channel{ID: c.ID, Name: c.Name})
		}
	}
	return named, err
}
