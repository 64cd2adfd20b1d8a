package session

import "hermes/backend/chat"

// Peek returns a long conversation's last n messages, to show while Open reads
// all the others. It returns nil if Open will be about as quick.
func (m *Manager) Peek(id string, n int) *chat.State {
	m.mu.Lock()
	_, busy := m.marks[id]
	m.mu.Unlock()
	if busy {
		return nil
	}
	// The spare ones let the tail start at a call.
	messages, err := m.store.LastMessages(id, 2*n)
	if err != nil || len(messages) < 2*n {
		return nil
	}
	c, err := m.store.Brief(id)
	if err != nil {
		return nil
	}
	return (&chat.State{Chat: c, Messages: messages, Activity: chat.Activity{Status: chat.Idle}}).Trim(n)
}
