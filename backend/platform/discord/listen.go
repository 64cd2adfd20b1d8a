package discord

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"sync/atomic"
	"time"

	"github.com/coder/websocket"

	"hermes/backend/platform"
	"hermes/backend/platform/wire"
)

// The gateway's opcodes.
const (
	opDispatch       = 0
	opHeartbeat      = 1
	opIdentify       = 2
	opResume         = 6
	opReconnect      = 7
	opInvalidSession = 9
)

const (
	// intents asks for the messages of servers and direct chats, with their content.
	intents = 1<<9 | 1<<12 | 1<<15
	// remembered is how many channels are looked through after an absence.
	remembered = 40
)

// cursor is what Listen goes on from. Discord replays a session for some
// minutes. After that, what was missed is read from the channels that were last in use.
type cursor struct {
	Bot, Session, URL string
	Seq               int64
	// Marks has the latest first.
	Marks []mark
}

type mark struct{ Channel, Message string }

type listener struct {
	*bot
	inbox    platform.Inbox
	me       user
	at       cursor
	channels map[string]channel
}

type frame struct {
	Op int
	S  int64
	T  string
	D  json.RawMessage
}

func (b *bot) Listen(ctx context.Context, inbox platform.Inbox) error {
	l := &listener{bot: b, inbox: inbox, channels: map[string]channel{}}
	if err := b.api.Get(ctx, "/users/@me", &l.me); err != nil {
		return err
	}
	if json.Unmarshal([]byte(inbox.Cursor()), &l.at) != nil || l.at.Bot != l.me.ID {
		l.at = cursor{Bot: l.me.ID}
	}
	for {
		resuming := l.at.Session != ""
		err := l.connect(ctx)
		switch status := websocket.CloseStatus(err); {
		case status == 4004:
			return fmt.Errorf("%w: Discord does not know the token", platform.ErrUnauthorized)
		case status == 4014:
			return fmt.Errorf("%w: switch on Message Content Intent on the application's Bot page at discord.com/developers", platform.ErrUnauthorized)
		case status == 4003 || status == 4007 || status == 4009 || errors.Is(err, errSession):
			// A bot may start only 1,000 sessions a day, so one that ends at once is left to the gateway's pauses.
			if l.at.Session = ""; !resuming {
				return errors.Join(err, l.save())
			}
		case err != nil:
			return err
		}
	}
}

var errSession = errors.New("the session at Discord has ended")

func (l *listener) save() error { return l.inbox.SetCursor(wire.JSON(l.at)) }

func (l *listener) dial(ctx context.Context) (*wire.Socket, error) {
	const query = "/?v=10&encoding=json"
	if l.at.Session != "" {
		if socket, err := l.api.Dial(ctx, l.at.URL+query); err == nil {
			return socket, nil
		}
	}
	var gateway struct{ URL string }
	if err := l.api.Get(ctx, "/gateway/bot", &gateway); err != nil {
		return nil, err
	}
	return l.api.Dial(ctx, gateway.URL+query)
}

// connect returns nil if Discord asks for a new connection.
func (l *listener) connect(ctx context.Context) error {
	socket, err := l.dial(ctx)
	if err != nil {
		return err
	}
	defer socket.Close()
	read := func(within time.Duration, into any) error {
		ctx, cancel := context.WithTimeout(ctx, within)
		defer cancel()
		return socket.Read(ctx, into)
	}
	var hello struct {
		D struct {
			Interval float64 `json:"heartbeat_interval"`
		}
	}
	if err := read(time.Minute, &hello); err != nil {
		return err
	}
	interval := max(wire.Seconds(hello.D.Interval/1000), 10*time.Millisecond)
	var seq atomic.Int64
	beat := func(ctx context.Context) error {
		var last any
		if n := seq.Load(); n > 0 {
			last = n
		}
		return socket.Write(ctx, wire.Object{"op": opHeartbeat, "d": last})
	}
	defer socket.Every(ctx, interval, beat)()

	for err = socket.Write(ctx, l.greeting()); err == nil; {
		var f frame
		// Each heartbeat is answered, so a longer silence means a dead connection.
		if err = read(interval+30*time.Second, &f); err != nil {
			break
		}
		switch f.Op {
		case opDispatch:
			if err = l.dispatch(ctx, f); err == nil {
				seq.Store(f.S)
			}
		case opHeartbeat:
			err = beat(ctx)
		case opReconnect:
			return nil
		case opInvalidSession:
			return errSession
		}
	}
	return err
}

func (l *listener) greeting() wire.Object {
	if l.at.Session != "" {
		return wire.Object{"op": opResume, "d": wire.Object{"token": l.api.Secret, "session_id": l.at.Session, "seq": l.at.Seq}}
	}
	properties := wire.Object{"os": runtime.GOOS, "browser": "hermes", "device": "hermes"}
	return wire.Object{"op": opIdentify, "d": wire.Object{"token": l.api.Secret, "intents": intents, "properties": properties}}
}

func (l *listener) dispatch(ctx context.Context, f frame) (err error) {
	switch f.T {
	case "READY":
		var ready struct {
			Session string `json:"session_id"`
			URL     string `json:"resume_gateway_url"`
		}
		_ = json.Unmarshal(f.D, &ready) // without them, the next connection starts anew
		err = l.catchUp(ctx)
		l.at.Session, l.at.URL = ready.Session, ready.URL
	case "MESSAGE_CREATE":
		var m message
		if json.Unmarshal(f.D, &m) == nil {
			err = l.hear(ctx, m)
		}
	case "INTERACTION_CREATE":
		var i interaction
		if json.Unmarshal(f.D, &i) == nil {
			err = l.interact(ctx, i)
		}
	case "RESUMED":
	default:
		return nil
	}
	if err != nil {
		return err
	}
	l.at.Seq = f.S
	if err = l.save(); err == nil && (f.T == "READY" || f.T == "RESUMED") {
		l.inbox.Ready(l.me.Username)
	}
	return err
}

func (l *listener) catchUp(ctx context.Context) error {
	const page = 100
	for _, from := range slices.Clone(l.at.Marks) {
		for more := true; more; {
			var missed []message
			path := fmt.Sprint(wire.Path("channels", from.Channel, "messages"), "?limit=", page, "&after=", from.Message)
			if err := wire.Optional(l.api.Get(ctx, path, &missed)); err != nil {
				return err
			}
			slices.SortFunc(missed, func(a, b message) int { return cmp.Or(len(a.ID)-len(b.ID), cmp.Compare(a.ID, b.ID)) })
			for _, m := range missed {
				if err := l.hear(ctx, m); err != nil {
					return err
				}
				from.Message = m.ID
			}
			more = len(missed) == page
		}
	}
	return nil
}

// remember moves a channel's mark. Only a message for the bot gives a channel one.
func (l *listener) remember(channel, message string, meant bool) {
	i := slices.IndexFunc(l.at.Marks, func(m mark) bool { return m.Channel == channel })
	if i >= 0 {
		l.at.Marks = slices.Delete(l.at.Marks, i, i+1)
	}
	if i >= 0 || meant {
		l.at.Marks = slices.Insert(l.at.Marks[:min(len(l.at.Marks), remembered-1)], 0, mark{channel, message})
	}
}
