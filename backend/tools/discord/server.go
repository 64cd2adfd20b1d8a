package discord

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"hermes/backend/platform"
	"hermes/backend/platform/wire"
	"hermes/backend/rest"
)

// ids has a call's, by the name of their parameter. Each is a number or empty.
type ids map[string]string

// server lasts for one call of a tool.
type server struct {
	ctx context.Context
	api *wire.Client
	ids ids
}

// call takes a route such as "GET /channels/{channel_id}", and waits out a short rate limit.
func (s server) call(route string, body, result any) error {
	method, path, _ := strings.Cut(route, " ")
	for strings.Contains(path, "{") {
		before, after, _ := strings.Cut(path, "{")
		name, after, _ := strings.Cut(after, "}")
		id, err := s.id(name)
		if err != nil {
			return err
		}
		path = before + id + after
	}
	err := s.api.Call(s.ctx, method, path, body, result)
	if limit, ok := errors.AsType[*platform.RateLimit](err); ok && limit.After <= 10*time.Second && rest.Pause(s.ctx, limit.After) == nil {
		err = s.api.Call(s.ctx, method, path, body, result)
	}
	if r, ok := errors.AsType[*wire.Refusal](err); ok && r.Status == http.StatusForbidden {
		return fmt.Errorf("%w; the server's owner must give the bot's role that permission, and put it above any role that it changes", err)
	}
	return err
}

func (s server) id(name string) (string, error) {
	if id := s.ids[name]; id != "" {
		return id, nil
	}
	if name != "guild_id" {
		return "", fmt.Errorf("this action needs %s", name)
	}
	var guilds []guild
	if err := s.call("GET /users/@me/guilds", nil, &guilds); err != nil {
		return "", err
	}
	if len(guilds) != 1 {
		return "", fmt.Errorf("this action needs guild_id, one of %s", wire.JSON(guilds))
	}
	return guilds[0].ID, nil
}

// fetch gives the model only the fields that a T has.
func fetch[T any](s server, route string, body any) (any, error) {
	var result T
	err := s.call(route, body, &result)
	return result, err
}

func list[T any](s server, name, route string) (any, error) {
	var items []T
	err := s.call(route, nil, &items)
	return wire.Object{name: items, "count": len(items)}, err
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
