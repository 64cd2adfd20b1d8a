package session

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"hermes/backend/chat"
)

// Mode says what input does while a turn is running.
type Mode string

// The modes.
const (
	// Interrupt stops the turn and starts a new one.
	Interrupt Mode = "interrupt"
	// Queue waits for the turn to end.
	Queue Mode = "queue"
	// Steer joins the turn after its current step.
	Steer Mode = "steer"
)

// The limits on one message.
const (
	MaxText   = 4 << 20
	MaxImages = 10
)

var errTooLong = errors.New("the message is over the limit of 4 MiB; save it as a file and give its path instead")

// pending is a message that the model has not seen yet.
type pending struct {
	id      string
	message chat.Message
	// urgent is set while the turn that it interrupted is still ending.
	urgent bool
}

// urgent counts the urgent messages, which lead the inbox in the order sent.
func (s *Session) urgent() (n int) {
	for n < len(s.inbox) && s.inbox[n].urgent {
		n++
	}
	return n
}

func prompt(in chat.Input) (chat.Message, error) {
	m := chat.Message{Role: chat.User, Text: in.Text, Spoken: in.Spoken, Arrival: in.Arrival}
	switch {
	case strings.TrimSpace(in.Text) == "" && len(in.Images) == 0:
		return m, errors.New("the message is empty")
	case len(in.Text) > MaxText:
		return m, errTooLong
	case len(in.Images) > MaxImages:
		return m, fmt.Errorf("a message can hold at most %d images", MaxImages)
	}
	for _, given := range in.Images {
		image, err := chat.NewImage(given.Data)
		if err != nil {
			return m, err
		}
		m.Images = append(m.Images, image)
	}
	return m, nil
}

// order is something that a person asks of whichever process runs the turn.
type order struct {
	Input    *chat.Input  `json:"input,omitempty"`
	Mode     Mode         `json:"mode,omitempty"`
	Replies  bool         `json:"replies,omitempty"`
	Stop     bool         `json:"stop,omitempty"`
	Unqueue  string       `json:"unqueue,omitempty"`
	Promote  string       `json:"promote,omitempty"`
	Reword   *chat.Queued `json:"reword,omitempty"`
	Question string       `json:"question,omitempty"`
	Answer   *chat.Answer `json:"answer,omitempty"`
}

// Send starts a turn with the input or, if one is running, does as mode says.
// When it starts a turn, the input is stored before it returns.
func (s *Session) Send(in chat.Input, mode Mode) error { return s.give(order{Input: &in, Mode: mode}) }

// Say is Send, except that plain text answers the agent's question if just one is waiting.
func (s *Session) Say(in chat.Input, mode Mode) error {
	return s.give(order{Input: &in, Mode: mode, Replies: true})
}

// Stop interrupts the turn. What is queued stays queued until the next turn ends.
func (s *Session) Stop() error { return s.give(order{Stop: true}) }

// Unqueue drops queued input.
func (s *Session) Unqueue(id string) error { return s.give(order{Unqueue: id}) }

// Reword replaces the text of queued input, which keeps its place and its images.
func (s *Session) Reword(id, text string) error {
	return s.give(order{Reword: &chat.Queued{ID: id, Text: text}})
}

// Promote sends queued input at once, interrupting any turn.
func (s *Session) Promote(id string) error { return s.give(order{Promote: id}) }

// Answer settles a pending question.
func (s *Session) Answer(id string, a chat.Answer) error {
	return s.give(order{Question: id, Answer: &a})
}

// give carries out an order here, or passes it to the process that runs the
// turn. Between the two lies a moment in which the lock changes hands.
func (s *Session) give(o order) error {
	ctx, cancel := context.WithTimeout(s.manager.ctx, 3*time.Second)
	defer cancel()
	return whileBusy(ctx, func() error {
		if err := s.carryOut(o, false); !errors.Is(err, ErrBusy) {
			return err
		}
		return s.manager.peers.forward(ctx, s.id, o)
	})
}

// carryOut returns ErrBusy if the order is for another process to carry out.
// One that came from another process is only ever for the running turn.
func (s *Session) carryOut(o order, forwarded bool) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.turn == nil && (forwarded || o.Input == nil && s.manager.peers.running(s.id)) {
		return ErrBusy
	}
	switch {
	case o.Input != nil:
		m, err := prompt(*o.Input)
		if err != nil {
			return err
		}
		if o.Replies && len(m.Images) == 0 && len(s.questions) == 1 && len(s.questions[0].Clarify) == 1 {
			return s.answer(s.questions[0].ID, chat.Answer{Replies: []chat.Reply{{Values: []string{strings.TrimSpace(m.Text)}}}})
		}
		if s.wish != nil { // the message is what the room is being made for
			o.Mode = Queue
		}
		return s.deliver(m, o.Mode)
	case o.Answer != nil:
		return s.answer(o.Question, *o.Answer)
	case o.Stop:
		s.stop()
		return nil
	case o.Reword != nil:
		return s.reword(*o.Reword)
	}
	i, err := s.queued(o.Unqueue + o.Promote)
	if err != nil {
		return err
	}
	before, m := s.inbox, s.inbox[i].message
	s.inbox = slices.Delete(slices.Clone(s.inbox), i, i+1)
	if o.Promote != "" {
		m.Kind = ""
		if err := s.deliver(m, Interrupt); err != nil {
			s.inbox = before
			return err
		}
	}
	s.publishActivity()
	return nil
}

func (s *Session) queued(id string) (int, error) {
	i := slices.IndexFunc(s.inbox, func(p pending) bool { return p.id == id })
	if i < 0 {
		return i, errors.New("that message has already been sent")
	}
	return i, nil
}

func (s *Session) reword(to chat.Queued) error {
	i, err := s.queued(to.ID)
	if err != nil {
		return err
	}
	if _, err := prompt(chat.Input{Text: to.Text, Images: s.inbox[i].message.Images}); err != nil {
		return err
	}
	s.inbox[i].message.Text = to.Text
	s.publishActivity()
	return nil
}

func (s *Session) deliver(m chat.Message, mode Mode) error {
	if s.turn == nil {
		l, err := s.acquire()
		if err != nil {
			return err
		}
		return s.start(l, m)
	}
	p := pending{id: rand.Text(), message: m}
	if mode == Steer && m.Kind == "" {
		p.message.Kind = chat.Steer
	}
	if mode == Interrupt || s.turn.stopped && m.Kind == "" {
		s.inbox = slices.Insert(s.inbox, s.urgent(), pending{id: p.id, message: m, urgent: true})
		s.turn.stopped = false
		s.turn.cancel()
	} else {
		s.inbox = append(s.inbox, p)
	}
	s.publishActivity()
	return nil
}

// Notify tells the model something, such as that a background process ended:
// in the running turn, or else in a new one. agents are those whose results it brings.
func (s *Session) Notify(text string, agents ...string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	m := chat.Message{Role: chat.User, Kind: chat.Notice, Text: text, Agents: agents}
	if err := s.deliver(m, Steer); err != nil {
		s.inbox = append(s.inbox, pending{id: rand.Text(), message: m}) // the next turn here picks it up
	}
}

// TakeSteers appends the notes sent since the last step, and reports whether
// there were any. It is for the Worker, in a turn.
func (s *Session) TakeSteers() (taken bool, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.inbox = slices.DeleteFunc(s.inbox, func(p pending) bool {
		if err != nil || p.message.Kind == "" {
			return false
		}
		err, taken = s.append(p.message), true
		return err == nil
	})
	if taken {
		s.publishActivity()
	}
	return taken, err
}
