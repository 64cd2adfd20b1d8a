package post

import (
	"context"
	"encoding/json"
	"errors"
	"time"

	"hermes/backend/platform"
	"hermes/backend/store"
)

// giveUpAfter keeps a letter that never gets through from blocking its chat for ever.
const giveUpAfter = 24 * time.Hour

// courier sends one chat's letters and drafts. The Line's lock guards drafts and woken.
type courier struct {
	*Line
	chat   string
	drafts map[string]Draft
	woken  bool
	// begun is set once it has tried a letter.
	begun bool
}

func (c *courier) run() {
	for {
		row, err := c.Store.NextLetter(c.Platform, c.chat)
		if err == nil && row.ID != 0 {
			err = c.deliver(row)
		}
		if err != nil && c.ctx.Err() == nil {
			c.Log.Error("the outbox cannot be used", "error", err)
			sleep(c.ctx, 5*time.Second)
		}
		if (err != nil || row.ID != 0) && c.ctx.Err() == nil {
			continue
		}
		draft, more := c.next()
		if !more {
			return
		}
		if draft.Text != "" {
			c.show(draft)
		}
	}
}

// next returns a draft to show, which is empty if the outbox should be looked at first. With nothing more to do, the courier is gone.
func (c *courier) next() (d Draft, more bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.ctx.Err() != nil || !c.woken && len(c.drafts) == 0 {
		delete(c.couriers, c.chat)
		return d, false
	}
	if c.woken {
		c.woken = false
		return d, true
	}
	for name, d := range c.drafts {
		delete(c.drafts, name)
		return d, true
	}
	return d, true
}

// deliver returns an error only if the outbox itself fails, or the Line has ended.
func (c *courier) deliver(row store.Letter) error {
	var l Letter
	err := json.Unmarshal([]byte(row.Body), &l)
	parts := l.parts(c.Adapter)
	for err == nil && row.Sent < len(parts) {
		if err = c.sendPart(row, l, parts[row.Sent]); err != nil {
			break
		}
		if row.Sent++; row.Sent < len(parts) {
			if err := c.Store.SaveLetter(row); err != nil {
				return err
			}
			sleep(c.ctx, c.Adapter.Traits().Pace)
		}
	}
	if err != nil && c.ctx.Err() != nil {
		return c.ctx.Err()
	}
	if l.Draft != "" {
		if err := c.Store.SetNote(draftNote(l.Draft), ""); err != nil {
			return err
		}
	}
	if err != nil {
		c.Log.Error("a message was not delivered", "to", l.Place, "error", err)
		row.Error = c.Files.Mask(err.Error())
		defer c.Changed()
		return c.Store.SaveLetter(row)
	}
	if len(parts) > 0 {
		defer sleep(c.ctx, c.Adapter.Traits().Pace)
	}
	return c.Store.DeleteLetter(row.ID)
}

func (c *courier) sendPart(row store.Letter, l Letter, p part) (err error) {
	m := p.Outgoing
	// An earlier Line may have been cut off in sending what is first in the chat's outbox.
	unsure := !c.begun && row.Time <= c.started
	c.begun = true
	send := func(ctx context.Context) (err error) {
		var id string
		if l.Keep != "" && c.Showing != nil {
			c.Showing(l.Keep, true)
			defer func() {
				if err != nil {
					c.Showing(l.Keep, false)
				}
			}()
		}
		if unsure {
			id, err = sendAgain(ctx, c.Adapter, m)
		} else {
			id, err = c.Adapter.Send(ctx, m)
		}
		if unsure = unsure || mayHaveArrived(err); err == nil && l.Keep != "" && m.File == nil && c.Adapter.Traits().Edits {
			_ = c.Store.SetNote(draftNote(l.Keep), id) // without it, the later letter is a message of its own
		}
		return err
	}
	if p.path != "" {
		if m.File, err = c.Files.Read(p.path, c.Adapter.Traits().MaxFile); err == nil {
			err = c.insist(row, send)
		}
		if err == nil || c.ctx.Err() != nil {
			return err
		}
		m.File, m.Text, m.Key = nil, Plain("A file is missing here: "+err.Error()+"."), m.Key+"n" // the reader should know what is missing
	} else if row.Sent == 0 && l.Draft != "" {
		if id, _ := c.Store.Note(draftNote(l.Draft)); id != "" {
			err := c.insist(row, func(ctx context.Context) error { return c.redraft(ctx, l.Draft, m) })
			if !errors.Is(err, platform.ErrRejected) { // as when somebody has deleted it
				return err
			}
		}
	}
	return c.insist(row, send)
}

// insist tries until the service has taken a message or refused it.
func (c *courier) insist(row store.Letter, send func(context.Context) error) error {
	for failures := 0; ; {
		err := c.call(send)
		limit, limited := errors.AsType[*platform.RateLimit](err)
		switch {
		case err == nil || c.ctx.Err() != nil || errors.Is(err, platform.ErrRejected):
			return err
		case limited:
			sleep(c.ctx, max(limit.After, Backoff(0)))
			continue
		// A letter that has waited for the gateway still gets its tries, and one that waits for a new key is kept.
		case failures >= tripAt && time.Since(time.UnixMilli(row.Time)) > giveUpAfter && !errors.Is(err, platform.ErrUnauthorized):
			return err
		}
		c.Log.Warn("a message will be tried again", "platform", c.Platform, "error", err)
		// One chat that keeps failing must not stop the others.
		if failures++; failures < tripAt || errors.Is(err, platform.ErrUnauthorized) {
			c.Breaker.Fail(err)
			c.Changed()
		}
		c.Breaker.Wait(c.ctx, Backoff(failures))
	}
}
