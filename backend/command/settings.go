package command

import (
	"context"
	"slices"
	"strings"

	"hermes/backend/config"
)

func yolo() Command {
	return Command{
		Name: "yolo", Args: "[on|off]", Summary: "Turn approvals off or on for this chat",
		Run: func(_ context.Context, c Call) (Result, error) {
			on := !c.Session.State().Activity.Yolo
			switch arg := strings.ToLower(c.Args); arg {
			case "on", "off":
				on = arg == "on"
			case "":
			default:
				return Result{}, c.usageError()
			}
			if err := c.Session.SetYolo(on); err != nil || !on {
				return say("YOLO is off, so approvals.mode decides: it is %s.", c.Settings.LastGood().Approvals.Mode), err
			}
			return say("YOLO is on: dangerous commands in this chat run without asking. The blocklist and your own rules still hold."), nil
		},
	}
}

func approvals() Command {
	return choice("approvals", "Show or set how dangerous commands are approved", "approvals.mode", config.ApprovalModes,
		func(c *config.Config) string { return c.Approvals.Mode })
}

func busy() Command {
	return choice("busy", "Show or set what Enter does while Hermes works", "display.busy_input_mode", config.BusyModes,
		func(c *config.Config) string { return c.Display.BusyInputMode })
}

// choice is a command that shows or saves one enumerated setting.
func choice(name, summary, key string, values []string, current func(*config.Config) string) Command {
	return Command{
		Name: name, Args: "[" + strings.Join(values, "|") + "]", Summary: summary,
		Run: func(_ context.Context, c Call) (Result, error) {
			value := strings.ToLower(c.Args)
			if value == "" || value == "status" {
				return say("%s is %s.", key, current(c.Settings.LastGood())), nil
			}
			if !slices.Contains(values, value) {
				return Result{}, c.usageError()
			}
			return say("%s is now %s.", key, value), c.save(key, value)
		},
	}
}
