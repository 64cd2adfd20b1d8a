package session

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"time"

	"hermes/backend/chat"
	"hermes/backend/compact"
)

// ErrBusy is returned for something that cannot be done while a turn runs.
var ErrBusy = errors.New("a turn is running in this chat; stop it or wait for it first")

var errClosed = errors.New("this chat has been closed")

// turn is a run of the Worker and of any queued turns that follow it. It holds
// the conversation's lock throughout.
type turn struct {
	cancel context.CancelFunc
	// stopped is set if the queue should wait instead of going on.
	stopped bool
	done    chan struct{}
	err     error
}

// start appends the messages and runs a turn. It takes over the lease.
func (s *Session) start(l *lease, messages ...chat.Message) error {
	return s.begin(l, nil, messages...)
}

// begin is start, with a compaction in the turn's place if there is a wish.
func (s *Session) begin(l *lease, wish *compact.Wish, messages ...chat.Message) (err error) {
	if s.closed || !s.manager.retain(s) {
		l.release()
		return errClosed
	}
	for _, m := range messages {
		if err == nil {
			err = s.append(m)
		}
	}
	if err != nil {
		l.release()
		go s.Release()
		return err
	}
	s.hire()
	ctx, cancel := context.WithCancel(s.manager.ctx)
	s.turn, s.failure, s.wish = &turn{cancel: cancel, done: make(chan struct{})}, nil, wish
	s.publishActivity()
	l.invite()
	go func(t *turn, w Worker) {
		defer s.Release()
		for ctx != nil {
			ctx = s.next(ctx, t, l, s.work(ctx, w))
		}
	}(s.turn, s.worker)
	return nil
}

// next returns the context for the queued turn that follows the one that ended
// with err. If there is none it returns nil and gives up the lock.
func (s *Session) next(ctx context.Context, t *turn, l *lease, err error) context.Context {
	s.mu.Lock()
	defer s.mu.Unlock()
	interrupted := ctx.Err() != nil
	t.cancel()
	s.wait = nil
	due := max(1, s.urgent())
	for i, p := range s.inbox {
		s.inbox[i].urgent = false
		// A note that came too late for its turn becomes a prompt of its own.
		if p.message.Kind == chat.Steer {
			s.inbox[i].message.Kind = ""
		}
	}
	if len(s.inbox) > 0 && (err == nil || interrupted) && !t.stopped && s.manager.ctx.Err() == nil {
		s.publish(chat.Event{Discard: true})
		if err, interrupted = s.dequeue(due), false; err == nil {
			ctx, t.cancel = context.WithCancel(s.manager.ctx)
			s.wish = nil
			s.publishActivity()
			return ctx
		}
	}
	if err != nil && !interrupted {
		s.failure = s.manager.explain(err)
	}
	if !interrupted {
		s.finished = time.Now()
	}
	s.turn, t.err = nil, err
	s.publishActivity()
	l.release()
	close(t.done)
	return nil
}

// dequeue moves the first n messages of the inbox into the conversation.
func (s *Session) dequeue(n int) error {
	for range n {
		if err := s.append(s.inbox[0].message); err != nil {
			return err
		}
		s.inbox = s.inbox[1:]
	}
	return nil
}

// Run sends input and returns when its turn has ended. If a turn is running
// elsewhere, it first calls waiting, once, and waits for that one. Cancelling
// ctx stops the turn.
func (s *Session) Run(ctx context.Context, in chat.Input, waiting func()) error {
	m, err := prompt(in)
	if err != nil {
		return err
	}
	var t *turn
	waiting = sync.OnceFunc(waiting)
	err = whileBusy(ctx, func() error {
		s.mu.Lock()
		l, err := s.acquire()
		if err == nil {
			err = s.start(l, m)
			t = s.turn
		}
		s.mu.Unlock()
		if errors.Is(err, ErrBusy) {
			waiting()
		}
		return err
	})
	if err != nil {
		return err
	}
	defer context.AfterFunc(ctx, func() { _ = s.Stop() })()
	<-t.done
	return t.err
}

// whileBusy calls try until the conversation is free. A file lock cannot be
// waited for and cancelled, so this has to look again and again.
func whileBusy(ctx context.Context, try func() error) error {
	for {
		if err := try(); !errors.Is(err, ErrBusy) {
			return err
		}
		select {
		case <-ctx.Done():
			return errors.Join(ErrBusy, ctx.Err())
		case <-time.After(50 * time.Millisecond):
		}
	}
}

// Continue carries on a turn that failed or was stopped, without running
// any tool again. After a compaction that failed, it tries that again.
func (s *Session) Continue() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	l, err := s.acquire()
	if err != nil {
		return err
	}
	messages := chat.WithoutSummaries(s.state.Messages)
	n := len(messages)
	switch {
	case s.failure != nil && s.wish != nil:
		return s.begin(l, s.wish)
	case n == 0:
		l.release()
		return errNoPrompt
	case messages[n-1].Role != chat.Assistant:
		return s.start(l)
	case messages[n-1].Kind != chat.Interrupted && s.failure == nil:
		l.release()
		return errors.New("the last reply is complete, so there is nothing to continue")
	}
	return s.start(l, chat.Message{Role: chat.User, Kind: chat.Notice, Text: "Your last reply was cut short. Go on from where it ends."})
}

var (
	errNoPrompt = errors.New("you have not sent anything in this chat")
	errNoSuchID = errors.New("that message is no longer in this chat")
)

// Undo removes the latest prompt and all that followed. It returns the prompt
// together with the steers of its turn.
func (s *Session) Undo() (chat.Input, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	l, removed, err := s.rewind(0)
	if err != nil {
		return chat.Input{}, err
	}
	l.release()
	var in chat.Input
	var texts []string
	for _, m := range removed {
		texts, in.Images = append(texts, m.Text), append(in.Images, m.Images...)
	}
	in.Text = strings.Join(slices.DeleteFunc(texts, func(text string) bool { return text == "" }), "\n\n")
	return in, nil
}

// Resend removes a prompt and all that followed, and sends it again. An id of
// 0 means the latest prompt, and empty text keeps the prompt's own. The steers
// of its turn go with it unless the text is new, which they were not about.
func (s *Session) Resend(id int64, text string) error { return s.resend(id, text, 0) }

// Retry is Resend for the latest prompt. With an arrival, that becomes a messaging platform's if it was not.
func (s *Session) Retry(arrival int64) error { return s.resend(0, "", arrival) }

func (s *Session) resend(id int64, text string, arrival int64) error {
	if len(text) > MaxText {
		return errTooLong
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	l, said, err := s.rewind(id)
	if err != nil {
		return err
	}
	if strings.TrimSpace(text) != "" && text != said[0].Text {
		said[0].Text, said = text, said[:1]
	}
	said[0].Arrival = cmp.Or(said[0].Arrival, arrival)
	return s.start(l, said...)
}

// rewind returns what the person said in the first turn that it removed.
func (s *Session) rewind(id int64) (*lease, []chat.Message, error) {
	l, err := s.acquire()
	if err != nil {
		return nil, nil, err
	}
	if err = errNoPrompt; id != 0 {
		err = errNoSuchID
	}
	for i, m := range slices.Backward(s.state.Messages) {
		if !m.StartsTurn() || id != 0 && m.ID != id {
			continue
		}
		said := append([]chat.Message{m}, steers(s.state.Messages[i+1:])...)
		if err = s.drop(m.ID); err != nil {
			break
		}
		return l, said, nil
	}
	l.release()
	return nil, nil, err
}

// steers returns those that come before the next prompt.
func steers(messages []chat.Message) (found []chat.Message) {
	for _, m := range messages {
		if m.StartsTurn() {
			break
		}
		if m.Kind == chat.Steer {
			found = append(found, m)
		}
	}
	return found
}

// KillProcesses ends the background processes that this process started for
// the conversation, and returns how many there were.
func (s *Session) KillProcesses() int {
	s.mu.Lock()
	w := s.worker
	s.mu.Unlock()
	if w == nil {
		return 0
	}
	return w.KillProcesses()
}

// shutDown stops this process's turn, waits for it and closes the Worker.
func (s *Session) shutDown() {
	s.mu.Lock()
	t, w := s.turn, s.worker
	s.worker, s.inbox, s.closed = nil, nil, true
	s.stop()
	s.dropMirror()
	s.mu.Unlock()
	if t != nil {
		<-t.done
	}
	if w != nil {
		w.Close()
	}
}

func (s *Session) stop() {
	if s.turn != nil {
		s.turn.stopped = true
		s.turn.cancel()
		return
	}
	for len(s.questions) > 0 { // an agent's, which are all that keeps the conversation from being idle
		_ = s.answer(s.questions[0].ID, chat.Answer{Choice: chat.Deny})
	}
}
