package voice

import (
	"cmp"
	"context"
	"sync/atomic"
)

// A task is the one thing that voice is doing.
type task struct {
	kind   Task
	cancel context.CancelFunc
	done   chan struct{}
	// finished is set when the user has said all, and taken by the recording that this ends.
	finished atomic.Bool
	// interrupts is the chat whose reply it cut short.
	interrupts string
	// untranscribed is dictation that has not become text yet. If the next task is one too, it has that as overtaken.
	untranscribed, overtaken []int16
	// following is the chat whose reply it speaks. Guarded by Voice.mu.
	following string
}

// begin ends any other task and runs this one. It does not wait.
func (v *Voice) begin(kind Task, run func(context.Context, *task) error) {
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.ctx == nil || v.ctx.Err() != nil {
		return
	}
	ctx, cancel := context.WithCancel(v.ctx)
	last, t := v.task, &task{kind: kind, cancel: cancel, done: make(chan struct{})}
	if v.task = t; last != nil {
		t.interrupts = cmp.Or(last.following, last.interrupts)
	}
	v.work.Go(func() {
		defer close(t.done)
		defer cancel()
		if last != nil {
			last.cancel()
			<-last.done
			t.overtaken = last.untranscribed
		}
		v.board.set(func(s *State) { s.Task, s.Note, s.Problem = kind, "", "" })
		err := run(ctx, t)
		cancelled := ctx.Err() != nil

		v.mu.Lock()
		if v.task == t {
			v.task = nil
		}
		v.mu.Unlock()
		v.board.set(func(s *State) {
			if s.Task, s.Phase = "", ""; cancelled {
				s.Note = ""
			} else {
				s.Problem = v.explain(err)
			}
		})
	})
}

// withTask calls do if a task is running.
func (v *Voice) withTask(do func(*task)) {
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.task != nil {
		do(v.task)
	}
}

// Cancel drops what is being recorded or spoken, and forgets the last failure. A turn that has begun goes on.
func (v *Voice) Cancel() {
	v.withTask(func(t *task) { t.cancel() })
	v.board.set(func(s *State) { s.Problem = "" })
}

// Finish ends a recording, which is then used.
func (v *Voice) Finish() { v.withTask(func(t *task) { t.finished.Store(true) }) }
