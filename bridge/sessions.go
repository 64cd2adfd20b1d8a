package bridge

import (
	"fmt"

	"hermes/backend/chat"
	"hermes/backend/fsutil"
	"hermes/backend/session"
)

// Sessions manages the list of conversations.
type Sessions struct{ service }

// List returns up to limit conversations: the pinned ones, then the rest, latest first.
func (s *Sessions) List(limit int) ([]chat.Entry, error) { return s.engine.Sessions.List(limit) }

// New starts a conversation and returns its id. It is listed once it has a
// message. An empty dir means the folder that Hermes was started in.
func (s *Sessions) New(dir string) (string, error) {
	if dir = fsutil.Abs(s.engine.StartDir(), dir); !fsutil.IsDir(dir) {
		return "", fmt.Errorf("there is no folder %s", dir)
	}
	live := s.engine.NewChat(dir)
	defer live.Release()
	return live.ID(), nil
}

// Demo starts a conversation in which a fixed script drives a sample page, and returns its id.
func (s *Sessions) Demo() (string, error) { return s.engine.StartDemo() }

// Rename sets a conversation's title.
func (s *Sessions) Rename(id, title string) error {
	return s.with(id, func(live *session.Session) error { return live.Rename(title) })
}

// Pin keeps a conversation at the top of the list, or lets it go.
func (s *Sessions) Pin(id string, pinned bool) error {
	return s.with(id, func(live *session.Session) error {
		return live.Update(func(c *chat.Conversation) { c.Pinned = pinned })
	})
}

// Delete stops a conversation and removes it for good.
func (s *Sessions) Delete(id string) error {
	if err := s.engine.Sessions.Delete(id); err != nil {
		return err
	}
	s.engine.Browsers.Forget(id)
	s.engine.Checkpoints.Forget(id)
	return nil
}

// History returns what the user sent lately in any conversation, latest first.
func (s *Sessions) History() ([]string, error) { return s.engine.Store.RecentPrompts(100) }
