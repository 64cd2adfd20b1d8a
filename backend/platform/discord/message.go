package discord

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"hermes/backend/platform"
	"hermes/backend/platform/markup"
	"hermes/backend/platform/wire"
)

const (
	// These are flags of a message.
	ephemeral = 1 << 6
	voiceNote = 1 << 13
	// These are its types that a person has written.
	ordinary = 0
	reply    = 19
)

type user struct {
	ID, Username string
	Name         string `json:"global_name"`
	Bot          bool
}

type message struct {
	ID, Content string
	Channel     string `json:"channel_id"`
	Type, Flags int
	Author      user
	Roles       []string `json:"mention_roles"`
	RepliesTo   *message `json:"referenced_message"`
	Attachments []struct {
		Filename, URL string
		Size          int64
	}
	Forwarded []struct{ Message message } `json:"message_snapshots"`
}

// envelope says who speaks where. A thread is a channel to Discord, and a part of its channel to the gateway.
func (l *listener) envelope(ctx context.Context, id string, from user) (platform.Incoming, error) {
	c, err := l.channel(ctx, id)
	in := platform.Incoming{
		Place: platform.Place{Platform: "discord", Chat: id}, Direct: c.direct(),
		From: platform.User{ID: from.ID, Name: cmp.Or(from.Name, from.Username)},
	}
	if c.thread() {
		in.Place.Chat, in.Place.Thread = c.Parent, id
		c, err = l.channel(ctx, c.Parent)
	}
	in.Channel = c.Name
	return in, err
}

func (l *listener) channel(ctx context.Context, id string) (channel, error) {
	c, known := l.channels[id]
	if known {
		return c, nil
	}
	if err := l.api.Get(ctx, wire.Path("channels", id), &c); err != nil {
		return c, wire.Optional(err)
	}
	l.channels[id] = c
	return c, nil
}

func (l *listener) hear(ctx context.Context, m message) error {
	if m.Author.Bot || m.Author.ID == l.me.ID || m.Type != ordinary && m.Type != reply {
		l.remember(m.Channel, m.ID, false)
		return nil
	}
	in, err := l.envelope(ctx, m.Channel, m.Author)
	if err != nil {
		return err
	}
	text, err := l.withoutMention(ctx, m)
	if err != nil {
		return err
	}
	in.Key, in.ID, in.Mentioned = m.ID, m.ID, text != m.Content
	in.Say(text)
	if l.opensThreads(m.Channel) {
		in.OpenThread()
	}
	if to := m.RepliesTo; to != nil {
		in.Quoted, in.Mentioned = to.Content, in.Mentioned || to.Author.ID == l.me.ID
	}
	for _, forwarded := range m.Forwarded {
		in.Quoted, m.Attachments = forwarded.Message.Content, append(m.Attachments, forwarded.Message.Attachments...)
	}
	for _, a := range m.Attachments {
		in.Files = append(in.Files, platform.File{Ref: a.URL, Name: a.Filename, Size: a.Size, Voice: m.Flags&voiceNote != 0})
	}
	if m.Content != "" || in.Quoted != "" || in.Files != nil {
		if err := l.inbox.Take(in); err != nil {
			return err
		}
	}
	l.remember(m.Channel, m.ID, in.Direct || in.Mentioned)
	if in.Place.Thread == m.ID {
		l.remember(m.ID, m.ID, true)
	}
	return nil
}

func (l *listener) opensThreads(id string) bool {
	flat := slices.Concat(l.settings.List("no_thread_channels"), l.settings.List("free_response_channels"))
	return l.settings.On("auto_thread", true) && l.channels[id].textOnly() && !slices.Contains(flat, id)
}

// withoutMention also knows the role that comes with a bot, which has its name and is often picked for it.
func (l *listener) withoutMention(ctx context.Context, m message) (string, error) {
	text := strings.NewReplacer("<@"+l.me.ID+">", "", "<@!"+l.me.ID+">", "").Replace(m.Content)
	for _, id := range m.Roles {
		var role struct {
			Tags struct {
				Bot string `json:"bot_id"`
			}
		}
		if err := wire.Optional(l.api.Get(ctx, wire.Path("guilds", l.channels[m.Channel].Guild, "roles", id), &role)); err != nil {
			return "", err
		}
		if role.Tags.Bot == l.me.ID {
			text = strings.ReplaceAll(text, "<@&"+id+">", "")
		}
	}
	return text, nil
}

// interaction is a command from the menu, or the press of a button.
type interaction struct {
	ID, Token string
	Type      int
	Channel   string `json:"channel_id"`
	User      user
	Member    struct{ User user }
	Message   struct{ ID string }
	Data      struct {
		Name    string
		Button  string `json:"custom_id"`
		Options []struct{ Value any }
	}
}

func (l *listener) interact(ctx context.Context, i interaction) error {
	const (
		command, press = 2, 3
		show, nothing  = 4, 6
	)
	in, err := l.envelope(ctx, i.Channel, cmp.Or(i.User, i.Member.User))
	if err != nil {
		return err
	}
	in.Key, in.Mentioned = i.ID, true
	answer := wire.Object{"type": nothing}
	switch i.Type {
	case press:
		in.ID, in.Pressed = i.Message.ID, i.Data.Button
	case command:
		in.Text = "/" + i.Data.Name
		for _, option := range i.Data.Options {
			in.Text += fmt.Sprint(" ", option.Value)
		}
		echo := Quiet(markup.Cut(in.Text, maxText))
		echo["flags"] = ephemeral
		answer = wire.Object{"type": show, "data": echo}
	default:
		return nil
	}
	if err := l.inbox.Take(in); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, 3*time.Second) // after which Discord takes no answer
	defer cancel()
	_ = l.api.Call(ctx, http.MethodPost, wire.Path("interactions", i.ID, i.Token, "callback"), answer, nil)
	return nil
}
