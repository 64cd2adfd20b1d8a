package bridge

import (
	"hermes/backend/chat"
	"hermes/backend/command"
	"hermes/backend/engine"
	"hermes/backend/session"
)

// Agent drives a conversation. What comes of it arrives as events on the socket.
type Agent struct{ service }

// Submit handles what the user typed: a slash command or a message.
func (a *Agent) Submit(id string, in chat.Input) (result command.Result, err error) {
	err = a.with(id, func(s *session.Session) (err error) {
		result, err = a.engine.Commands.Submit(a.ctx, s, in)
		return err
	})
	return result, err
}

// Commands lists the slash commands.
func (a *Agent) Commands() []command.Command { return a.engine.Commands.Commands() }

// SkillCommands lists those that skills and bundles add in a folder.
func (a *Agent) SkillCommands(dir string) []command.Command {
	return a.engine.Commands.SkillCommands(dir)
}

// Stop interrupts the turn.
func (a *Agent) Stop(id string) error { return a.with(id, (*session.Session).Stop) }

// Continue carries on after a failure, without running any tool again.
func (a *Agent) Continue(id string) error { return a.with(id, (*session.Session).Continue) }

// Resend replaces a prompt's text, drops all that followed it, and sends it again.
func (a *Agent) Resend(id string, message int64, text string) error {
	return a.with(id, func(s *session.Session) error { return s.Resend(message, text) })
}

// Answer settles an approval or a question.
func (a *Agent) Answer(id, question string, answer chat.Answer) error {
	return a.with(id, func(s *session.Session) error { return s.Answer(question, answer) })
}

// Unqueue drops a queued message.
func (a *Agent) Unqueue(id, queued string) error {
	return a.with(id, func(s *session.Session) error { return s.Unqueue(queued) })
}

// Reword replaces the text of a queued message.
func (a *Agent) Reword(id, queued, text string) error {
	return a.with(id, func(s *session.Session) error { return s.Reword(queued, text) })
}

// Promote sends a queued message at once.
func (a *Agent) Promote(id, queued string) error {
	return a.with(id, func(s *session.Session) error { return s.Promote(queued) })
}

// Attach saves a pasted or dropped file where the agent can read it, and returns its path.
func (a *Agent) Attach(file File) (string, error) { return a.engine.Attach(file.Name, file.Data) }

// ReadImage loads a picture that was dropped on the window, which is given only its path.
func (a *Agent) ReadImage(path string) (chat.Image, error) { return engine.ReadImage(path) }

// File is a file from the front end.
type File struct {
	Name string `json:"name"`
	Data []byte `json:"data" ts_type:"string"`
}
