package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"

	"github.com/spf13/cobra"

	"hermes/backend/agent"
	"hermes/backend/chat"
	"hermes/backend/engine"
	"hermes/backend/fsutil"
	"hermes/backend/session"
)

// outcome is how a query's turn went.
type outcome struct {
	id, reply string
	err       error
	failure   *chat.Failure
}

// run returns an error if the turn could not be started, and otherwise its outcome.
func (q *query) run(cmd *cobra.Command) (outcome, error) {
	ctx := cmd.Context()
	input, err := q.input(ctx)
	if err != nil {
		return outcome{}, err
	}
	e, leave, err := q.start(engine.Pipe())
	if err != nil {
		return outcome{}, err
	}
	defer leave()
	s, warnings, err := q.conversation(ctx, e)
	if err != nil {
		return outcome{}, err
	}
	defer s.Release()
	for _, warning := range warnings {
		fmt.Fprintln(q.Stderr, "Warning:", warning)
	}

	before := s.State()
	stopWatching := q.startWatching(s)
	out := outcome{id: s.ID(), err: s.Run(ctx, input, func() {
		if q.watch != nil {
			progress{out: q.Stderr}.line("… ", "Another process is running a turn in this conversation; waiting for it to end.")
		}
	})}
	stopWatching()
	if notice := e.Checkpoints.TakeNotice(s.ID()); notice != "" {
		fmt.Fprintln(q.Stderr, "Warning:", printable(notice))
	}
	after := s.State()
	if len(after.Messages) == len(before.Messages) { // not even the prompt was stored
		if ctx.Err() != nil {
			return out, exit(exitInterrupted)
		}
		return out, out.err
	}
	if out.failure = after.Activity.Failure; out.err == nil || errors.Is(out.err, agent.ErrPartial) {
		out.reply = finalReply(after.Messages)
	}
	return out, nil
}

// startWatching returns once the watcher has the state, so that it misses no event.
func (q *query) startWatching(s *session.Session) (stop func()) {
	watch := q.watch
	if watch == nil {
		watch = progress{out: q.Stderr}.showNews
	}
	ctx, cancel := context.WithCancel(context.Background())
	ready, done := make(chan struct{}), make(chan struct{})
	started := sync.OnceFunc(func() { close(ready) })
	go func() {
		defer close(done)
		watch(func(yield func([]chat.Event) bool) {
			for batch := range s.Watch(ctx) {
				if started(); !yield(batch) {
					return
				}
			}
		})
	}()
	<-ready
	return func() { cancel(); <-done }
}

func (q *query) input(ctx context.Context) (in chat.Input, err error) {
	if in.Text = q.text; q.file != "" {
		data, err := q.read(ctx, q.file, 2*session.MaxText) // UTF-16 takes twice the room
		if err != nil {
			return in, err
		}
		if in.Text, err = fsutil.Decode(data); err != nil {
			return in, err
		}
	}
	for _, path := range q.images {
		data, err := q.read(ctx, path, chat.MaxImageSize)
		if err != nil {
			return in, err
		}
		image, err := chat.NewImage(data)
		if err != nil {
			return in, fmt.Errorf("%s: %w", path, err)
		}
		in.Images = append(in.Images, image)
	}
	if strings.TrimSpace(in.Text) == "" && len(in.Images) == 0 && q.asked {
		return in, usagef("the query is empty")
	}
	return in, nil
}

// read reads a file, or stdin for "-", up to just past limit, where the
// caller's own check refuses it. It gives up if ctx ends.
func (q *query) read(ctx context.Context, path string, limit int64) (data []byte, err error) {
	from := q.Stdin
	if path != "-" {
		f, err := os.Open(fsutil.Abs("", path))
		if err != nil {
			return nil, err
		}
		defer f.Close()
		from = f
	}
	done := make(chan error, 1)
	var read []byte
	go func() {
		var err error
		read, err = io.ReadAll(io.LimitReader(from, limit+4))
		done <- err
	}()
	select {
	case err = <-done:
		return read, err
	case <-ctx.Done():
		return nil, exit(exitInterrupted)
	}
}
