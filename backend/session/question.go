package session

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"time"

	"hermes/backend/chat"
)

type question struct {
	chat.Question
	answer chan chat.Answer
}

// Ask shows a question on every surface and waits for the first answer. A
// timeout of zero waits for ever. It is for the Worker, in a turn.
func (s *Session) Ask(ctx context.Context, asked chat.Question, timeout time.Duration) (chat.Answer, error) {
	q := question{asked, make(chan chat.Answer, 1)}
	q.ID = rand.Text()
	s.mu.Lock()
	s.questions = append(s.questions, q)
	s.publishActivity()
	s.mu.Unlock()

	if timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, timeout, chat.ErrTimedOut)
		defer cancel()
	}
	select {
	case a := <-q.answer:
		return a, nil
	case <-ctx.Done():
		s.mu.Lock()
		defer s.mu.Unlock()
		if len(q.answer) > 0 { // it came at the last moment, and its giver was told that it counts
			return <-q.answer, nil
		}
		s.withdraw(q.ID)
		return chat.Answer{}, context.Cause(ctx)
	}
}

func (s *Session) answer(id string, a chat.Answer) error {
	i := slices.IndexFunc(s.questions, func(q question) bool { return q.ID == id })
	if i < 0 {
		return errors.New("that question has already been settled")
	}
	q := s.questions[i]
	if q.Approval != nil && !slices.Contains([]chat.Choice{chat.Once, chat.ForChat, chat.Always, chat.Deny}, a.Choice) {
		return fmt.Errorf("%q is not an answer to an approval", a.Choice)
	}
	if len(a.Replies) > 0 && len(a.Replies) != len(q.Clarify) {
		return fmt.Errorf("got %d replies to %d questions", len(a.Replies), len(q.Clarify))
	}
	q.answer <- a
	s.withdraw(id)
	return nil
}

func (s *Session) withdraw(id string) {
	s.questions = slices.DeleteFunc(s.questions, func(q question) bool { return q.ID == id })
	s.publishActivity()
}
