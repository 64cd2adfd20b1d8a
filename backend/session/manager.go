package session

import (
	"context"
	"crypto/rand"
	"encoding/hex"
	"iter"
	"log/slog"
	"maps"
	"slices"
	"sync"
	"time"

	"hermes/backend/chat"
	"hermes/backend/store"
)

// Options is what a Manager needs.
type Options struct {
	Store *store.Store
	// RunDir is where the processes of one home find each other.
	RunDir string
	// NewWorker is called before a conversation's first turn in this process.
	// It must not call the Session's methods before it returns.
	NewWorker func(*Session, chat.Conversation) Worker
	// Explain puts a turn's error into words for a person.
	Explain func(error) *chat.Failure
	// Greet returns any news for a person who comes to a conversation. It may be nil.
	Greet func(id string) string
	Log   *slog.Logger
}

// Manager owns the live conversations of this process.
type Manager struct {
	store     *store.Store
	newWorker func(*Session, chat.Conversation) Worker
	explain   func(error) *chat.Failure
	greet     func(id string) string
	peers     *peers
	ctx       context.Context
	cancel    context.CancelFunc

	// mu is taken after a Session's own, never before.
	mu        sync.Mutex
	sessions  map[string]*Session
	marks     map[string]mark
	listeners map[signal]struct{}
}

// NewManager does no I/O.
func NewManager(o Options) *Manager {
	m := &Manager{
		store: o.Store, newWorker: o.NewWorker, explain: o.Explain, greet: o.Greet,
		sessions: map[string]*Session{}, marks: map[string]mark{}, listeners: map[signal]struct{}{},
	}
	m.ctx, m.cancel = context.WithCancel(context.Background())
	m.peers = &peers{dir: o.RunDir, manager: m, log: o.Log}
	return m
}

// New starts a conversation, which is stored once it has a message or a title.
// The caller must Release it.
func (m *Manager) New(c chat.Conversation) *Session {
	now := time.Now()
	var suffix [3]byte
	_, _ = rand.Read(suffix[:]) // never fails
	c.ID = now.Format("20060102_150405_") + hex.EncodeToString(suffix[:])
	c.Created, c.Updated = now.UnixMilli(), now.UnixMilli()
	s := m.session(c.ID)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.state.Chat, s.stored = c, false
	return s
}

// Open returns the conversation with the given id. The caller must Release it.
func (m *Manager) Open(id string) (*Session, error) {
	s := m.session(id)
	s.mu.Lock()
	var err error
	if s.turn == nil {
		err = s.settle()
	}
	s.mu.Unlock()
	if err != nil {
		s.Release()
		return nil, err
	}
	return s, nil
}

func (m *Manager) session(id string) *Session {
	m.mu.Lock()
	defer m.mu.Unlock()
	s := m.sessions[id]
	if s == nil {
		s = &Session{id: id, manager: m, stored: true, watchers: map[*watcher]struct{}{}}
		s.state.Activity.Status = chat.Idle
		m.sessions[id] = s
	}
	s.users++
	return s
}

func (m *Manager) retain(s *Session) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.ctx.Err() != nil {
		return false
	}
	s.users++
	return true
}

// Release ends the caller's use of s. A conversation that nobody uses leaves
// memory, unless it has something that the database does not.
func (s *Session) Release() {
	s.mu.Lock()
	defer s.mu.Unlock()
	m := s.manager
	m.mu.Lock()
	defer m.mu.Unlock()
	if s.users--; s.users == 0 && (s.closed || s.stored && s.worker == nil && s.failure == nil && !s.yolo && s.detour == nil) {
		delete(m.sessions, s.id)
	}
}

// List returns up to limit conversations: the pinned ones, then the rest, latest first.
func (m *Manager) List(limit int) ([]chat.Entry, error) {
	entries, err := m.store.List(limit)
	m.mu.Lock()
	defer m.mu.Unlock()
	for i, entry := range entries {
		if mark, ok := m.marks[entry.Chat.ID]; ok {
			entries[i].Status, entries[i].Failed = mark.status, mark.failed
		}
	}
	return entries, err
}

// Changes yields each time that List may give something new, until ctx ends.
func (m *Manager) Changes(ctx context.Context) iter.Seq[struct{}] {
	return func(yield func(struct{}) bool) {
		changed := newSignal()
		m.mu.Lock()
		m.listeners[changed] = struct{}{}
		m.mu.Unlock()
		defer func() {
			m.mu.Lock()
			defer m.mu.Unlock()
			delete(m.listeners, changed)
		}()
		for ctx.Err() == nil && yield(struct{}{}) {
			select {
			case <-changed:
			case <-ctx.Done():
			}
		}
	}
}

// Announce tells every process that something beside the list has changed, such as a project.
func (m *Manager) Announce() {
	m.noteChange("", mark{status: chat.Idle})
	m.peers.announce()
}

// mark is what the list shows of a conversation's activity.
type mark struct {
	status chat.Status
	failed bool
}

func markOf(a chat.Activity) mark { return mark{a.Status, a.Failure != nil} }

func (m *Manager) noteChange(id string, now mark) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.marks[id] = now; now == (mark{status: chat.Idle}) {
		delete(m.marks, id)
	}
	for changed := range m.listeners {
		changed.raise()
	}
}

// Delete stops a conversation's work in this process and removes it for good.
func (m *Manager) Delete(id string) error {
	s, err := m.Open(id)
	if err != nil {
		return err
	}
	defer s.Release()
	if err := s.Stop(); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(m.ctx, 3*time.Second)
	defer cancel()
	err = whileBusy(ctx, func() error {
		s.mu.Lock()
		defer s.mu.Unlock()
		l, err := s.acquire()
		if err != nil {
			return err
		}
		defer l.release()
		s.stored = true // so that nothing creates it again
		return m.store.Delete(id)
	})
	if err == nil {
		s.shutDown()
		m.peers.forget(id)
		m.noteChange(id, mark{status: chat.Idle})
	}
	return err
}

func (m *Manager) live() []*Session {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Collect(maps.Values(m.sessions))
}

// Close stops every turn and background process, and waits for them.
func (m *Manager) Close() {
	m.cancel()
	var wg sync.WaitGroup
	for _, s := range m.live() {
		wg.Go(s.shutDown)
	}
	wg.Wait()
	m.peers.close()
}
