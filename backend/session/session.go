// Package session holds live conversations: their state, their watchers, what
// is queued for them and what they wait on.
//
// A conversation has one writer across all processes: whoever holds its lock,
// which is taken for a turn or an undo and dies with its holder. Taking it
// brings the history up to date. Other processes mirror the holder's events and
// pass it their input, so every method here works whichever process runs the turn.
//
// Whatever is stored is stored before it is shown. All methods are safe for
// concurrent use, and none waits for a watcher.
package session

import (
	"context"
	"errors"
	"reflect"
	"strings"
	"sync"
	"time"

	"hermes/backend/agent"
	"hermes/backend/chat"
	"hermes/backend/compact"
	"hermes/backend/config"
	"hermes/backend/store"
)

// Worker does a conversation's work in this process.
type Worker interface {
	// Turn answers the conversation as it stands.
	Turn(context.Context) error
	// Compact summarises its older messages.
	Compact(context.Context, compact.Wish) error
	// KillProcesses ends the background processes and agents, and returns how many there were.
	KillProcesses() int
	Close()
}

// Session is one live conversation.
type Session struct {
	id      string
	manager *Manager
	// users counts the callers that have not released it yet. Guarded by manager.mu.
	users int

	mu       sync.Mutex
	state    chat.State
	seq      int64
	watchers map[*watcher]struct{}
	// stored is false for a new conversation until it has a message or a title.
	stored   bool
	revision int64

	worker    Worker
	turn      *turn   // set while this process runs a turn
	mirror    *mirror // set while another one does
	inbox     []pending
	questions []question
	wait      *chat.Wait
	failure   *chat.Failure
	finished  time.Time // see Snapshot
	yolo      bool
	closed    bool
	agents    []chat.Agent
	heartbeat *chat.Heartbeat
	unread    []string // see Tell
	// detour is the model for the next turn only.
	detour *config.Target
	// wish is set if the running turn, or else the latest, is a compaction that was asked for.
	wish *compact.Wish
}

// ID returns the conversation's id.
func (s *Session) ID() string { return s.id }

// State returns the conversation as it is now.
func (s *Session) State() chat.State {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.state.Clone()
}

// Update changes the conversation's title, model or the like. The function
// may run on a stored copy that has no usage.
func (s *Session) Update(change func(*chat.Conversation)) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.update(change)
}

func (s *Session) update(change func(*chat.Conversation)) (err error) {
	c := s.state.Chat
	if s.stored {
		c, err = s.manager.store.Update(s.id, change)
		c.Usage = s.state.Chat.Usage
	} else {
		change(&c)
	}
	if err != nil {
		return err
	}
	s.publish(chat.Event{Chat: &c})
	s.manager.peers.announce()
	return nil
}

// MaxTitle is in characters.
const MaxTitle = 200

// Rename sets the title, as one line of bounded length.
func (s *Session) Rename(title string) error {
	if title = OneLine(title, MaxTitle); title == "" {
		return errors.New("a title cannot be empty")
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if err := s.save(); err != nil {
		return err
	}
	return s.update(func(c *chat.Conversation) { c.Title = title })
}

// OneLine collapses the white space in text and cuts it to limit characters.
func OneLine(text string, limit int) string {
	runes := []rune(strings.Join(strings.Fields(text[:min(len(text), limit*64)]), " "))
	if len(runes) > limit {
		return strings.TrimSpace(string(runes[:limit-1])) + "…"
	}
	return string(runes)
}

// SetYolo turns approvals off or on for this conversation in this process.
func (s *Session) SetYolo(on bool) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.mirror != nil {
		return ErrBusy
	}
	s.yolo = on
	s.publishActivity()
	return nil
}

// Detour has the next turn, and no other, use a different model.
func (s *Session) Detour(model config.Target) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.detour = &model
}

// SendTo starts a turn that uses a different model. It returns ErrBusy if one is running.
func (s *Session) SendTo(model config.Target, in chat.Input) error {
	m, err := prompt(in)
	if err != nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	l, err := s.acquire()
	if err == nil {
		err = s.start(l, m)
	}
	if err == nil { // the turn has yet to get the lock, and so to take it
		s.detour = &model
	}
	return err
}

// TakeModel returns the model for the turn that is starting. It is for the Worker.
func (s *Session) TakeModel() config.Target {
	s.mu.Lock()
	defer s.mu.Unlock()
	model := config.Target{Provider: s.state.Chat.Provider, Model: s.state.Chat.Model}
	if s.detour != nil {
		model, s.detour = *s.detour, nil
	}
	return model
}

// Append stores a message and then shows it. It is for the Worker, in a turn.
func (s *Session) Append(m chat.Message) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.append(m)
}

func (s *Session) append(m chat.Message) (err error) {
	if err := s.save(); err != nil {
		return err
	}
	m.Time = time.Now().UnixMilli()
	if m, err = s.manager.store.Append(s.id, m); err != nil {
		return err
	}
	s.revision++
	s.publish(chat.Event{Message: &m})
	if m.Context > 0 {
		return s.recount()
	}
	return nil
}

// recount makes the conversation's ContextUsed that of the messages that it now has.
func (s *Session) recount() error {
	used := chat.ContextUsed(s.state.Messages)
	if used == s.state.Chat.ContextUsed {
		return nil
	}
	return s.update(func(c *chat.Conversation) { c.ContextUsed = used })
}

// Charge records what a model request cost. It was made by maker, which is s or one of its agents.
func (s *Session) Charge(maker *Session, charge store.Charge) error {
	add := func(to *Session) {
		c := to.state.Chat
		c.Usage.Add(charge.Usage)
		to.publish(chat.Event{Chat: &c})
	}
	if maker != s {
		charge.Agent = maker.id
		maker.mu.Lock()
		add(maker)
		maker.mu.Unlock()
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if err := s.manager.store.AddCharge(s.id, charge); err != nil {
		return err
	}
	add(s)
	return nil
}

// Show passes on an event that is not stored. It is for the Worker, in a turn.
func (s *Session) Show(e chat.Event) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.turn != nil {
		s.publish(e)
	}
}

// SetWait explains a pause in the turn, or with nil ends the explanation.
func (s *Session) SetWait(w *chat.Wait) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.wait = w
	s.publishActivity()
}

// Keep stores a conversation that has no message or title yet, so that its settings outlast the process.
func (s *Session) Keep() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.save()
}

func (s *Session) save() error {
	if s.stored {
		return nil
	}
	err := s.manager.store.Create(s.state.Chat)
	s.stored = err == nil
	return err
}

// refresh reads what other processes stored.
func (s *Session) refresh() error {
	if !s.stored || s.mirror != nil {
		return nil
	}
	c, revision, err := s.manager.store.Get(s.id)
	if err != nil {
		return err
	}
	if revision == s.revision {
		if !reflect.DeepEqual(c, s.state.Chat) {
			s.publish(chat.Event{Chat: &c})
		}
		return nil
	}
	messages, err := s.manager.store.Messages(s.id)
	if err != nil {
		return err
	}
	if s.revision != mirrored {
		s.failure = nil // it was that of a turn which is no longer the latest
	}
	s.revision = revision
	s.publish(chat.Event{State: &chat.State{Chat: c, Messages: messages, Activity: s.activity()}})
	return nil
}

// acquire takes the conversation's lock and brings the history up to date and
// into order. It returns ErrBusy if a turn is running, here or elsewhere.
func (s *Session) acquire() (*lease, error) {
	if s.turn != nil {
		return nil, ErrBusy
	}
	l, err := s.manager.peers.tryLock(s.id)
	if err != nil {
		return nil, err
	}
	s.dropMirror()
	err = s.refresh()
	for _, call := range chat.OpenCalls(s.state.Messages) {
		if err == nil {
			err = s.append(agent.Unfinished(call))
		}
	}
	if err != nil {
		l.release()
		return nil, err
	}
	return l, nil
}

// settle is refresh for a conversation whose last writer may have died in mid-turn.
func (s *Session) settle() error {
	if err := s.refresh(); err != nil || len(chat.OpenCalls(s.state.Messages)) == 0 {
		return err
	}
	l, err := s.acquire()
	if errors.Is(err, ErrBusy) {
		return nil
	}
	if err == nil {
		l.release()
	}
	return err
}
