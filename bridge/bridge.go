// Package bridge serves the front end: its calls, and a socket for its
// events. It holds no product logic.
//
// Every exported method of a service is callable: through Wails's bindings in
// the window, and through the socket in a browser.
package bridge

import (
	"context"

	"hermes/backend/engine"
	"hermes/backend/session"
)

// Services returns the services to bind. Their calls are cancelled when ctx ends.
func Services(ctx context.Context, e *engine.Engine) []any {
	s := service{ctx, e}
	return []any{&Agent{s}, &Sessions{s}, &Settings{s}, &Preview{s}, &Window{s}, &Projects{s}, &Artifacts{s}, &Board{s}, &Terminal{s}, &Files{s}, &Review{s}, &Tours{s}, &Voice{s}, &Memory{s}, &Skills{s}, &MCP{s}, &Automations{s}, &Messaging{s}}
}

type service struct {
	ctx    context.Context
	engine *engine.Engine
}

// with runs do on a conversation.
func (s service) with(id string, do func(*session.Session) error) error {
	live, err := s.engine.Sessions.Open(id)
	if err != nil {
		return err
	}
	defer live.Release()
	return do(live)
}
