package session

import (
	"errors"

	"hermes/backend/chat"
)

func (s *Session) hire() {
	if s.worker == nil {
		s.worker = s.manager.newWorker(s, s.state.Chat)
	}
}

// Worker returns the conversation's Worker, for work that goes on between turns.
func (s *Session) Worker() (Worker, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closed {
		return nil, errClosed
	}
	s.hire()
	return s.worker, s.save()
}

// Retire closes the Worker, so that the conversation can leave memory. It first
// stops any turn, and drops what is queued. A later turn gets a new Worker.
func (s *Session) Retire() {
	s.mu.Lock()
	for s.turn != nil {
		done := s.turn.done
		s.stop()
		s.mu.Unlock()
		<-done
		s.mu.Lock()
	}
	w := s.worker
	s.worker, s.inbox, s.failure = nil, nil, nil
	s.publishActivity()
	s.mu.Unlock()
	if w != nil {
		w.Close()
	}
}

// Offer starts a turn with m only if the conversation is idle and nothing waits to be sent. Otherwise it returns ErrBusy.
func (s *Session) Offer(m chat.Message) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if a := s.activity(); len(a.Queue) > 0 || a.Status != chat.Idle {
		return ErrBusy
	}
	l, err := s.acquire()
	if err != nil {
		return err
	}
	// Offers that fail, as at a spending cap, must not pile up for the model to read later.
	if all := s.state.Messages; len(all) > 0 && all[len(all)-1].Role == m.Role && all[len(all)-1].Text == m.Text {
		return s.start(l)
	}
	return s.start(l, m)
}

// ErrIdle is returned for something that needs a running turn.
var ErrIdle = errors.New("no turn is running")

// Nudge steers the turn that runs in this process, and never starts one.
func (s *Session) Nudge(note string) error {
	m, err := prompt(chat.Input{Text: note})
	if err != nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.turn == nil {
		return ErrIdle
	}
	return s.deliver(m, Steer)
}

// Stopped reports whether the running turn has been told to stop, and not merely to make way for a message.
func (s *Session) Stopped() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.turn != nil && s.turn.stopped
}

// SetAgents shows the agents that work for the conversation.
func (s *Session) SetAgents(agents []chat.Agent) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.agents = agents
	s.publishActivity()
}

// SetHeartbeat shows the conversation's heartbeat, or with nil that it has none.
func (s *Session) SetHeartbeat(h *chat.Heartbeat) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.heartbeat = h
	s.publishActivity()
}

// Watched reports whether a surface of this process, or another process, follows the conversation.
func (s *Session) Watched() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return len(s.watchers) > 0
}

// Running reports whether any process runs a turn of a conversation.
func (m *Manager) Running(id string) bool { return m.peers.running(id) }
