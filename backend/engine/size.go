package engine

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/dustin/go-humanize"

	"hermes/backend/command"
	"hermes/backend/mcp"
	"hermes/backend/prompt"
	"hermes/backend/provider"
)

// Size is what a part of a request takes, in bytes.
type Size struct {
	Name  string `json:"name"`
	Bytes int    `json:"bytes"`
}

// PromptSizes is what every request of a new chat starts with.
type PromptSizes struct {
	Bytes int `json:"bytes"`
	// Tokens is an estimate.
	Tokens int `json:"tokens"`
	// System is in the prompt's order, and Tools has the largest first.
	System []Size `json:"system"`
	Tools  []Size `json:"tools"`
}

// PromptSize measures the first request of a chat in a folder, without its message. It sends and stores nothing.
func (e *Engine) PromptSize(ctx context.Context, dir string) (command.Result, error) {
	s := e.NewChat(dir)
	defer s.Release()
	mcp.Prepare(ctx, (&worker{Engine: e, session: s}).mcpBox(e.Settings.LastGood()).Servers())
	m, err := e.preview(s)
	if err != nil {
		return command.Result{}, err
	}
	sizes := PromptSizes{Tokens: provider.Estimate(provider.Request{System: m.prefix.System, Tools: m.prefix.Tools}), Tools: []Size{}}
	for _, p := range prompt.Parts(m.prefix.System) {
		sizes.System = append(sizes.System, Size{p.Name, len(p.Text)})
	}
	for _, t := range m.prefix.Tools {
		data, err := json.Marshal(t)
		if err != nil {
			return command.Result{}, err
		}
		sizes.Tools = append(sizes.Tools, Size{t.Name, len(data)})
	}
	slices.SortStableFunc(sizes.Tools, func(a, b Size) int { return b.Bytes - a.Bytes })
	sizes.Bytes = total(sizes.System) + total(sizes.Tools)
	return command.Result{
		Data: sizes, Rows: slices.Concat(sizeRows("System prompt", sizes.System), sizeRows("Tools", sizes.Tools)),
		Text: fmt.Sprintf("%s bytes in all, about %s tokens.", humanize.Comma(int64(sizes.Bytes)), humanize.Comma(int64(sizes.Tokens))),
	}, nil
}

func total(parts []Size) (bytes int) {
	for _, p := range parts {
		bytes += p.Bytes
	}
	return bytes
}

func sizeRows(heading string, parts []Size) []command.Row {
	row := func(label string, bytes int) command.Row {
		return command.Row{Label: label, Value: fmt.Sprintf("%7s", humanize.Comma(int64(bytes)))}
	}
	rows := []command.Row{row(heading, total(parts))}
	for _, p := range parts {
		rows = append(rows, row("  "+p.Name, p.Bytes))
	}
	return rows
}
