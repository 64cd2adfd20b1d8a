package post

import (
	"context"
	"errors"
	"strings"
	"time"

	"hermes/backend/platform"
)

// draftPace is the least time between two edits, where the service would allow more.
const draftPace = 700 * time.Millisecond

// draftNote is where a draft's message id is kept, so that after a crash the whole reply still replaces it.
func draftNote(name string) string { return "draft " + name }

// unanswered starts a note that holds no id yet, but the key of an attempt that may have arrived.
const unanswered = "unanswered "

func (c *courier) show(d Draft) {
	if !c.Adapter.Fits(d.Text) {
		return
	}
	m := platform.Outgoing{Place: d.Place, Text: d.Text, ReplyTo: d.ReplyTo, Key: newKey()}
	err := c.call(func(ctx context.Context) error { return c.redraft(ctx, d.Name, m) })
	wait := max(c.Adapter.Traits().Pace, draftPace)
	if limit, ok := errors.AsType[*platform.RateLimit](err); ok {
		wait = max(wait, limit.After)
	}
	sleep(c.ctx, wait) // any other failure shows when the letter is sent
}

// redraft makes one attempt to have a draft's one message show m.
func (c *courier) redraft(ctx context.Context, name string, m platform.Outgoing) error {
	note := draftNote(name)
	id, err := c.Store.Note(note)
	if err != nil {
		return err
	}
	if id == "" {
		if err := c.Store.SetNote(note, unanswered+m.Key); err != nil {
			return err
		}
		if id, err = c.Adapter.Send(ctx, m); mayHaveArrived(err) {
			return err
		}
		return errors.Join(err, c.Store.SetNote(note, id))
	}
	if key, ok := strings.CutPrefix(id, unanswered); ok {
		first := m
		first.Key = key
		if id, err = sendAgain(ctx, c.Adapter, first); err != nil {
			return err
		}
		if err := c.Store.SetNote(note, id); err != nil {
			return err
		}
	}
	return c.Adapter.Edit(ctx, id, m)
}
