package signal

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"time"

	"github.com/tmaxmax/go-sse"

	"hermes/backend/platform"
	"hermes/backend/platform/wire"
)

const (
	// silence is four of the daemon's signs of life.
	silence  = time.Minute
	maxEvent = 16 << 20
	// noEvent is no event's id, so the daemon answers it with all that it has kept.
	noEvent = "0"
)

// cursor moves only once a message is stored. The daemon has acknowledged it to Signal by then, but
// can give it again: a new one from the events that it keeps, and any one from its output.
type cursor struct {
	// Event is the last one that was dealt with.
	Event  string
	Output bookmark
	// Since is when the latest message came, or else the first start. It keeps out the past when all is read again.
	Since int64
}

type listener struct {
	*bot
	inbox platform.Inbox
	named []platform.Channel
	at    cursor
	saved string
}

func (b *bot) Listen(ctx context.Context, inbox platform.Inbox) (err error) {
	l := &listener{bot: b, inbox: inbox, saved: inbox.Cursor()}
	if l.named, err = b.Channels(ctx); err != nil { // which also tells whether the daemon has the account
		return err
	}
	header, notBefore := http.Header{}, int64(0)
	if json.Unmarshal([]byte(l.saved), &l.at) != nil {
		l.at = cursor{Event: noEvent, Since: time.Now().UnixMilli()}
	} else if header.Set("Last-Event-ID", l.at.Event); l.at.Event == noEvent {
		notBefore = l.at.Since
	}
	if err := l.readOutput(); err != nil { // first, so that a wrong path costs no message
		return err
	}
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	watchdog := time.AfterFunc(silence, func() { cancel(errors.New("it has been silent for a minute")) })
	defer watchdog.Stop()
	stream, err := b.api.Stream(ctx, b.api.URL+"/api/v1/events?account="+url.QueryEscape(b.account), header)
	if err != nil {
		return err
	}
	defer stream.Close()
	inbox.Ready(b.account)
	return l.run(ctx, reader(func(p []byte) (int, error) {
		watchdog.Reset(silence)
		if err := l.readOutput(); err != nil {
			return 0, err
		}
		return stream.Read(p)
	}), notBefore)
}

// reader lets Listen act on each sign of life, which is no event.
type reader func([]byte) (int, error)

func (r reader) Read(p []byte) (int, error) { return r(p) }

func (l *listener) run(ctx context.Context, stream io.Reader, notBefore int64) error {
	for event, err := range sse.Read(stream, &sse.ReadConfig{MaxEventSize: maxEvent}) {
		if err != nil {
			return fmt.Errorf("the connection to signal-cli broke: %w", cmp.Or(context.Cause(ctx), err))
		}
		var got received
		if json.Unmarshal([]byte(event.Data), &got) != nil {
			continue
		}
		if err := l.hear(got, notBefore); err != nil {
			return err
		}
		l.at.Event = cmp.Or(event.LastEventID, l.at.Event)
		if err := l.save(); err != nil {
			return err
		}
	}
	return errors.New("the connection to signal-cli was closed")
}

// received is an event, or a line of the output. That has all of a daemon's accounts.
type received struct {
	Account  string
	Envelope envelope
}

func (l *listener) hear(got received, notBefore int64) error {
	in, ok := l.incoming(got.Envelope)
	came := got.Envelope.ServerDeliveredTimestamp // which an old daemon leaves out
	if !ok || got.Account != "" && got.Account != l.account || came != 0 && came < notBefore {
		return nil
	}
	if i := slices.IndexFunc(l.named, func(g platform.Channel) bool { return g.ID == in.Place.Chat }); i >= 0 {
		in.Channel = cmp.Or(in.Channel, l.named[i].Name)
	}
	if err := l.inbox.Take(in); err != nil {
		return err
	}
	l.at.Since = cmp.Or(came, l.at.Since)
	return nil
}

func (l *listener) save() error { return wire.Save(l.inbox, &l.saved, l.at) }
