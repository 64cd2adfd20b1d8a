package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"hermes/backend/chat"
	"hermes/backend/command"
	"hermes/backend/config"
	"hermes/backend/memory"
	"hermes/backend/prompt"
	"hermes/backend/tool"
	"hermes/backend/tools/remember"
)

// Memory returns the profile's, as the settings now have it.
func (e *Engine) Memory() memory.Memory {
	return memory.Memory{Config: e.Settings.LastGood(), Store: e.Store, Mask: e.secrets.Mask}
}

// EditMemory makes a change of the user's own.
func (e *Engine) EditMemory(ctx context.Context, target string, edit chat.Edit) error {
	defer e.Sessions.Announce()
	return e.Memory().Edit(ctx, target, edit)
}

// SettleLesson approves, rejects or undoes a change, or brings it back.
func (e *Engine) SettleLesson(ctx context.Context, id int64, to chat.LessonState) error {
	defer e.Sessions.Announce()
	return e.Memory().Settle(ctx, id, to)
}

func (w *worker) memoryTool() tool.Tool {
	return remember.Tool(remember.Options{Memory: w.Memory, Chat: func() string { return w.session.ID() }, Changed: func() { w.Sessions.Announce() }})
}

// memories are for a system prompt.
func (e *Engine) memories() (all []prompt.Memory) {
	for _, p := range e.Memory().Pages() {
		if p.Enabled && len(p.Entries) > 0 {
			all = append(all, prompt.Memory{Target: p.Target, Entries: p.Entries, Used: p.Used, Limit: p.Limit})
		}
	}
	return all
}

func (e *Engine) memoryWarnings() (warnings []string) {
	for _, p := range e.Memory().Pages() {
		if p.Enabled && p.Problem != "" {
			warnings = append(warnings, "a memory is left out: "+p.Problem)
		}
	}
	return warnings
}

func (e *Engine) memoryCommands() []command.Command {
	return []command.Command{{
		Name: "memory", Args: "[pending | approve N|all | reject N|all | approval on|off]",
		Summary: "Show what Hermes remembers, or review what it wants to", Run: e.memoryCommand,
	}, {
		Name: "journey", Aliases: []string{"learning"}, Args: "[list | undo N | redo N]",
		Summary: "List the changes to what Hermes has learnt, or take one back", Run: e.journeyCommand,
	}}
}

func (e *Engine) memoryCommand(ctx context.Context, c command.Call) (result command.Result, err error) {
	verb, rest, _ := strings.Cut(strings.Join(strings.Fields(strings.ToLower(c.Args)), " "), " ")
	lessons, err := e.Store.Lessons(-1)
	if err != nil {
		return result, err
	}
	proposed := slices.DeleteFunc(lessons, func(l chat.Lesson) bool { return l.State != chat.Proposed })
	to, settles := map[string]chat.LessonState{"approve": chat.Learnt, "reject": chat.Rejected}[verb]
	switch {
	case verb == "":
		for _, p := range e.Memory().Pages() {
			label := fmt.Sprintf("%s (%d of %d)", p.Target, p.Used, p.Limit)
			result.Rows = append(result.Rows, command.Row{Label: label, Value: p.Problem + strings.Join(p.Entries, "\n\n")})
		}
		if len(proposed) > 0 {
			result.Text = fmt.Sprintf("/memory pending has %s for your approval.", english.Plural(len(proposed), "change", ""))
		}
		return result, nil
	case verb == "pending":
		return listLessons(proposed, "Nothing waits for your approval."), nil
	case verb == "approval" && (rest == "on" || rest == "off"):
		result.Text = "memory.write_approval is now " + rest + "."
		return result, config.Set(e.Home, config.Setting{Key: "memory.write_approval", Value: rest == "on"})
	case settles && rest == "all":
		for _, l := range slices.Backward(proposed) {
			if failed := e.SettleLesson(ctx, l.ID, to); failed != nil {
				err = errors.Join(err, fmt.Errorf("change %d still waits: %w", l.ID, failed))
			}
		}
		return command.Result{Text: fmt.Sprintf("%s %s.", english.Plural(len(proposed), "change", ""), to)}, err
	case settles && rest != "":
		return e.settle(ctx, rest, to)
	}
	return result, errors.New("usage: /memory [pending | approve N|all | reject N|all | approval on|off]")
}

func (e *Engine) journeyCommand(ctx context.Context, c command.Call) (command.Result, error) {
	verb, rest, _ := strings.Cut(strings.Join(strings.Fields(strings.ToLower(c.Args)), " "), " ")
	if to, ok := map[string]chat.LessonState{"undo": chat.Undone, "delete": chat.Undone, "redo": chat.Learnt}[verb]; ok && rest != "" {
		return e.settle(ctx, rest, to)
	} else if verb != "" && verb != "list" {
		return command.Result{}, errors.New("usage: /journey [list | undo N | redo N]")
	}
	lessons, err := e.Store.Lessons(20)
	return listLessons(lessons, "Hermes has learnt nothing yet."), err
}

func (e *Engine) settle(ctx context.Context, number string, to chat.LessonState) (command.Result, error) {
	id, err := strconv.ParseInt(number, 10, 64)
	if err != nil {
		return command.Result{}, fmt.Errorf("%q is not the number of a change; /journey lists them", number)
	}
	return command.Result{Text: fmt.Sprintf("Change %d is %s. That holds from the next chat.", id, to)}, e.SettleLesson(ctx, id, to)
}

func listLessons(lessons []chat.Lesson, none string) (result command.Result) {
	for _, l := range lessons {
		about := fmt.Sprintf("%s, %s, %s\n", l.Target, l.State, humanize.Time(time.UnixMilli(l.Time)))
		result.Rows = append(result.Rows, command.Row{Label: fmt.Sprint(l.ID), Value: about + remember.Describe(l.Edits)})
	}
	if len(lessons) == 0 {
		result.Text = none
	}
	return result
}
