package command

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"hermes/backend/session"
)

const quickTime = 30 * time.Second

// quick follows the user's aliases, and returns their shell command if that is where they lead.
// Each is followed once, so that one may stand for the built-in command of its own name.
func (r *Registry) quick(text string) (c Command, rest string, err error) {
	unused := maps.Clone(r.env.Settings.LastGood().QuickCommands)
	for {
		name, args, ok := Split(text)
		name = strings.ToLower(name)
		q, found := unused[name]
		delete(unused, name)
		switch kind := strings.ToLower(q.Type); {
		case !ok || !found:
			return c, text, nil
		case kind == "exec" && q.Command != "":
			return shellCommand(name, q.Command), args, nil
		case kind == "alias" && q.Target != "":
			text = strings.TrimSpace("/" + strings.TrimPrefix(strings.TrimSpace(q.Target), "/") + " " + args)
		default:
			return c, "", fmt.Errorf("quick_commands.%s needs type: exec with a command, or type: alias with a target", name)
		}
	}
}

// shellCommand takes no arguments, which would have to be read as shell text.
func shellCommand(name, text string) Command {
	return Command{Name: name, Run: func(ctx context.Context, c Call) (Result, error) {
		if c.Args != "" {
			return Result{}, c.usageError()
		}
		ctx, cancel := context.WithTimeoutCause(ctx, quickTime, fmt.Errorf("a quick command may take %v", quickTime))
		defer cancel()
		output, err := c.Shell(ctx, c.Session.State().Chat.Dir, text, nil)
		if err != nil {
			return Result{}, fmt.Errorf("/%s failed: %w\n%s", name, err, output)
		}
		return Result{Text: cmp.Or(output, "It printed nothing.")}, nil
	}}
}

func (r *Registry) quickCommands() (commands []Command) {
	quick := r.env.Settings.LastGood().QuickCommands
	for _, name := range slices.Sorted(maps.Keys(quick)) {
		commands = append(commands, Command{Name: name, Summary: session.OneLine(cmp.Or(quick[name].Command, quick[name].Target), 140)})
	}
	return commands
}
