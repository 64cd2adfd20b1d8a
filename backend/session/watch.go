package session

import (
	"context"
	"iter"
	"time"

	"hermes/backend/chat"
)

// maxBacklog is how many events a watcher may fall behind before it is given
// the state afresh instead.
const maxBacklog = 1024

type watcher struct {
	wake    signal
	backlog []chat.Event
	stale   bool
	// person is set if somebody reads the news.
	person bool
}

// signal wakes one goroutine. Raising it never blocks, and raises that come
// before the goroutine has looked count as one.
type signal chan struct{}

func newSignal() signal { return make(signal, 1) }

func (s signal) raise() {
	select {
	case s <- struct{}{}:
	default:
	}
}

// Watch yields the state and then its changes, in batches, until ctx ends.
func (s *Session) Watch(ctx context.Context) iter.Seq[[]chat.Event] { return s.watch(ctx, false) }

func (s *Session) watch(ctx context.Context, person bool) iter.Seq[[]chat.Event] {
	return func(yield func([]chat.Event) bool) {
		w := &watcher{wake: newSignal(), stale: true, person: person}
		if person {
			s.greet()
		}
		s.mu.Lock()
		s.watchers[w] = struct{}{}
		if s.turn == nil {
			_ = s.refresh() // only watched conversations are kept fresh
		}
		s.mu.Unlock()
		defer func() {
			s.mu.Lock()
			defer s.mu.Unlock()
			delete(s.watchers, w)
			for _, e := range w.backlog {
				if person && e.News != "" { // it came just as they left
					s.keepUnread(e.News)
				}
			}
		}()
		for {
			ended := ctx.Err() != nil // what happened before the end is still delivered
			if batch := s.collect(w); len(batch) > 0 && !yield(batch) || ended {
				return
			}
			select {
			case <-w.wake:
			case <-ctx.Done():
			}
		}
	}
}

func (s *Session) collect(w *watcher) []chat.Event {
	s.mu.Lock()
	defer s.mu.Unlock()
	batch := w.backlog
	if w.stale {
		state := s.state.Clone()
		batch = []chat.Event{{Seq: s.seq, State: &state}}
		if w.person {
			batch[0].News = s.takeUnread()
		}
	}
	w.backlog, w.stale = nil, false
	return batch
}

// publish is the only way in which the state changes.
func (s *Session) publish(e chat.Event) {
	before, listed := markOf(s.state.Activity), listedAs(s.state.Chat)
	s.seq++
	e.Seq = s.seq
	if s.state.Apply(e); s.state.Activity.Status != chat.Idle {
		s.finished = time.Time{}
	}
	for w := range s.watchers {
		if w.stale = w.stale || len(w.backlog) == maxBacklog; w.stale {
			w.backlog = nil
		} else {
			w.backlog = append(w.backlog, e)
		}
		w.wake.raise()
	}
	if now := markOf(s.state.Activity); now != before || listed != listedAs(s.state.Chat) {
		s.manager.noteChange(s.id, now)
	}
}

// listedAs returns what decides how and where the list shows a conversation.
func listedAs(c chat.Conversation) chat.Conversation {
	return chat.Conversation{Title: c.Title, Pinned: c.Pinned, Dir: c.Dir, Project: c.Project}
}

func (s *Session) activity() chat.Activity {
	a := chat.Activity{Status: chat.Idle, Failure: s.failure, Yolo: s.yolo, Agents: s.agents, Heartbeat: s.heartbeat}
	if s.turn != nil {
		a.Status, a.Wait = chat.Running, s.wait
	}
	for _, q := range s.questions {
		a.Status, a.Questions = chat.Waiting, append(a.Questions, q.Question)
	}
	for _, p := range s.inbox {
		if p.message.Kind != chat.Notice {
			a.Queue = append(a.Queue, chat.Queued{ID: p.id, Text: p.message.Text, Steer: p.message.Kind == chat.Steer, Arrival: p.message.Arrival})
		}
	}
	return a
}

func (s *Session) publishActivity() {
	if s.mirror == nil {
		a := s.activity()
		s.publish(chat.Event{Activity: &a})
	}
}
