package gateway

import (
	"cmp"
	"errors"

	"hermes/backend/chat"
	"hermes/backend/session"
	"hermes/backend/store"
)

// chosenNote is the key of the note that holds the conversation in which a command last chose a route's model.
func chosenNote(route string) string { return "model " + route }

// keepChoice makes what a command has set outlast the process, even in a conversation that has no message yet.
func (l *link) keepChoice(route string, s *session.Session, before chat.Conversation) error {
	switch now := s.State().Chat; {
	case now.Provider != before.Provider || now.Model != before.Model || now.Effort != before.Effort:
		return errors.Join(s.Keep(), l.Store.SetNote(chosenNote(route), now.ID))
	case now.Cap != before.Cap:
		return s.Keep()
	}
	return nil
}

// inherit gives a thread that a mention opens the model that its sender has chosen in the channel.
func (l *lane) inherit(a *arrival) error {
	if a.Place.Thread == "" || a.Place.Thread != a.ID {
		return nil
	}
	outside := a.Incoming
	outside.Place.Thread = ""
	key, err := l.routeOf(outside)
	if err != nil {
		return err
	}
	r, unlisted := l.Store.Route(key)
	chosen, unnoted := l.Store.Note(chosenNote(key))
	if err := cmp.Or(unlisted, unnoted); err != nil || chosen == "" || chosen != r.Conversation {
		return err
	}
	from, _, err := l.Store.Get(chosen)
	if errors.Is(err, store.ErrNotFound) {
		return nil
	} else if err != nil {
		return err
	}
	return l.session.Update(func(c *chat.Conversation) {
		c.Provider, c.Model, c.Effort, c.ContextWindow = from.Provider, from.Model, from.Effort, from.ContextWindow
	})
}
