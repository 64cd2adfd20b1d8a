package gateway

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"hermes/backend/chat"
	"hermes/backend/command"
	"hermes/backend/platform"
	"hermes/backend/post"
)

// questions are those that have been asked on a platform. They are not a lane's
// own, since an admin's answer comes by another, and a forwarded one has none.
type questions struct {
	*gateway
	mu   sync.Mutex
	open []*question
	// standing has, by its draft, the letter that would withdraw each question that is shown.
	standing map[string]post.Letter
}

type question struct {
	chat.Question
	// chat is the conversation's id.
	chat    string
	place   platform.Place
	replyTo string
	// asker is whoever's turn it is. If that is nobody on the platform, from names the chat that it was forwarded from.
	asker, from string
	// asked is when its current part was posted. Nothing sent before then answers it.
	asked int64
	// shown is when it left the outbox, or 0.
	shown   int64
	replies []chat.Reply
	// settled keeps it from being asked again by a lane whose state is a moment old.
	settled bool
}

var errNoQuestion = errors.New("nothing here is waiting for your answer")

// ask does nothing for a question that has been asked.
func (qs *questions) ask(q *question) error {
	qs.mu.Lock()
	defer qs.mu.Unlock()
	if slices.ContainsFunc(qs.open, func(known *question) bool { return known.ID == q.ID }) {
		return nil
	}
	err := qs.put(q)
	if err == nil {
		qs.open = append(qs.open, q)
	}
	return err
}

func (qs *questions) traits(q *question) platform.Traits {
	return qs.link(q.place.Platform).line().Adapter.Traits()
}

func (qs *questions) put(q *question) error {
	letter := q.letter(qs.Mask, qs.traits(q))
	letter.Text, letter.Keep, q.asked = qs.Mask(letter.Text), q.draft(), time.Now().UnixMilli()
	if err := qs.post(letter); err != nil || qs.traits(q).Slow {
		return err
	}
	qs.standing[q.draft()] = q.closing(qs.Mask, withdrawn)
	return qs.record()
}

func (qs *questions) showing(draft string, shown bool) {
	qs.mu.Lock()
	defer qs.mu.Unlock()
	for _, q := range qs.open {
		if q.draft() != draft {
			continue
		}
		if q.shown = 0; shown {
			q.shown = time.Now().UnixMilli()
		}
	}
}

// close replaces the question by its outcome, and so takes its buttons away.
func (qs *questions) close(q *question, outcome string) error {
	if qs.traits(q).Slow {
		return nil
	}
	delete(qs.standing, q.draft())
	return errors.Join(qs.record(), qs.post(q.closing(qs.Mask, outcome)))
}

// keep withdraws a conversation's questions, other than those that are still open.
func (qs *questions) keep(id string, open []chat.Question) (err error) {
	qs.mu.Lock()
	defer qs.mu.Unlock()
	qs.open = slices.DeleteFunc(qs.open, func(q *question) bool {
		gone := q.chat == id && !slices.ContainsFunc(open, func(o chat.Question) bool { return o.ID == q.ID })
		if gone && !q.settled {
			err = errors.Join(err, qs.close(q, withdrawn))
		}
		return gone
	})
	return err
}

// at returns the questions that something sent to a place at a time could answer, oldest first.
// A button names its question, which is shown outside its thread if that could not be opened.
func (qs *questions) at(m platform.Incoming, when int64) []*question {
	p := m.Place
	return slices.DeleteFunc(slices.Clone(qs.open), func(q *question) bool {
		here := q.place.Platform == p.Platform && q.place.Chat == p.Chat && (m.Pressed != "" || q.place.Thread == "" || q.place.Thread == p.Thread)
		return q.settled || !here || when < q.asked
	})
}

// awaits reports whether a message may be an answer, which in a group needs no mention.
func (qs *questions) awaits(m platform.Incoming) bool {
	qs.mu.Lock()
	defer qs.mu.Unlock()
	name, _, _ := command.Split(m.Text)
	return slices.ContainsFunc(qs.at(m, time.Now().UnixMilli()), func(q *question) bool {
		return q.Approval == nil && q.asker == m.From.ID || q.Approval != nil && (name == "approve" || name == "deny")
	})
}

// decide answers an approval: the one with an id, or else the oldest that the sender may.
func (qs *questions) decide(a *arrival, r rights, id string, choice chat.Choice) error {
	qs.mu.Lock()
	defer qs.mu.Unlock()
	refusal := errNoQuestion
	for _, q := range qs.at(a.Incoming, a.time) {
		if q.Approval == nil || id != "" && q.ID != id {
			continue
		}
		if refusal = q.refuses(a, r, choice); refusal != nil {
			continue
		}
		words := map[chat.Choice]string{chat.Once: "Allowed once", chat.ForChat: "Allowed for this chat", chat.Always: "Always allowed", chat.Deny: "Denied"}
		if q.Approval.OnceOnly && choice != chat.Deny {
			choice = chat.Once
		}
		if err := qs.settle(q, chat.Answer{Choice: choice}); err != nil {
			return err
		}
		return qs.close(q, fmt.Sprintf("%s, by %s.", words[choice], cmp.Or(a.From.Name, a.From.ID)))
	}
	return refusal
}

// refuses says why a sender is not entitled to answer an approval so.
func (q *question) refuses(a *arrival, r rights, choice chat.Choice) error {
	verb := "approve"
	if choice == chat.Deny {
		verb = "deny"
	}
	switch {
	case r.named:
	case q.from != "" && (r.tiered || !a.Direct):
		return errors.New("only an admin can answer what was asked on the computer")
	case q.from == "" && q.asker != a.From.ID:
		return errors.New("only the person whose request this is, or an admin, can answer it")
	case !r.allows(verb) || choice == chat.Always && !r.admin():
		return errors.New("only an admin can give that answer")
	}
	// An answer that has waited somewhere was meant for an earlier question. A button names its own.
	switch {
	case a.Pressed != "":
	case q.shown == 0:
		return errors.New("the question that waits now may not have reached you yet; answer again once it has")
	case cmp.Or(a.Sent, a.time) < q.shown:
		return errors.New("by this computer's clock, that was written before the question that waits now; read that one, and answer again")
	}
	return nil
}

func (qs *questions) settle(q *question, answer chat.Answer) error {
	s, err := qs.Sessions.Open(q.chat)
	if err != nil {
		return err
	}
	defer s.Release()
	err = s.Answer(q.ID, answer)
	q.settled = err == nil
	return err
}

// reply answers the part of the agent's question that is open. With an id, it must be that part.
func (qs *questions) reply(a *arrival, id, text string) error {
	qs.mu.Lock()
	defer qs.mu.Unlock()
	for _, q := range qs.at(a.Incoming, a.time) {
		if q.Approval != nil || q.asker != a.From.ID || id != "" && id != q.part() {
			continue
		}
		values := picked(q.Clarify[len(q.replies)], text)
		if err := qs.close(q, strings.Join(values, ", ")); err != nil {
			return err
		}
		replies := append(slices.Clone(q.replies), chat.Reply{Values: values})
		if len(replies) == len(q.Clarify) {
			return qs.settle(q, chat.Answer{Replies: replies})
		}
		q.replies = replies
		return qs.put(q)
	}
	return errNoQuestion
}

// press takes the Data of a button.
func (qs *questions) press(a *arrival, r rights) error {
	id, value, _ := strings.Cut(a.Pressed, " ")
	if _, err := strconv.Atoi(value); err == nil {
		return qs.reply(a, id, value)
	}
	if choice := chat.Choice(value); id != "" && slices.Contains([]chat.Choice{chat.Once, chat.ForChat, chat.Always, chat.Deny}, choice) {
		return qs.decide(a, r, id, choice)
	}
	return errNoQuestion
}
