package gateway

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"hermes/backend/chat"
	"hermes/backend/platform"
	"hermes/backend/prompt"
	"hermes/backend/session"
	"hermes/backend/store"
)

// hosted is what a lane keeps while it has a conversation open.
type hosted struct {
	session *session.Session
	close   func()
	// failure is the latest that has been delivered.
	failure *chat.Failure
	// commanded is set once a command has run here, which may bring news later.
	commanded bool
	// adopted is a prompt from the computer whose turn a command here has taken further.
	adopted int64
	// owners are those of the work that outlasts a turn.
	owners map[string]owner

	// drafted is set once the reply has been shown unfinished, and shown is what it then said.
	drafted bool
	shown   string
	// calls are the titles of the tool calls since the last text. listed is the text that shows them, if any does.
	calls  []string
	listed string
	typed  time.Time
}

func (l *lane) place() platform.Place { return platform.ParsePlace(l.route.Place) }

// openFor makes sure that the lane has a conversation.
func (l *lane) openFor(a *arrival) error {
	if l.route.Conversation == "" {
		l.route = l.addressed(a)
		if err := l.open(); err != nil {
			return err
		}
		return l.inherit(a)
	}
	if l.isGone() {
		return l.bind("")
	}
	return l.open()
}

// isGone reports whether the conversation has been deleted meanwhile.
func (l *lane) isGone() bool {
	if l.session == nil || len(l.session.State().Messages) == 0 {
		return false
	}
	_, err := l.Store.Brief(l.session.ID())
	return errors.Is(err, store.ErrNotFound)
}

func (l *lane) open() error {
	if l.session != nil {
		return nil
	} else if l.route.Conversation == "" {
		return l.bind("")
	}
	s, end, err := l.host(l.route.Conversation)
	if errors.Is(err, store.ErrNotFound) {
		return l.bind("")
	} else if err == nil {
		l.watch(s, end)
	}
	return err
}

// bind gives the route a conversation, which is a new one if id is empty. None of what that holds is delivered.
func (l *lane) bind(id string) error {
	if l.session != nil && l.session.ID() == id {
		return nil
	}
	if other, err := l.Store.RouteOf(id); err != nil {
		return err
	} else if other != "" && other != l.route.Key {
		if err := l.evict(other); err != nil {
			return err
		}
	}
	s, end, err := l.host(id)
	if err != nil {
		return err
	}
	r := l.route
	r.Conversation, r.Delivered, r.Busy = s.ID(), 0, 0
	if messages := s.State().Messages; len(messages) > 0 {
		r.Delivered = messages[len(messages)-1].ID
	}
	if err := errors.Join(l.drop(), l.Store.Bind(r)); err != nil {
		end()
		return err
	}
	l.route, l.resuming = r, false
	l.watch(s, end)
	return nil
}

func (l *lane) unbind() error {
	l.loaded = false
	return errors.Join(l.drop(), l.Store.Unbind(l.route.Key))
}

func (l *lane) host(id string) (*session.Session, func(), error) {
	at, settings := l.place(), l.settings()
	return l.Host(id, at, prompt.Room{
		Platform: l.kind.Title, Group: l.route.Name, Direct: l.route.Direct, Letters: l.line().Adapter.Traits().Slow,
		Rules: cmp.Or(settings.Entry("channel_prompts", at.Thread), settings.Entry("channel_prompts", at.Chat)),
	})
}

// watch rouses the lane for all but the pieces of a stream, which it looks at in its own time.
func (l *lane) watch(s *session.Session, end func()) {
	ctx, cancel := context.WithCancel(l.ctx)
	var watcher sync.WaitGroup
	watcher.Go(func() {
		for batch := range s.Attend(ctx) {
			for _, e := range batch {
				if e.News != "" {
					l.gateway.mu.Lock()
					l.news = append(l.news, e.News)
					l.gateway.mu.Unlock()
				}
			}
			if slices.ContainsFunc(batch, func(e chat.Event) bool { return e.Delta == nil && e.Output == nil }) {
				l.rouse()
			}
		}
	})
	l.hosted = hosted{session: s, owners: map[string]owner{}, failure: s.State().Activity.Failure, close: func() {
		cancel()
		watcher.Wait()
		end()
	}}
}

// drop is abandon, after delivering a reply that has only just been finished.
func (l *lane) drop() error { return errors.Join(l.deliver(), l.abandon()) }

// abandon is leave for good: what was on its way into the conversation is not given again.
func (l *lane) abandon() (err error) {
	if l.session != nil {
		err = l.post(append(l.closeDrafts(), l.endedNotice(true)...)...)
	}
	for _, id := range l.given {
		err = errors.Join(err, l.Store.DealtWith(id))
	}
	l.given = nil
	l.leave()
	return err
}

// part is leave for the end of the gateway's run.
func (l *lane) part() {
	if l.session != nil {
		l.check(l.post(l.endedNotice(false)...))
	}
	l.leave()
}

// leave stops the turn, which a later run takes up again.
func (l *lane) leave() {
	if l.session != nil {
		l.close()
		l.check(l.questions.keep(l.session.ID(), nil))
		l.hosted = hosted{}
	}
	l.working.Store(false)
	l.yieldSlot()
}
