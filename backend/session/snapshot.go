package session

import (
	"time"

	"hermes/backend/chat"
)

// Snapshot is a conversation as it was at one moment.
type Snapshot struct {
	chat.State
	// Finished is when its latest turn answered or failed. It is zero if that
	// turn still runs, was stopped, or ran in another process.
	Finished time.Time
}

// Snapshots returns the conversations that are in memory, which include all that are busy or have run here.
func (m *Manager) Snapshots() (all []Snapshot) {
	for _, s := range m.live() {
		s.mu.Lock()
		all = append(all, Snapshot{s.state.Clone(), s.finished})
		s.mu.Unlock()
	}
	return all
}
