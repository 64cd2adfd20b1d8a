package discord

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/bwmarrin/discordgo"

	"hermes/backend/platform"
	bot "hermes/backend/platform/discord"
	"hermes/backend/platform/wire"
	"hermes/backend/rest"
)

// ids has a call's, by the name of their parameter. Each is a number or empty.
type ids map[string]string

// action makes one request. Its second argument is the server's id, if it needs one.
type action func(*discordgo.Session, string) (any, error)

// mistake is the model's, and not Discord's.
type mistake struct{ error }

// call waits out a short rate limit.
func call(ctx context.Context, api *bot.API, guildID string, do action) (any, error) {
	value, err := do(api.Session(ctx), guildID)
	if limit, ok := errors.AsType[*platform.RateLimit](err); ok && limit.After <= 10*time.Second && rest.Pause(ctx, limit.After) == nil {
		value, err = do(api.Session(ctx), guildID)
	}
	if errors.As(err, new(mistake)) {
		return nil, err
	}
	if r, ok := errors.AsType[*wire.Refusal](err); ok && r.Status == http.StatusForbidden {
		return nil, fmt.Errorf("%w; the server's owner must give the bot's role that permission, and put it above any role that it changes", r)
	}
	return value, api.Sort(err)
}

// complete fills in the server, where the bot has only one.
func (given ids) complete(ctx context.Context, api *bot.API, needed []string) error {
	for _, name := range needed {
		if given[name] != "" {
			continue
		} else if name != "guild_id" {
			return fmt.Errorf("this action needs %s", name)
		}
		found, err := call(ctx, api, "", func(s *discordgo.Session, _ string) (any, error) {
			return brief[[]guild](s.UserGuilds(0, "", "", false))
		})
		if err != nil {
			return err
		}
		guilds, _ := found.([]guild)
		if len(guilds) != 1 {
			return fmt.Errorf("this action needs guild_id, one of %s", wire.JSON(guilds))
		}
		given[name] = guilds[0].ID
	}
	return nil
}

// brief gives the model only the fields that a T has.
func brief[T any](whole any, err error) (any, error) {
	var part T
	if err == nil {
		err = json.Unmarshal([]byte(wire.JSON(whole)), &part)
	}
	return part, err
}

func list[T any](name string) func(any, error) (any, error) {
	return func(whole any, err error) (any, error) {
		part, err := brief[[]T](whole, err)
		items, _ := part.([]T)
		return wire.Object{name: items, "count": len(items)}, err
	}
}

type (
	guild struct {
		ID          string `json:"id"`
		Name        string `json:"name"`
		Description string `json:"description,omitempty"`
		Owner       string `json:"owner_id,omitempty"`
		Members     int    `json:"approximate_member_count,omitempty"`
		Online      int    `json:"approximate_presence_count,omitempty"`
	}
	channel struct {
		ID     string      `json:"id"`
		Name   string      `json:"name,omitempty"`
		Type   channelType `json:"type"`
		Topic  string      `json:"topic,omitempty"`
		Parent string      `json:"parent_id,omitempty"`
	}
	role struct {
		ID       string `json:"id"`
		Name     string `json:"name"`
		Position int    `json:"position"`
	}
	user struct {
		ID       string `json:"id"`
		Username string `json:"username"`
		Name     string `json:"global_name,omitempty"`
		Bot      bool   `json:"bot,omitempty"`
	}
	member struct {
		User    user     `json:"user"`
		Nick    string   `json:"nick,omitempty"`
		Roles   []string `json:"roles"`
		Joined  string   `json:"joined_at,omitempty"`
		Timeout string   `json:"communication_disabled_until,omitempty"`
	}
	message struct {
		ID          string `json:"id"`
		Author      user   `json:"author"`
		Content     string `json:"content"`
		Time        string `json:"timestamp,omitempty"`
		Attachments []struct {
			Name string `json:"filename"`
			URL  string `json:"url"`
		} `json:"attachments,omitempty"`
		Embeds []struct {
			Title       string `json:"title,omitempty"`
			Description string `json:"description,omitempty"`
		} `json:"embeds,omitempty"`
	}
)

// channelType is a number to Discord, and a word to the model.
type channelType int

func channelTypes() []string {
	return []string{0: "text", 1: "direct", 2: "voice", 4: "category", 5: "announcements", 10: "thread", 11: "thread", 12: "thread", 13: "stage", 15: "forum"}
}

func (t channelType) MarshalText() ([]byte, error) {
	if names := channelTypes(); t >= 0 && int(t) < len(names) && names[t] != "" {
		return []byte(names[t]), nil
	}
	return []byte("other"), nil
}
