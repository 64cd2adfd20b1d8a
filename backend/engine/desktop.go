package engine

import (
	"context"

	"hermes/backend/below"
	"hermes/backend/chat"
	"hermes/backend/tool"
	"hermes/backend/tools/desktop"
)

func (w *worker) desktopTools() []tool.Tool {
	return []tool.Tool{
		desktop.WindowBelow(func(ctx context.Context) (report below.Report, err error) {
			err = w.Desk.Ask(ctx, w.session.ID(), "windowBelow", nil, &report)
			return report, err
		}),
		desktop.React(
			func() []chat.Message { return w.session.State().Messages },
			func() bool { return w.Settings.LastGood().Display.MessageReactions },
		),
	}
}
