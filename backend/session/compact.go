package session

import (
	"context"

	"hermes/backend/compact"
)

// Compact starts to summarise the older messages, and returns at once. That
// runs as a turn does: every surface sees it and can stop it. Messages sent
// meanwhile wait for it.
func (s *Session) Compact(wish compact.Wish) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	l, err := s.acquire()
	if err != nil {
		return err
	}
	if err := wish.Check(s.state.Messages); err != nil {
		l.release()
		return err
	}
	return s.begin(l, &wish)
}

// work runs the compaction that the turn was begun for, or else answers the conversation.
func (s *Session) work(ctx context.Context, w Worker) error {
	s.mu.Lock()
	wish := s.wish
	s.mu.Unlock()
	if wish != nil {
		return w.Compact(ctx, *wish)
	}
	return w.Turn(ctx)
}
