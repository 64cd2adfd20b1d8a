package slack

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"hermes/backend/platform"
	"hermes/backend/platform/wire"
)

type listener struct {
	*bot
	inbox platform.Inbox
	me    struct {
		ID   string `json:"user_id"`
		Name string `json:"user"`
	}
	// names has those of users and channels, by id.
	names map[string]string
}

type envelope struct {
	ID           string `json:"envelope_id"`
	Type, Reason string
	Payload      json.RawMessage
}

// Listen needs no cursor: Slack sends an envelope again until it is acknowledged.
func (b *bot) Listen(ctx context.Context, inbox platform.Inbox) error {
	if b.app.Secret == "" {
		return errors.New("to hear Slack, set SLACK_APP_TOKEN; the bot token is enough only for sending")
	}
	l := &listener{bot: b, inbox: inbox, names: map[string]string{}}
	err := call(ctx, b.api, "auth.test", nil, &l.me)
	for err == nil {
		err = l.connect(ctx)
	}
	return err
}

// connect returns nil if Slack asks for a new connection, as it does every few hours.
func (l *listener) connect(ctx context.Context) error {
	var opened struct{ URL string }
	if err := call(ctx, l.app, "apps.connections.open", nil, &opened); err != nil {
		return fmt.Errorf("with the app token, %w", err)
	}
	socket, err := l.app.Dial(ctx, opened.URL)
	if err != nil {
		return err
	}
	defer socket.Watch(ctx)()
	for {
		var e envelope
		if err := socket.Read(ctx, &e); err != nil {
			return err
		}
		switch {
		case e.Type == "hello":
			l.inbox.Ready("@" + l.me.Name)
		case e.Type == "disconnect" && (e.Reason == "warning" || e.Reason == "refresh_requested"):
			return nil
		case e.Type == "disconnect":
			return fmt.Errorf("the connection was ended by Slack: %s", e.Reason)
		case e.ID != "":
			if err := l.take(ctx, e); err != nil {
				return err
			}
			if err := socket.Write(ctx, wire.Object{"envelope_id": e.ID}); err != nil {
				return err
			}
		}
	}
}

func (l *listener) take(ctx context.Context, e envelope) error {
	var in platform.Incoming
	switch e.Type {
	case "events_api":
		in = l.message(e.Payload)
	case "interactive":
		in = press(e.Payload)
	case "slash_commands":
		in = command(e.Payload)
	}
	if in.From.ID == "" || in.Place.Chat == "" {
		return nil
	}
	in.Place.Platform, in.Direct = "slack", strings.HasPrefix(in.Place.Chat, "D")
	if in.From.Name = l.name(ctx, "users.info", "user", in.From.ID); !in.Direct {
		in.Channel = l.name(ctx, "conversations.info", "channel", in.Place.Chat)
	}
	if in.Pressed == "" && l.settings.On("reply_in_thread", true) {
		in.OpenThread()
	}
	return l.inbox.Take(in)
}

// name gives up quickly, because Slack waits three seconds for the acknowledgement.
func (l *listener) name(ctx context.Context, method, field, id string) string {
	if name, known := l.names[id]; known {
		return name
	}
	ctx, cancel := context.WithTimeout(ctx, 2*time.Second)
	defer cancel()
	var reply struct {
		User, Channel struct {
			Name string
			Real string `json:"real_name"`
		}
	}
	if wire.Optional(call(ctx, l.api, method, wire.Object{field: id}, &reply)) == nil {
		l.names[id] = cmp.Or(reply.User.Real, reply.User.Name, reply.Channel.Name)
	}
	return l.names[id]
}
