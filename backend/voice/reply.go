package voice

import (
	"context"
	"errors"
	"slices"
	"strings"

	"hermes/backend/chat"
	"hermes/backend/speech/prose"
)

// narrate speaks what follows a message, until the turn ends or asks something whose answer is to be listened for.
func (v *Voice) narrate(ctx context.Context, t *task, id string, after int64) (asked bool, err error) {
	follow := func(id string) {
		v.mu.Lock()
		defer v.mu.Unlock()
		t.following = id
	}
	follow(id)
	defer follow("")
	v.enter(Thinking)
	// Without the wake word, the microphone opens only at the user's hand.
	r := reply{after: after, listens: t.kind == Request && v.State().Wake}
	err = v.speakAll(ctx, func(ctx context.Context, yield func(string) bool) {
		var state chat.State
		for events := range v.Chats.Watch(ctx, id) {
			for _, e := range events {
				// What gathered while a sentence was spoken may go on into a later turn, which is not ours to read.
				if state.Apply(e); state.Activity.Status == chat.Idle {
					break
				}
			}
			for _, sentence := range r.next(&state) {
				if !yield(sentence) {
					return
				}
			}
			if r.asked || state.Activity.Status == chat.Idle {
				return
			}
		}
	})
	if err == nil && r.failure != nil {
		err = errors.New(r.failure.Message)
	}
	return r.asked, err
}

// A reply works out what to say from a chat's states, however many of those it misses.
type reply struct {
	// after is the last message that it has dealt with, and read how much of the next one.
	after  int64
	read   string
	reader prose.Reader
	// announced holds the questions that it has spoken of.
	announced []string

	// listens is set if a question ends it, and asked once one has.
	listens bool
	asked   bool
	failure *chat.Failure
}

// next returns the sentences that are new in a state.
func (r *reply) next(s *chat.State) (said []string) {
	start := len(s.Messages)
	for start > 0 && s.Messages[start-1].ID > r.after {
		start--
	}
	for _, m := range s.Messages[start:] {
		if r.after = m.ID; m.Role == chat.Assistant && m.Kind == "" {
			said = append(said, r.upTo(m.Text)...)
			said, r.read = append(said, r.reader.End()...), ""
		}
	}
	said = append(said, r.upTo(s.Draft.Text)...)
	for _, q := range s.Activity.Questions {
		if !slices.Contains(r.announced, q.ID) {
			r.announced = append(r.announced, q.ID)
			said = append(said, r.announce(q, len(s.Activity.Questions) == 1)...)
		}
	}
	r.failure = s.Activity.Failure
	return said
}

// upTo takes the whole text so far, which starts over if the request was made again.
func (r *reply) upTo(text string) []string {
	more, continues := strings.CutPrefix(text, r.read)
	if r.read = text; !continues {
		r.reader = prose.Reader{}
	}
	return r.reader.Add(more)
}

func (r *reply) announce(q chat.Question, alone bool) []string {
	switch {
	case q.Approval != nil:
		return []string{"The next step needs your approval, which you can give only in the window."}
	case !alone || len(q.Clarify) != 1:
		return []string{"I have some questions for you in the window."}
	}
	r.asked = r.listens
	var reader prose.Reader
	return append(reader.Add(q.Clarify[0].Question+"\n"+strings.Join(q.Clarify[0].Choices, ", or ")), reader.End()...)
}
