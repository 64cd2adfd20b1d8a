package session

import "hermes/backend/chat"

// Tell gives news to those who watch the conversation in this process. It is not stored, and the model never sees it.
func (s *Session) Tell(news string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.publish(chat.Event{News: news})
}
