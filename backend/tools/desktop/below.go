package desktop

import (
	"context"
	"strings"

	"hermes/backend/below"
	"hermes/backend/chat"
	"hermes/backend/tool"
	"hermes/backend/tools/browsing"
)

// WindowBelow returns read_window_below. The window does the looking, because the engine may be on another machine.
func WindowBelow(look func(context.Context) (below.Report, error)) tool.Tool {
	return tool.New(tool.Spec[struct{}]{
		Name: "read_window_below", Toolset: browsing.PaneToolset, ReadOnly: true,
		Description: "Name the application window that lies right behind Hermes's, with its title and bounds but not its contents. " +
			"Use it when the user speaks of what they were just looking at.",
		Run: func(ctx context.Context, _ tool.Call, _ struct{}) (tool.Result, error) {
			report, err := look(ctx)
			if err != nil {
				return tool.Result{}, err
			}
			details := chat.Details{Error: report.Error, Output: report.Note}
			if w := report.Window; w != nil {
				details.Summary, details.Output = w.App, strings.TrimSpace(w.Title+"\n"+report.Note)
			}
			return tool.Result{Value: report, Details: details, Failed: report.Error != ""}, nil
		},
	})
}
