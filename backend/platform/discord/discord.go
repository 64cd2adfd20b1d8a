// Package discord speaks Discord's REST API, and listens on its gateway.
package discord

import (
	"cmp"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"slices"
	"strings"
	"time"

	"hermes/backend/config"
	"hermes/backend/platform"
	"hermes/backend/platform/markup"
	"hermes/backend/platform/wire"
)

// Kind describes Discord.
func Kind() platform.Kind {
	return platform.Kind{
		Name: "discord", Title: "Discord", New: open,
		Guide: []string{
			"Make an application at https://discord.com/developers/applications.",
			"On its Bot page, switch on Message Content Intent, then press Reset Token and copy the token.",
			"Add it to your server at https://discord.com/oauth2/authorize?scope=bot+applications.commands&permissions=309237763136&client_id=ID, with the application's id for ID.",
		},
		UserHint: "A number of about 18 digits. Switch on Developer Mode in Discord's settings, then right-click your name and copy the user id.",
		Fields:   []platform.Field{{Key: "bot_token", Label: "Bot token", Secret: true}},
	}
}

type bot struct {
	api      *wire.Client
	settings config.Platform
}

func open(settings config.Platform) (platform.Adapter, error) {
	api, err := API(settings)
	if err != nil {
		return nil, err
	}
	return &bot{api, settings}, nil
}

// API returns a client that acts as the bot.
func API(settings config.Platform) (*wire.Client, error) {
	token := strings.TrimPrefix(settings.Get("bot_token"), "Bot ")
	api, err := wire.New("Discord", cmp.Or(settings.Get("base_url"), "https://discord.com/api/v10"), token)
	if err != nil {
		return nil, err
	}
	api.Header.Set("Authorization", "Bot "+token)
	api.Header.Set("User-Agent", "DiscordBot (https://github.com/NousResearch/hermes-agent, 1)") // it demands this form
	api.Explain = func(body []byte, r *wire.Refusal) {
		var reply struct {
			Message    string
			Errors     json.RawMessage
			RetryAfter float64 `json:"retry_after"`
			Global     bool
		}
		_ = json.Unmarshal(body, &reply)
		r.Reason = strings.TrimSpace(reply.Message + " " + string(reply.Errors))
		r.Limit = platform.RateLimit{After: cmp.Or(wire.Seconds(reply.RetryAfter), r.Limit.After), Global: reply.Global}
	}
	return api, nil
}

func (b *bot) Traits() platform.Traits {
	return platform.Traits{Edits: true, Buttons: true, Pace: time.Second, MaxFile: 10 << 20, FollowsThreads: true}
}

// Fetch needs no token: the address is signed, and good for a day.
func (b *bot) Fetch(ctx context.Context, f platform.File) (io.ReadCloser, error) {
	return b.api.Open(ctx, f.Ref)
}

type channel struct {
	ID, Name string
	Type     int
	Parent   string `json:"parent_id"`
	Guild    string `json:"guild_id"`
}

func (c channel) direct() bool   { return c.Type == 1 }
func (c channel) thread() bool   { return 10 <= c.Type && c.Type <= 12 }
func (c channel) textOnly() bool { return c.Type == 0 || c.Type == 5 }

func (b *bot) Channels(ctx context.Context) (named []platform.Channel, err error) {
	var guilds []struct{ ID string }
	if err := b.api.Get(ctx, "/users/@me/guilds", &guilds); err != nil {
		return nil, err
	}
	for _, guild := range guilds {
		var channels []channel
		if err := b.api.Get(ctx, wire.Path("guilds", guild.ID, "channels"), &channels); err != nil {
			return nil, err
		}
		for _, c := range channels {
			if c.textOnly() {
				named = append(named, platform.Channel{ID: c.ID, Name: c.Name})
			}
		}
	}
	return named, nil
}

func (b *bot) SetMenu(ctx context.Context, commands []platform.Command) error {
	if !b.settings.On("slash_commands", true) {
		return nil
	}
	var application struct{ ID string }
	if err := b.api.Get(ctx, "/applications/@me", &application); err != nil {
		return err
	}
	menu := []wire.Object{}
	for _, c := range commands {
		listed := slices.ContainsFunc(menu, func(entry wire.Object) bool { return entry["name"] == c.Name })
		if len(menu) < 100 && !listed && len(c.Name) <= 32 && strings.Trim(c.Name, "abcdefghijklmnopqrstuvwxyz0123456789_-") == "" {
			menu = append(menu, wire.Object{
				"name": c.Name, "description": markup.Cut(cmp.Or(c.Help, c.Name), 100),
				"options": []wire.Object{{"type": 3, "name": "args", "description": "What follows the command"}},
			})
		}
	}
	return b.api.Call(ctx, http.MethodPut, wire.Path("applications", application.ID, "commands"), menu, nil)
}
