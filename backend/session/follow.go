package session

import (
	"context"
	"os"
	"path/filepath"
	"time"

	"github.com/fsnotify/fsnotify"

	"hermes/backend/chat"
)

// mirror is this process's view of a turn that another one runs.
type mirror struct {
	cancel context.CancelFunc
}

// mirrored is the revision of a state that came from another process's events.
// It matches none in the database, so the next refresh reads that.
const mirrored = -1

// Follow makes the turns and edits of other processes show in this one, from
// now until Close. A surface that stays open calls it once.
func (m *Manager) Follow() error {
	p := m.peers
	if err := p.makeDirs(); err != nil {
		return err
	}
	w, err := fsnotify.NewWatcher()
	if err != nil {
		return err
	}
	if err := w.Add(p.turnPath("")); err != nil {
		_ = w.Close()
		return err
	}
	stale := newSignal()
	p.tasks.Go(func() { m.keepFresh(stale) })
	p.tasks.Go(func() {
		defer w.Close()
		m.catchUp()
		for {
			select {
			case <-m.ctx.Done():
				return
			case <-w.Errors: //nolint:errcheck // whatever it is, events were lost
				m.catchUp()
			case e := <-w.Events:
				if name := filepath.Base(e.Name); name == changedFile {
					stale.raise()
				} else if e.Has(fsnotify.Create | fsnotify.Write) {
					m.attach(name)
				}
			}
		}
	})
	return nil
}

// keepFresh rests after each reload, since with hundreds of busy conversations it would otherwise do nothing else.
func (m *Manager) keepFresh(stale signal) {
	var rest time.Duration
	for {
		select {
		case <-m.ctx.Done():
			return
		case <-time.After(rest):
		}
		select {
		case <-m.ctx.Done():
			return
		case <-stale:
		}
		start := time.Now()
		m.reload()
		rest = min(9*time.Since(start), time.Second)
	}
}

func (m *Manager) catchUp() {
	turns, _ := os.ReadDir(m.peers.turnPath(""))
	for _, file := range turns {
		if file.Name() != changedFile {
			m.attach(file.Name())
		}
	}
	m.reload()
}

// reload refreshes the conversations that somebody is looking at. The others
// are refreshed when they are opened.
func (m *Manager) reload() {
	for _, s := range m.live() {
		s.mu.Lock()
		if len(s.watchers) > 0 {
			_ = s.refresh() // if it was deleted, the list says so
		}
		s.mu.Unlock()
	}
	m.noteChange("", mark{status: chat.Idle})
}

// attach starts mirroring a conversation's turn, unless it runs here.
func (m *Manager) attach(id string) {
	if socket, _ := os.ReadFile(m.peers.turnPath(id)); len(socket) == 0 || m.peers.owns(string(socket)) {
		return
	}
	s, err := m.Open(id)
	if err != nil {
		return
	}
	ctx, cancel := context.WithCancel(m.ctx)
	mine := &mirror{cancel}
	s.mu.Lock()
	foreign := s.turn == nil
	if foreign {
		s.dropMirror()
		s.mirror = mine
	}
	s.mu.Unlock()
	m.peers.tasks.Go(func() {
		defer s.Release()
		defer cancel()
		if foreign {
			s.follow(ctx, mine)
		}
	})
}

func (s *Session) follow(ctx context.Context, mine *mirror) {
	in, err := s.manager.peers.dial(ctx, request{Conversation: s.id})
	for err == nil {
		var batch []chat.Event
		err = in.Decode(&batch)
		s.mu.Lock()
		for _, e := range batch {
			if s.mirror == mine {
				s.revision = mirrored
				s.publish(e)
			}
		}
		s.mu.Unlock()
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.mirror == mine {
		s.dropMirror()
		_ = s.settle() // the next use of the conversation reports any error
		s.manager.peers.sweep(s.id)
	}
}

func (s *Session) dropMirror() {
	if s.mirror == nil {
		return
	}
	s.mirror.cancel()
	s.mirror, s.failure = nil, s.state.Activity.Failure
	s.publishActivity()
}
