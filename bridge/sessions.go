package bridge

import (
	"fmt"
	"slices"

	"hermes/backend/chat"
	"hermes/backend/engine"
	"hermes/backend/fsutil"
	"hermes/backend/recall"
	"hermes/backend/session"
	"hermes/backend/store"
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

// Earlier returns about count messages from before the one with the given id, or from the end if that is 0.
func (s *Sessions) Earlier(id string, before int64, count int) (page chat.Page, err error) {
	err = s.with(id, func(live *session.Session) error {
		messages := live.State().Messages
		if i := slices.IndexFunc(messages, func(m chat.Message) bool { return m.ID >= before }); before > 0 && i >= 0 {
			messages = messages[:i]
		}
		page = chat.Tail(messages, count)
		return nil
	})
	return page, err
}

// Export returns a conversation as a file, in the format "md" or "json".
func (s *Sessions) Export(id, format string) (file File, err error) {
	err = s.with(id, func(live *session.Session) (err error) {
		file.Name, file.Data, err = s.engine.Export(live.State(), format)
		return err
	})
	return file, err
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
func (s *Sessions) Delete(id string) error { return s.engine.DeleteChat(id) }

// Search returns the conversations in which the user or the agent said something, best match first.
func (s *Sessions) Search(query string) ([]recall.Hit, error) {
	return s.engine.Search(s.ctx, recall.Search{Query: query, Limit: 15, Filter: store.Filter{Roles: []chat.Role{chat.User, chat.Assistant}}})
}

// Importable returns how many of Python Hermes's conversations there are to import.
func (s *Sessions) Importable() (int, error) { return s.engine.Importable() }

// Import copies them, and its projects.
func (s *Sessions) Import() (engine.Imported, error) { return s.engine.Import(s.ctx) }

// History returns what the user sent lately in any conversation, latest first.
func (s *Sessions) History() ([]string, error) { return s.engine.Store.RecentPrompts(100) }
