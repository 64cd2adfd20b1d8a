package gateway

import (
	"hermes/backend/chat"
	"hermes/backend/post"
)

// maxStarts keeps a turn that brings the gateway down from doing so for ever.
const maxStarts = 3

// openIfCutOff lets the chat hear of the agents that an earlier run left, which the conversation tells whoever opens it.
func (l *lane) openIfCutOff() error {
	cutOff, err := l.HasCutOffAgents(l.route.Conversation, l.kind.Name)
	if cutOff {
		err = l.open()
		l.commanded = true
	}
	return err
}

// resumeTurn goes on with the turn that an earlier run left, and runs none of its tools again.
func (l *lane) resumeTurn() error {
	if l.session == nil {
		return l.open() // and what it holds is delivered first
	}
	r, letters := l.route, []post.Letter{{Place: l.place(), Draft: l.workDraft()}}
	if r.Busy++; r.Busy > maxStarts {
		r.Busy = 0
		letters = append(letters, l.letter("The gateway stopped several times while I worked on that, so I have left it. /retry starts it again."))
	}
	if err := l.save(r, letters...); err != nil {
		return err
	}
	if l.resuming, l.drafted = false, true; r.Busy > 0 && l.owns(l.session.State().Messages) {
		l.carryOn()
	}
	return nil
}

// carryOn tells the model why a call was cut short, or it would take that for the user's wish and give up.
func (l *lane) carryOn() {
	messages := l.session.State().Messages
	if n := len(messages); n > 0 && messages[n-1].Role == chat.Tool && messages[n-1].Kind == chat.Interrupted {
		l.session.Notify("Hermes was restarted in this turn; the user did not stop it. Go on with the task. A call that was still waiting for approval or an answer has not run, so make it again.")
		return
	}
	_ = l.session.Continue() // it refuses if the turn had ended
}
