// Package mattermost speaks a Mattermost server's API, and listens on its WebSocket.
package mattermost

import (
	"cmp"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/mattermost/mattermost/server/public/model"

	"hermes/backend/config"
	"hermes/backend/platform"
	"hermes/backend/platform/wire"
)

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
	server := strings.TrimSuffix(strings.TrimRight(cmp.Or(settings.Get("base_url"), settings.Get("url")), "/"), model.APIURLSuffix)
	api, err := wire.New("Mattermost", server+model.APIURLSuffix, settings.Get("token"))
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

// client is for one call, whose error goes through Sort. The library's uploads ignore their context, so it is set here.
func (b *bot) client(ctx context.Context) *model.Client4 {
	c := model.NewAPIv4Client(strings.TrimSuffix(b.api.URL, model.APIURLSuffix))
	c.SetToken(b.api.Secret)
	c.HTTPClient.Transport = wire.Transport(func(r *http.Request) (*http.Response, error) { return b.api.Exchange(r.WithContext(ctx)) })
	return c
}

// Traits has no buttons, since the server would have to reach Hermes to report a press.
func (b *bot) Traits() platform.Traits {
	return platform.Traits{Edits: true, Pace: 200 * time.Millisecond, MaxFile: 100 << 20, FollowsThreads: true, Bang: true}
}

func (b *bot) Typing(ctx context.Context, at platform.Place) error {
	_, err := b.client(ctx).PublishUserTyping(ctx, model.Me, model.TypingRequest{ChannelId: at.Chat, ParentId: at.Thread})
	return b.api.Sort(err)
}

// Fetch streams, where the library would read the whole file first.
func (b *bot) Fetch(ctx context.Context, f platform.File) (io.ReadCloser, error) {
	return b.api.Open(ctx, b.api.URL+wire.Path("files", f.Ref))
}

func named(c *model.Channel) bool {
	return c.Type == model.ChannelTypeOpen || c.Type == model.ChannelTypePrivate
}

func (b *bot) joined(ctx context.Context) ([]*model.Channel, error) {
	channels, _, err := b.client(ctx).GetChannelsForUserWithLastDeleteAt(ctx, model.Me, 0)
	return slices.DeleteFunc(channels, func(c *model.Channel) bool { return c == nil }), wire.Optional(b.api.Sort(err)) // to be in none is a 404
}

func (b *bot) Channels(ctx context.Context) (all []platform.Channel, err error) {
	channels, err := b.joined(ctx)
	for _, c := range channels {
		if named(c) {
			all = append(all, platform.Channel{ID: c.Id, Name: c.Name})
		}
	}
	return all, err
}
