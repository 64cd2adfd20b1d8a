package engine

import (
	"context"

	"hermes/backend/agent"
	"hermes/backend/chat"
	"hermes/backend/demo"
	"hermes/backend/session"
)

// StartDemo starts the demonstration in a chat of its own, and returns the chat's id.
func (e *Engine) StartDemo() (string, error) {
	dir := e.Home.Path("cache", "demo")
	if err := demo.Install(dir); err != nil {
		return "", err
	}
	s := e.Sessions.New(chat.Conversation{Source: demo.Source, Title: demo.Title, Dir: dir})
	defer s.Release()
	return s.ID(), s.Send(chat.Input{Text: demo.Prompt}, session.Queue)
}

// demoWorker answers a chat's first message with the script, and any later one as usual.
type demoWorker struct{ *worker }

func (w demoWorker) Turn(ctx context.Context) error {
	if len(w.session.State().Messages) > 1 {
		return w.worker.Turn(ctx)
	}
	defer w.Browsers.holdForTurn(w.session.ID())()
	latest := func() chat.Message {
		messages := w.session.State().Messages
		return messages[len(messages)-1]
	}
	tools := w.runner(w.Settings.LastGood())
	tools.Remark = nil // a script reads no context files
	return agent.Turn{Conversation: w.session, Model: demo.Model(latest), Tools: tools}.Run(ctx)
}
