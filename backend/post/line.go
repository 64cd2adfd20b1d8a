package post

import (
	"context"
	"errors"
	"log/slog"
	"sync"
	"time"

	"hermes/backend/platform"
	"hermes/backend/store"
)

const (
	// attemptTime bounds one call to a service, which may be an upload.
	attemptTime = 3 * time.Minute
	// atOnce is the most calls to one service that are under way.
	atOnce = 8
)

// LineOptions is what a Line needs.
type LineOptions struct {
	Platform string
	Adapter  platform.Adapter
	Store    *store.Store
	Files    Files
	Log      *slog.Logger
	// Changed is called when the Breaker's state may have.
	Changed func()
	// Showing, if it is set, is told of a letter's Keep before each attempt to send that, and with false after one that failed.
	Showing func(keep string, shown bool)
}

// Line works off one platform's part of the outbox. Each chat has a courier
// while it has something to send, so its letters keep their order and wait for no other chat's.
type Line struct {
	LineOptions
	Breaker Breaker

	ctx context.Context
	// started is in Unix milliseconds.
	started int64
	slots   chan struct{}
	tasks   sync.WaitGroup

	mu       sync.Mutex
	couriers map[string]*courier
}

// NewLine returns a Line that works until ctx ends. Only one process may have a platform's.
func NewLine(ctx context.Context, o LineOptions) *Line {
	return &Line{LineOptions: o, ctx: ctx, started: time.Now().UnixMilli(), slots: make(chan struct{}, atOnce), couriers: map[string]*courier{}}
}

// Wait returns when no courier is left: the outbox is empty, or the Line's context has ended.
func (l *Line) Wait() { l.tasks.Wait() }

// Idle reports whether no courier is at work.
func (l *Line) Idle() bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return len(l.couriers) == 0
}

// Wake says that a chat has a letter.
func (l *Line) Wake(chat string) { l.with(chat, func(*courier) {}) }

// WakeAll looks for letters that were left from before, or posted by another process.
func (l *Line) WakeAll() error {
	backlogs, err := l.Store.Backlogs()
	for _, b := range backlogs {
		if b.Platform == l.Platform && b.Waiting > 0 {
			l.Wake(b.Chat)
		}
	}
	return err
}

// Draft is a message that is edited as it grows. It is not in the outbox, and a newer one replaces one that waits.
type Draft struct {
	Name    string
	Place   platform.Place
	ReplyTo string
	Text    string
}

// Show sends or edits a draft, after the letters that its chat has. Text that does not fit one message is not shown.
func (l *Line) Show(d Draft) { l.with(d.Place.Chat, func(c *courier) { c.drafts[d.Name] = d }) }

// Withdraw drops a draft that waits, since its letter is about to be posted.
func (l *Line) Withdraw(chat, name string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if c := l.couriers[chat]; c != nil {
		delete(c.drafts, name)
	}
}

// Typing does nothing if the service is busy or failing.
func (l *Line) Typing(at platform.Place) {
	if left, _ := l.Breaker.pause(); left > 0 || len(l.slots) >= atOnce/2 || l.ctx.Err() != nil {
		return
	}
	select {
	case l.slots <- struct{}{}:
		l.tasks.Go(func() {
			defer func() { <-l.slots }()
			ctx, cancel := context.WithTimeout(l.ctx, 5*time.Second)
			defer cancel()
			_ = l.Adapter.Typing(ctx, at) // nothing depends on it
		})
	default:
	}
}

func (l *Line) with(chat string, change func(*courier)) {
	l.mu.Lock()
	defer l.mu.Unlock()
	c := l.couriers[chat]
	if c == nil {
		if l.ctx.Err() != nil {
			return
		}
		c = &courier{Line: l, chat: chat, drafts: map[string]Draft{}}
		l.couriers[chat] = c
		l.tasks.Go(c.run)
	}
	c.woken = true
	change(c)
}

// call makes one attempt, once the platform may be tried.
func (l *Line) call(do func(context.Context) error) error {
	select {
	case l.slots <- struct{}{}:
		defer func() { <-l.slots }()
	case <-l.ctx.Done():
	}
	if !l.Breaker.Wait(l.ctx, 0) {
		return l.ctx.Err()
	}
	ctx, cancel := context.WithTimeout(l.ctx, attemptTime)
	defer cancel()
	err := do(ctx)
	if limit, ok := errors.AsType[*platform.RateLimit](err); ok && limit.Global {
		l.Breaker.Hold(limit.After)
	}
	if _, before := l.Breaker.State(); err == nil && before != nil {
		l.Breaker.Succeed()
		l.Changed()
	}
	return err
}
