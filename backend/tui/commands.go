package tui

import (
	"context"
	"errors"
	"math"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"hermes/backend/command"
	"hermes/backend/config"
)

// AddCommands adds the slash commands that only a terminal has.
func AddCommands(r *command.Registry) { r.Add(command.Screen, commands()...) }

func commands() []command.Command {
	statusBar := command.Switch("statusbar", "Show or hide the status bar", "display.statusbar", func(c *config.Config) bool { return c.Display.StatusBar })
	statusBar.Aliases = []string{"sb"}
	return []command.Command{
		{Name: "quit", Aliases: []string{"exit"}, Args: "[--delete]", Summary: "Leave, and with --delete remove this chat for good", Run: quit},
		{Name: "history", Summary: "Print this whole chat", Run: acts(func(m *model) tea.Cmd { m.replay(math.MaxInt); return nil })},
		{Name: "prompt", Aliases: []string{"compose"}, Summary: "Write a message in your editor", Run: acts((*model).edit)},
		{Name: "paste", Summary: "Attach the clipboard's image to your next message", Run: acts((*model).pasteImage)},
		{Name: "redraw", Summary: "Draw the screen again", Run: acts((*model).redraw)},
		{Name: "keys", Summary: "List the keys", Run: keys},
		verbose(),
		command.Switch("focus", "Show only your messages and the final replies", "display.focus_view", func(c *config.Config) bool { return c.Display.Focus }),
		command.Choice("skin", "Show or set the colours", "display.skin"),
		command.Choice("indicator", "Show or set what moves while Hermes works", "display.tui_status_indicator"),
		statusBar,
		command.Switch("battery", "Put the battery's charge in the status bar", "display.battery", func(c *config.Config) bool { return c.Display.Battery }),
		command.Switch("timestamps", "Show the time of each message", "display.timestamps", func(c *config.Config) bool { return c.Display.Timestamps }),
		command.Switch("footer", "Show the model, context and folder under each final reply", "display.runtime_footer.enabled",
			func(c *config.Config) bool { return c.Display.Footer.Enabled }),
	}
}

// acts makes a command of an act.
func acts(do act) func(context.Context, command.Call) (command.Result, error) {
	return func(_ context.Context, c command.Call) (command.Result, error) {
		if c.Args != "" {
			return command.Result{}, errors.New("that command takes no arguments")
		}
		return command.Result{Data: do}, nil
	}
}

func quit(_ context.Context, c command.Call) (command.Result, error) {
	switch args, _ := command.Confirmed(c.Args); args {
	case "":
		return command.Result{Data: act((*model).quit)}, nil
	case "--delete":
		return command.Result{Data: act(func(m *model) tea.Cmd {
			if err := m.Sessions.Delete(c.Session.ID()); err != nil {
				m.complain(err)
				return nil
			}
			m.unwatch()
			return m.quit()
		})}, nil
	}
	return command.Result{}, errors.New("usage: /quit [--delete]")
}

func keys(_ context.Context, c command.Call) (result command.Result, _ error) {
	for _, b := range append(bindings(),
		binding{key: "up, down", does: "Go through what you have sent"},
		binding{key: "ctrl+d", does: "Leave, if the field is empty"},
		binding{key: c.Settings.LastGood().Voice.RecordKey, does: "Start or finish dictating, in the build that has sound"},
		binding{key: "@name", does: "Attach a file or a folder"},
		binding{key: "!command", does: "Run it yourself; the model is not told"},
	) {
		result.Rows = append(result.Rows, command.Row{Label: b.key, Value: b.does})
	}
	return result, nil
}

// verbose goes on to the next level if none is named, and takes over from /focus and --verbose.
func verbose() command.Command {
	const key = "display.tool_progress"
	c := command.Choice("verbose", "Show less or more of the tool calls", key)
	choose := c.Run
	c.Run = func(ctx context.Context, c command.Call) (command.Result, error) {
		cfg, levels := c.Settings.LastGood(), config.ValuesOf(key)
		if c.Args == "" {
			c.Args = levels[(slices.Index(levels, cfg.Display.ToolProgress)+1)%len(levels)]
		}
		result, err := choose(ctx, c)
		if err != nil || strings.EqualFold(c.Args, "status") {
			return result, err
		}
		if cfg.Display.Focus {
			err = config.Set(cfg.Home, config.Setting{Key: "display.focus_view", Value: false})
		}
		result.Data = act(func(m *model) tea.Cmd { m.options.Verbose = false; return nil })
		return result, err
	}
	return c
}
