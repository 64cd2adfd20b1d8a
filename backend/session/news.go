package session

import (
	"context"
	"iter"
	"strings"

	"hermes/backend/chat"
)

// maxUnread is how many pieces of news are kept for a person who is elsewhere.
const maxUnread = 20

// Tell gives news to those who watch the conversation in this process or, if none of them
// is a person, to the next one who attends it. It is not stored, and the model never sees it.
func (s *Session) Tell(news string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.publish(chat.Event{News: news})
	s.keepUnread(news)
}

// keepUnread keeps news for later, unless a person is watching.
func (s *Session) keepUnread(news string) {
	for w := range s.watchers {
		if w.person && !w.stale {
			return
		}
	}
	s.unread = append(s.unread[max(0, len(s.unread)-maxUnread+1):], news)
}

// Attend is Watch for a surface that shows news to a person. The state comes with the news that nobody has seen.
func (s *Session) Attend(ctx context.Context) iter.Seq[[]chat.Event] { return s.watch(ctx, true) }

func (s *Session) greet() {
	if s.manager.greet == nil {
		return
	}
	if news := s.manager.greet(s.id); news != "" {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.unread = append(s.unread, news)
	}
}

func (s *Session) takeUnread() string {
	news := strings.Join(s.unread, "\n\n")
	s.unread = nil
	return news
}
