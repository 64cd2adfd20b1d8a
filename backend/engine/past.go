package engine

import (
	"context"

	"hermes/backend/chat"
	"hermes/backend/recall"
	"hermes/backend/tool"
	"hermes/backend/tools/past"
)

// Search looks through what was said in every conversation.
func (e *Engine) Search(ctx context.Context, s recall.Search) ([]recall.Hit, error) {
	return recall.Find(ctx, e.Store, s, e.Form().Mask)
}

// DeleteChat stops a conversation and removes it for good, with all that was kept for it.
func (e *Engine) DeleteChat(id string) error {
	if err := e.Sessions.Delete(id); err != nil {
		return err
	}
	e.Browsers.Forget(id)
	e.Checkpoints.Forget(id)
	return nil
}

func (w *worker) pastTool() tool.Tool {
	return past.Tool(past.Options{
		Store: w.Store, Profile: w.Home.Profile, Mask: w.secrets.Mask,
		State: func() chat.State { return w.session.State() },
	})
}
