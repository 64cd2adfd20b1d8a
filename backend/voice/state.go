package voice

import (
	"cmp"
	"context"
	"iter"
	"sync"
)

// Phase is what voice is doing.
type Phase string

// The phases.
const (
	Off Phase = "off"
	// Armed is waiting for the wake word.
	Armed        Phase = "armed"
	Recording    Phase = "recording"
	Transcribing Phase = "transcribing"
	Thinking     Phase = "thinking"
	Speaking     Phase = "speaking"
)

// Task is what a phase is part of.
type Task string

// The tasks.
const (
	Request   Task = "request"
	Dictation Task = "dictation"
	// Reading is speaking the reply to a typed message.
	Reading  Task = "reading"
	Trial    Task = "trial"
	Teaching Task = "teaching"
)

// State is all that a surface shows of voice.
type State struct {
	// Available is false where there is no microphone or speaker to be had.
	Available bool `json:"available"`
	// Wake is set if the wake word is turned on, whether or not it can work.
	Wake bool `json:"wake"`
	// Taught is set if the wake word has learnt the user's voice.
	Taught bool `json:"taught"`
	// Talk is set if dictation is sent at once, and the reply spoken.
	Talk bool `json:"talk"`
	// Open is set while the microphone is, and Silent while it delivers nothing but silence.
	Open   bool `json:"open"`
	Silent bool `json:"silent"`

	Task  Task  `json:"task,omitempty" ts_type:"'request' | 'dictation' | 'reading' | 'trial' | 'teaching'"`
	Phase Phase `json:"phase" ts_type:"'off' | 'armed' | 'recording' | 'transcribing' | 'thinking' | 'speaking'"`
	// Note is the latest word from a trial or from teaching.
	Note string `json:"note,omitempty"`
	// Problem is why the latest task failed, or why the wake word is not heard.
	Problem string `json:"problem,omitempty"`
	// Chat is where the latest spoken request went.
	Chat string `json:"chat,omitempty"`

	// armed and deaf are how the wake word stands, which shows when no task has anything to say.
	armed bool
	deaf  string
}

// A board holds the state for any number of readers, who never delay a writer.
type board struct {
	mu      sync.Mutex
	state   State
	changed chan struct{}
}

func (b *board) set(change func(*State)) {
	b.mu.Lock()
	defer b.mu.Unlock()
	before := b.state
	if change(&b.state); b.state != before && b.changed != nil {
		close(b.changed)
		b.changed = nil
	}
}

func (b *board) get() (s State, changed <-chan struct{}) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.changed == nil {
		b.changed = make(chan struct{})
	}
	if s = b.state; s.Phase == "" && s.armed {
		s.Phase = Armed
	}
	s.Phase, s.Problem = cmp.Or(s.Phase, Off), cmp.Or(s.deaf, s.Problem)
	return s, b.changed
}

// State returns how things stand.
func (v *Voice) State() State {
	s, _ := v.board.get()
	return s
}

// States yields the state, and again after each change, until ctx ends.
func (v *Voice) States(ctx context.Context) iter.Seq[State] {
	return func(yield func(State) bool) {
		for s, changed := v.board.get(); yield(s); s, changed = v.board.get() {
			select {
			case <-changed:
			case <-ctx.Done():
				return
			}
		}
	}
}

func (v *Voice) enter(p Phase) { v.board.set(func(s *State) { s.Phase = p }) }

func (v *Voice) note(text string) { v.board.set(func(s *State) { s.Note = text }) }

func (v *Voice) explain(err error) string {
	if err == nil {
		return ""
	}
	return v.Mask(err.Error())
}
