package slack

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/slack-go/slack"
	"github.com/slack-go/slack/slackevents"
	"github.com/slack-go/slack/socketmode"

	"hermes/backend/platform"
	"hermes/backend/platform/wire"
)

type listener struct {
	*bot
	inbox platform.Inbox
	me    *slack.AuthTestResponse
	// names has those of users and channels, by id.
	names map[string]string
	at    cursor
}

func (b *bot) Listen(ctx context.Context, inbox platform.Inbox) error {
	if b.app.wire.Secret == "" {
		return errors.New("to hear Slack, set SLACK_APP_TOKEN; the bot token is enough only for sending")
	}
	me, err := b.api.AuthTestContext(ctx)
	if err != nil {
		return b.api.sort(err)
	}
	var running sync.WaitGroup
	defer running.Wait()
	ctx, end := context.WithCancelCause(ctx)
	defer end(nil)
	socket := socketmode.New(b.app.Client)
	running.Go(func() { end(b.unconnected(socket.RunContext(ctx))) })
	return (&listener{bot: b, inbox: inbox, me: me, names: map[string]string{}}).run(ctx, socket)
}

func (b *bot) unconnected(err error) error {
	return fmt.Errorf("with the app token, %w", b.app.sort(err))
}

// run lets the library connect anew, as Slack asks every few hours. It leaves failures to the gateway's pauses.
func (l *listener) run(ctx context.Context, socket *socketmode.Client) error {
	var renewed time.Time
	for {
		var e socketmode.Event
		select {
		case e = <-socket.Events:
		case <-ctx.Done():
			return context.Cause(ctx)
		}
		switch data := e.Data.(type) {
		case *slack.ConnectionErrorEvent:
			return l.unconnected(data.ErrorObj)
		case *slack.ConnectingEvent:
			if time.Since(renewed) < time.Minute {
				return errors.New("the connection to Slack broke")
			} else if data.ConnectionCount > 0 {
				renewed = time.Now()
			}
		case *socketmode.ErrorBadMessage: // it would be no clearer the next time
			platform.Skip(l.inbox, "Slack sent an event that cannot be read")
			_ = json.Unmarshal(data.Message, &e.Request)
		}
		if e.Type == socketmode.EventTypeHello {
			if renewed.IsZero() { // Slack sends again what falls between two connections
				if err := l.catchUp(ctx); err != nil {
					return err
				}
			}
			l.inbox.Ready("@" + l.me.User)
		}
		if e.Request == nil || e.Request.EnvelopeID == "" {
			continue
		}
		if err := l.take(ctx, e); err != nil {
			return err
		}
		_ = socket.AckCtx(ctx, e.Request.EnvelopeID, nil) // it fails only once ctx has ended
	}
}

func (l *listener) take(ctx context.Context, e socketmode.Event) error {
	switch data := e.Data.(type) {
	case slackevents.EventsAPIEvent:
		m, ok := data.InnerEvent.Data.(*slackevents.MessageEvent) // app_mention only repeats one
		if !ok || m.SubType != m.Message.SubType {                // an edit holds the message that it is about
			return nil
		}
		if err := l.hear(ctx, l.message(m.Channel, m.Message, e.Request.Payload)); err != nil {
			return err
		}
		return l.advance(m.TimeStamp)
	case slack.InteractionCallback:
		return l.hear(ctx, press(&data))
	case slack.SlashCommand:
		return l.hear(ctx, command(data))
	}
	return nil
}

func (l *listener) hear(ctx context.Context, in platform.Incoming) error {
	if in.From.ID == "" || in.Place.Chat == "" {
		return nil
	}
	in.Place.Platform, in.Direct = "slack", strings.HasPrefix(in.Place.Chat, "D")
	if in.From.Name = l.name(ctx, in.From.ID, l.userName); !in.Direct {
		in.Channel = l.name(ctx, in.Place.Chat, l.channelName)
	}
	if in.Pressed == "" && l.settings.On("reply_in_thread", true) {
		in.OpenThread()
	}
	l.remember(in)
	return l.inbox.Take(in)
}

// name gives up quickly, because Slack waits three seconds for the acknowledgement.
func (l *listener) name(ctx context.Context, id string, look func(context.Context, string) (string, error)) string {
	if name, known := l.names[id]; known {
		return name
	}
	ctx, cancel := context.WithTimeout(ctx, 2*time.Second)
	defer cancel()
	if name, err := look(ctx, id); wire.Optional(l.api.sort(err)) == nil {
		l.names[id] = name
	}
	return l.names[id]
}

func (l *listener) userName(ctx context.Context, id string) (string, error) {
	u, err := l.api.GetUserInfoContext(ctx, id)
	if err != nil {
		return "", err
	}
	return cmp.Or(u.RealName, u.Name), nil
}

func (l *listener) channelName(ctx context.Context, id string) (string, error) {
	c, err := l.api.GetConversationInfoContext(ctx, &slack.GetConversationInfoInput{ChannelID: id})
	if err != nil {
		return "", err
	}
	return c.Name, nil
}
