package engine

import (
	"context"

	"hermes/backend/tool"
	"hermes/backend/tools/browsing"
	"hermes/backend/tools/guide"
	"hermes/backend/tour"
)

func (w *worker) tourTools() []tool.Tool {
	return guide.Window{
		Toolset: browsing.PaneToolset,
		Ask: func(ctx context.Context, name string, args, result any) error {
			return w.Desk.Ask(ctx, w.session.ID(), name, args, result)
		},
		Mask: func(text string) string {
			return w.driver.Mask(w.Browsers.Own(w.session.ID()), w.secrets.Mask(text))
		},
	}.Tools()
}

// TourPage performs a command of a tour in the page of a chat's preview.
func (e *Engine) TourPage(ctx context.Context, chat string, c tour.Command) (tour.Outcome, error) {
	return tour.InPage(ctx, e.Browsers.Own(chat), e.options.Assets, c)
}
