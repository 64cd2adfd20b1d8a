package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"hermes/backend/command"
	"hermes/backend/config"
	"hermes/backend/tool"
)

var errWithheld = errors.New("/tools turned it off in this chat")

func (e *Engine) withheldIn(id string) []string {
	stored, _ := e.withheld.Load(id)
	names, _ := stored.([]string)
	return names
}

// unavailable adds the conversation's own choices to the engine's.
func (w *worker) unavailable(cfg *config.Config, t tool.Tool) error {
	if slices.Contains(w.withheldIn(w.session.ID()), t.Name) {
		return errWithheld
	}
	if errand := w.errand(); errand != nil && errand.Allows != nil && !errand.Allows(t) {
		return errNotForErrand
	}
	return w.unavailableWith(w.opts(), cfg, t)
}

func (e *Engine) toolCommands() []command.Command {
	return []command.Command{{
		Name: "tools", Args: "[list|disable|enable] [name…]", Summary: "List the tools, or turn some off or on in this chat",
		Run: func(_ context.Context, c command.Call) (command.Result, error) {
			w := &worker{Engine: e, session: c.Session}
			switch words := strings.Fields(strings.ReplaceAll(strings.ToLower(c.Args), ",", " ")); {
			case len(words) == 0 || len(words) == 1 && words[0] == "list":
				return command.Result{Rows: w.toolRows()}, nil
			case len(words) > 1 && (words[0] == "disable" || words[0] == "enable"):
				return w.switchTools(words[1:], words[0] == "enable")
			}
			return command.Result{}, errors.New("usage: /tools [list|disable|enable] [name…]")
		},
	}, {
		Name: "toolsets", Summary: "List the toolsets, and the tools that each offers in this chat",
		Run: func(_ context.Context, c command.Call) (command.Result, error) {
			return command.Result{Rows: (&worker{Engine: e, session: c.Session}).toolsetRows()}, nil
		},
	}}
}

// surfaceTools leaves out those that this surface can never have.
func (w *worker) surfaceTools() []tool.Tool {
	return slices.DeleteFunc(w.Catalog(), func(t tool.Tool) bool { return needsWindow(t) && !w.opts().Surface.Pane })
}

func (w *worker) toolRows() (rows []command.Row) {
	var above string
	for _, t := range w.surfaceTools() {
		row := command.Row{Label: t.Name, Value: t.Toolset}
		err := w.unavailable(w.Settings.LastGood(), t)
		if err != nil {
			row.Value += "; off: " + err.Error()
		}
		if err != nil && row.Value == above {
			row.Value = t.Toolset + "; off, as above"
		} else {
			above = row.Value
		}
		rows = append(rows, row)
	}
	return rows
}

func (w *worker) toolsetRows() (rows []command.Row) {
	const none = "off"
	for _, t := range w.surfaceTools() {
		i := slices.IndexFunc(rows, func(r command.Row) bool { return r.Label == t.Toolset })
		if i < 0 {
			i, rows = len(rows), append(rows, command.Row{Label: t.Toolset, Value: none})
		}
		if w.unavailable(w.Settings.LastGood(), t) == nil {
			rows[i].Value = strings.TrimPrefix(rows[i].Value+", "+t.Name, none+", ")
		}
	}
	return rows
}

func (w *worker) switchTools(names []string, on bool) (command.Result, error) {
	var changed []string
	for _, name := range names {
		tools := slices.DeleteFunc(w.surfaceTools(), func(t tool.Tool) bool { return !selects(name, t) })
		if len(tools) == 0 {
			return command.Result{}, fmt.Errorf("there is no tool or toolset named %s; /tools lists them", name)
		}
		var reason error
		before := len(changed)
		for _, t := range tools {
			if reason = w.unavailableWith(w.opts(), w.Settings.LastGood(), t); reason == nil || !on {
				changed = append(changed, t.Name)
			}
		}
		if len(changed) == before {
			return command.Result{}, fmt.Errorf("%s stays off: %w", name, reason)
		}
	}
	withheld := slices.DeleteFunc(slices.Clone(w.withheldIn(w.session.ID())), func(name string) bool { return slices.Contains(changed, name) })
	state := "On"
	if !on {
		withheld, state = append(withheld, changed...), "Off"
	}
	w.withheld.Store(w.session.ID(), withheld)
	return command.Result{Text: fmt.Sprintf("%s in this chat from the next turn: %s.", state, strings.Join(changed, ", "))}, nil
}
