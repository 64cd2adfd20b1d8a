package engine

import (
	"context"
	"errors"

	"hermes/backend/chat"
	"hermes/backend/session"
	"hermes/backend/tool"
)

// Errand is a conversation that Hermes starts by itself, such as a subagent or the run of a schedule.
type Errand struct {
	// Options replace the engine's in it. Start from Engine.errandOptions.
	Options
	Dir, Title string
	// Cap replaces the spending cap of the settings, unless it is empty.
	Cap string
	// Allows may keep tools from it, beyond what its Options do.
	Allows func(tool.Tool) bool

	// parent is set for an agent of another conversation. That one pays, and decides what is approved.
	parent *worker
}

var errNotForErrand = errors.New("this task was not given it")

// errandOptions keeps what the user chose for the whole process.
func (e *Engine) errandOptions(surface Surface, source string) Options {
	o := e.options
	o.Surface, o.Source = surface, source
	return o
}

// startErrand returns its conversation, which is stored. After end, which
// stops all that it left running, it is a chat like any other.
func (e *Engine) startErrand(errand *Errand) (s *session.Session, end func(), err error) {
	c := e.conversation(&errand.Options, errand.Dir)
	c.Title, c.Cap = session.OneLine(errand.Title, 80), errand.Cap
	if errand.parent != nil {
		c.Parent, c.Project = errand.parent.root().session.ID(), errand.parent.session.State().Chat.Project
	}
	s = e.Sessions.New(c)
	e.errands.Store(s.ID(), errand)
	end = func() { e.endErrand(s) }
	if err := s.Save(); err != nil {
		end()
		return nil, nil, err
	}
	return s, end, nil
}

func (e *Engine) endErrand(s *session.Session) {
	s.Retire()
	e.Browsers.Forget(s.ID())
	e.errands.Delete(s.ID())
	s.Release()
}

// runErrand runs one turn, and returns the reply that it ended with.
func runErrand(ctx context.Context, s *session.Session, prompt string) (reply string, err error) {
	err = s.Run(ctx, chat.Input{Text: prompt}, func() {})
	return chat.LastReply(s.State().Messages), err
}

// errand returns nil for a conversation that is none.
func (w *worker) errand() *Errand {
	if w.session == nil {
		return nil
	}
	stored, _ := w.errands.Load(w.session.ID())
	errand, _ := stored.(*Errand)
	return errand
}

// opts returns the options that hold in the conversation.
func (w *worker) opts() *Options {
	if errand := w.errand(); errand != nil {
		return &errand.Options
	}
	return &w.options
}

// parent returns nil unless the conversation is the agent of another.
func (w *worker) parent() *worker {
	if errand := w.errand(); errand != nil {
		return errand.parent
	}
	return nil
}

// root returns the conversation that this one works for in the end, which may be itself.
func (w *worker) root() *worker {
	if parent := w.parent(); parent != nil {
		return parent.root()
	}
	return w
}
