package engine

import (
	"context"
	"strconv"
	"time"

	"hermes/backend/command"
	"hermes/backend/insight"
)

// insights answers /insights with the window's page, or else with tables.
func (e *Engine) insights(ctx context.Context, days int) (command.Result, error) {
	if e.options.Surface.Pane {
		return command.Result{Page: "/insights/" + strconv.Itoa(days)}, nil
	}
	report, err := insight.Gather(ctx, e.Store, time.Now(), days, "")
	if err != nil {
		return command.Result{}, err
	}
	return command.Result{Text: report.String()}, nil
}
