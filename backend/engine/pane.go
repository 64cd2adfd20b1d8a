package engine

import (
	"context"

	"hermes/backend/command"
	"hermes/backend/preview"
)

func (e *Engine) previewCommand() command.Command {
	return command.Command{
		Name: "preview", Args: "<address or file>", Summary: "Open a page or a file beside the chat",
		Run: func(ctx context.Context, c command.Call) (command.Result, error) {
			return command.Result{}, preview.Open(ctx, e.Browsers.Own(c.Session.ID()), nil, c.Session.State().Chat.Dir, c.Args)
		},
	}
}
