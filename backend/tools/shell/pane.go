package shell

import (
	"context"
	"errors"
	"fmt"

	"hermes/backend/chat"
	"hermes/backend/terminal"
	"hermes/backend/tool"
)

// maxPaneLines is the most lines that read_terminal returns.
const maxPaneLines = 1000

// Pane is the terminal pane, as one conversation's tools reach it.
type Pane struct {
	Toolset string
	Shell   *terminal.Shell
	// Ask puts a request to the window, which alone knows what the screen holds.
	Ask      func(ctx context.Context, name string, args, result any) error
	CloseTab func(id string) error
}

// Tools returns read_terminal and close_terminal.
func (p Pane) Tools() []tool.Tool {
	return []tool.Tool{
		tool.New(tool.Spec[readPaneArgs]{
			Name: "read_terminal", Toolset: p.Toolset, ReadOnly: true,
			Description: "Read the selected tab of the terminal pane, where the user runs their own commands. " +
				"By default you get the screen as they see it.",
			Run: p.read,
		}),
		tool.New(tool.Spec[closePaneArgs]{
			Name: "close_terminal", Toolset: p.Toolset,
			Description: "Remove the tab that shows one of your background processes in the terminal pane. " +
				"The process keeps running; the process tool can kill it.",
			Run: p.close,
		}),
	}
}

type readPaneArgs struct {
	StartLine *int `json:"start_line,omitempty" jsonschema:"First line; 0 is the oldest in the scrollback"`
	Count     int  `json:"count,omitempty" jsonschema:"How many lines, at most 1000"`
}

type screen struct {
	Tab          string `json:"tab"`
	TotalLines   int    `json:"total_lines"`
	Start        int    `json:"start"`
	End          int    `json:"end"`
	ViewportRows int    `json:"viewport_rows"`
	CursorRow    int    `json:"cursor_row"`
	Text         string `json:"text"`
	ExitCode     *int   `json:"exit_code,omitempty"`
}

func (p Pane) read(ctx context.Context, _ tool.Call, a readPaneArgs) (tool.Result, error) {
	if a.Count < 0 || a.StartLine != nil && *a.StartLine < 0 {
		return tool.Result{}, errors.New("start_line and count cannot be negative")
	}
	a.Count = min(a.Count, maxPaneLines)
	var s screen
	if err := p.Ask(ctx, "read_terminal", a, &s); err != nil {
		return tool.Result{}, err
	}
	summary := fmt.Sprintf("%d of %d lines", s.End-s.Start, s.TotalLines)
	return tool.Result{Value: s, Details: chat.Details{Subject: s.Tab, Summary: summary, Output: s.Text}}, nil
}

type closePaneArgs struct {
	ProcessID string `json:"process_id" jsonschema:"The session_id that terminal returned"`
}

func (p Pane) close(_ context.Context, _ tool.Call, a closePaneArgs) (tool.Result, error) {
	process, err := p.Shell.Find(a.ProcessID)
	if err != nil {
		return tool.Result{}, err
	}
	if err := p.CloseTab(process.ID); err != nil {
		return tool.Result{}, err
	}
	status := process.Status()
	return tool.Result{
		Value:   map[string]any{"success": true, "closed": process.ID, "process_status": status},
		Details: chat.Details{Subject: process.Command, Summary: string(status)},
	}, nil
}
