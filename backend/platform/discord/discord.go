// Package discord speaks Discord's REST API, and listens on its gateway.
package discord

import (
	"cmp"
	"context"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/bwmarrin/discordgo"

	"hermes/backend/config"
	"hermes/backend/platform"
	"hermes/backend/platform/markup"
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
	api      *API
	settings config.Platform
}

func open(settings config.Platform) (platform.Adapter, error) {
	api, err := NewAPI(settings)
	if err != nil {
		return nil, err
	}
	return &bot{api, settings}, nil
}

func (b *bot) Traits() platform.Traits {
	return platform.Traits{Edits: true, Buttons: true, Pace: time.Second, MaxFile: 10 << 20, FollowsThreads: true}
}

// Fetch needs no token: the address is signed, and good for a day.
func (b *bot) Fetch(ctx context.Context, f platform.File) (io.ReadCloser, error) {
	return b.api.Open(ctx, f.Ref)
}

func textOnly(c *discordgo.Channel) bool {
	return c.Type == discordgo.ChannelTypeGuildText || c.Type == discordgo.ChannelTypeGuildNews
}

func (b *bot) Channels(ctx context.Context) (named []platform.Channel, err error) {
	guilds, err := b.api.Session(ctx).UserGuilds(0, "", "", false)
	if err != nil {
		return nil, b.api.Sort(err)
	}
	for _, guild := range guilds {
		channels, err := b.api.Session(ctx).GuildChannels(guild.ID)
		if err != nil {
			return nil, b.api.Sort(err)
		}
		for _, c := range channels {
			if textOnly(c) {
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
	application, err := b.api.Session(ctx).Application("@me")
	if err != nil {
		return b.api.Sort(err)
	}
	menu := []*discordgo.ApplicationCommand{}
	args := []*discordgo.ApplicationCommandOption{{Type: discordgo.ApplicationCommandOptionString, Name: "args", Description: "What follows the command"}}
	for _, c := range commands {
		listed := slices.ContainsFunc(menu, func(entry *discordgo.ApplicationCommand) bool { return entry.Name == c.Name })
		if len(menu) < 100 && !listed && len(c.Name) <= 32 && strings.Trim(c.Name, "abcdefghijklmnopqrstuvwxyz0123456789_-") == "" {
			menu = append(menu, &discordgo.ApplicationCommand{Name: c.Name, Description: markup.Cut(cmp.Or(c.Help, c.Name), 100), Options: args})
		}
	}
	_, err = b.api.Session(ctx).ApplicationCommandBulkOverwrite(application.ID, "", menu)
	return b.api.Sort(err)
}
