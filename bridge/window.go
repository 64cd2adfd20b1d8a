package bridge

import (
	"context"

	"hermes/backend/desk"
)

// Window keeps what the front end remembers from one launch to the next.
type Window struct{ service }

// Preferences returns all that was remembered, as JSON by key.
func (w *Window) Preferences() (map[string]string, error) { return w.engine.Store.Preferences() }

// Prefer remembers a value, or forgets it if it is empty.
func (w *Window) Prefer(key, value string) error { return w.engine.Store.Prefer(key, value) }

// DeskStream names the types of the stream on which the agent asks things of the window.
type DeskStream struct {
	In  desk.Reply   `json:"in"`
	Out desk.Request `json:"out"`
}

func (s service) attendDesk(ctx context.Context, chat string, p pipe[desk.Reply, desk.Request]) error {
	s.engine.Desk.Attend(ctx, chat, p.send, p.in)
	return nil
}
