package session

import (
	"errors"
	"slices"

	"hermes/backend/chat"
)

// History is a conversation whose lock is held.
type History struct{ s *Session }

// Revise runs do while no turn can start in any process. It returns ErrBusy if
// one is running. do must not call the Session's own methods.
func (s *Session) Revise(do func(History) error) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	l, err := s.acquire()
	if err != nil {
		return err
	}
	defer l.release()
	return do(History{s})
}

// State returns the conversation as it is now.
func (h History) State() chat.State { return h.s.state.Clone() }

// Drop takes out the message with the given id and all that followed. Their rows stay.
func (h History) Drop(from int64) error { return h.s.drop(from) }

func (s *Session) drop(from int64) error {
	if err := s.manager.store.Undo(s.id, from); err != nil {
		return err
	}
	s.revision++
	s.failure = nil
	s.publish(chat.Event{DropFrom: from})
	s.publishActivity()
	return s.recount()
}

// Restore brings back messages that were dropped.
func (h History) Restore(ids []int64) error {
	if err := h.s.manager.store.Redo(h.s.id, ids); err != nil {
		return err
	}
	if err := h.s.refresh(); err != nil {
		return err
	}
	return h.s.recount()
}

// Split divides messages before the one with the given id, which must be the user's own.
func Split(messages []chat.Message, id int64) (before, from []chat.Message, err error) {
	i := slices.IndexFunc(messages, func(m chat.Message) bool { return m.ID == id })
	if i < 0 {
		return nil, nil, errNoSuchID
	}
	if m := messages[i]; !m.StartsTurn() && m.Kind != chat.Steer {
		return nil, nil, errors.New("that message is not one of yours")
	}
	return messages[:i], messages[i:], nil
}

// Branch starts a conversation like this one, with copies of the given
// messages, and returns its id. An empty title is made from this one's.
func (s *Session) Branch(title string, messages []chat.Message) (string, error) {
	state := s.State()
	if len(state.Messages) == 0 {
		return "", errNoPrompt
	}
	c := state.Chat
	if title = OneLine(title, MaxTitle); title == "" {
		if c.Title == "" {
			c.Title = state.Messages[0].Text
		}
		title = OneLine(OneLine(c.Title, 60)+" (branch)", MaxTitle)
	}
	c.Title, c.Pinned, c.Usage, c.Goal = title, false, chat.Usage{}, nil
	if c.Parent != "" { // the branch is the user's, and is listed
		c.Parent, c.Source = "", chat.FromBackground
	}
	c.ContextUsed = chat.ContextUsed(messages)
	b := s.manager.New(c)
	defer b.Release()
	if err := b.Save(); err != nil {
		return "", err
	}
	err := b.Revise(func(History) error {
		if err := s.manager.store.AppendCopies(b.id, messages); err != nil {
			return err
		}
		return b.refresh()
	})
	s.manager.noteChange(b.id, mark{status: chat.Idle})
	return b.id, err
}

// Save stores a new conversation that has neither a message nor a title yet.
func (s *Session) Save() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.save()
}
