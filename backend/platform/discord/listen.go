package discord

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"time"

	"github.com/bwmarrin/discordgo"
	"github.com/gorilla/websocket"

	"hermes/backend/platform"
	"hermes/backend/platform/wire"
)

// steady is how long a connection must last to be taken up again at once. A bot may start only 1,000 sessions a day.
const steady = time.Minute

type listener struct {
	*bot
	inbox    platform.Inbox
	me       *discordgo.User
	at       cursor
	saved    string
	channels map[string]*discordgo.Channel
}

func (b *bot) Listen(ctx context.Context, inbox platform.Inbox) error {
	me, err := b.api.Session(ctx).User("@me")
	if err != nil {
		return b.api.Sort(err)
	}
	l := &listener{bot: b, inbox: inbox, me: me, channels: map[string]*discordgo.Channel{}}
	if json.Unmarshal([]byte(inbox.Cursor()), &l.at) != nil || l.at.Bot != me.ID {
		l.at = cursor{Bot: me.ID}
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	return l.run(ctx)
}

// gateway returns a session that leaves reconnecting to its caller, and whose connections end with ctx.
func (l *listener) gateway(ctx context.Context) *discordgo.Session {
	s := l.api.Session(ctx)
	s.SyncEvents, s.StateEnabled, s.ShouldReconnectOnError = true, false, false
	s.Identify.Intents = discordgo.IntentGuildMessages | discordgo.IntentDirectMessages | discordgo.IntentMessageContent
	s.Dialer = &websocket.Dialer{Proxy: http.ProxyFromEnvironment, NetDial: func(network, address string) (net.Conn, error) {
		conn, err := new(net.Dialer).DialContext(ctx, network, address)
		if err == nil {
			context.AfterFunc(ctx, func() { conn.Close() })
		}
		return conn, err
	}}
	return s
}

// run works beside the library's reader, which must go on hearing the answers to its heartbeats.
func (l *listener) run(ctx context.Context) error {
	s, news := l.gateway(ctx), make(chan any, 256)
	pass := func(_ *discordgo.Session, event any) {
		select {
		case news <- event:
		case <-ctx.Done():
		}
	}
	s.AddHandler(pass)
	var overdue <-chan time.Time // Open takes no context, and can wait for ever
	open := func() {
		overdue = time.After(time.Minute)
		go func() { pass(s, s.Open()) }()
	}
	var resumed time.Time
	for open(); ; {
		var err error
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-overdue:
			return errors.New("the gateway of Discord does not answer")
		case event := <-news:
			switch event := event.(type) {
			case error:
				err = l.explain(event)
			case *discordgo.Connect:
				overdue = nil
			case *discordgo.Disconnect:
				if time.Since(resumed) < steady {
					return errors.New("the connection to Discord broke")
				}
				resumed = time.Now()
				open()
			case *discordgo.Event:
				overdue = nil // the first comes before Connect, and catching up can take long
				err = l.dispatch(ctx, event)
			}
		}
		if err != nil {
			return err
		}
	}
}

func (l *listener) explain(err error) error {
	switch {
	case websocket.IsCloseError(err, 4004):
		return fmt.Errorf("%w: Discord does not know the token", platform.ErrUnauthorized)
	case websocket.IsCloseError(err, 4014):
		return fmt.Errorf("%w: switch on Message Content Intent on the application's Bot page at discord.com/developers", platform.ErrUnauthorized)
	}
	return l.api.Sort(err)
}

func (l *listener) dispatch(ctx context.Context, e *discordgo.Event) (err error) {
	switch e.Struct.(type) {
	case *discordgo.Ready:
		if err = errors.Join(l.catchUp(ctx), l.save()); err == nil {
			l.inbox.Ready(l.me.Username)
		}
	case *discordgo.MessageCreate:
		var m message
		if json.Unmarshal(withoutComponents(e.RawData), &m) == nil {
			err = l.hear(ctx, m) // which leaves a mark if it fails
			l.at.Latest = max(l.at.Latest, snowflake(m.ID))
		}
	case *discordgo.InteractionCreate:
		var i discordgo.Interaction
		if json.Unmarshal(withoutComponents(e.RawData), &i) == nil {
			err = l.interact(ctx, &i)
		}
	}
	return errors.Join(err, l.save())
}

func (l *listener) save() error { return wire.Save(l.inbox, &l.saved, l.at) }

// get is for fields that the library's types lack. It leaves into empty if the bot may not see it.
func (l *listener) get(ctx context.Context, address string, into any) error {
	return wire.Patiently(ctx, func() error {
		data, err := l.api.Session(ctx).Request(http.MethodGet, address, nil)
		if err == nil {
			err = json.Unmarshal(data, into)
		}
		return l.api.Sort(err)
	})
}
