package bridge

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
)

// maxUnread is how many messages from the front end a stream may leave unread.
const maxUnread = 4096

// A pipe is the engine's end of a stream, which carries messages both ways and in order.
type pipe[In, Out any] struct {
	in <-chan In
	// send waits while the socket is full.
	send func(Out)
}

// A stream returns what takes the front end's messages, and what runs until the stream ends.
type stream func(args json.RawMessage, send func(any)) (take func(json.RawMessage) error, run func(context.Context) error)

// streamOf hides the types of a stream's arguments and messages.
func streamOf[Args, In, Out any](serve func(context.Context, Args, pipe[In, Out]) error) stream {
	return func(raw json.RawMessage, send func(any)) (func(json.RawMessage) error, func(context.Context) error) {
		in := make(chan In, maxUnread)
		take := func(data json.RawMessage) error {
			var message In
			if err := json.Unmarshal(data, &message); err != nil {
				return err
			}
			select {
			case in <- message:
				return nil
			default: // waiting would hold up all else on the socket
				return errors.New("input came faster than it was read")
			}
		}
		return take, func(ctx context.Context) error {
			var args Args
			if err := json.Unmarshal(raw, &args); err != nil {
				return err
			}
			return serve(ctx, args, pipe[In, Out]{in, func(out Out) { send(out) }})
		}
	}
}

// streams lists the streams by name.
func (s service) streams() map[string]stream {
	all := map[string]stream{"desk": streamOf(s.attendDesk), "glance": streamOf(s.sendGlances)}
	all["board"] = streamOf(s.sendBoardChanges)
	maps.Copy(all, s.terminalStreams())
	maps.Copy(all, s.filesStreams())
	maps.Copy(all, s.reviewStreams())
	maps.Copy(all, s.voiceStreams())
	return all
}

// openStream is one that a front end has opened.
type openStream struct {
	take func(json.RawMessage) error
	end  context.CancelCauseFunc
}

func (c *client) handleStream(connected context.Context, req Request) {
	switch open, ok := c.open[req.Stream]; {
	case !ok && req.Open != "":
		c.openStream(connected, req)
	case ok && req.Close:
		open.end(nil)
		delete(c.open, req.Stream)
	case ok:
		if err := open.take(req.Data); err != nil {
			open.end(err)
		}
	}
}

// openStream writes under the connection's context, because a cancelled write closes the socket.
func (c *client) openStream(connected context.Context, req Request) {
	start, ok := c.streams()[req.Open]
	if !ok {
		c.send(connected, Frame{Stream: req.Stream, Ended: true, Error: fmt.Sprintf("there is no stream %q", req.Open)})
		return
	}
	take, run := start(req.Data, func(data any) { c.send(connected, Frame{Stream: req.Stream, Result: data}) })
	ctx, end := context.WithCancelCause(connected)
	c.open[req.Stream] = openStream{take, end}
	c.tasks.Go(func() {
		defer end(nil)
		err := run(ctx)
		if ctx.Err() != nil {
			err = context.Cause(ctx)
		}
		if !errors.Is(err, context.Canceled) {
			c.send(connected, Frame{Stream: req.Stream, Ended: true, Error: errorText(err)})
		}
	})
}
