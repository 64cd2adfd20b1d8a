package command

import (
	"context"
	"errors"
	"slices"
	"strings"

	"hermes/backend/config"
	"hermes/backend/provider"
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
	return Choice("approvals", "Show or set how dangerous commands are approved", "approvals.mode")
}

func busy() Command {
	return Choice("busy", "Show or set what Enter does while Hermes works", "display.busy_input_mode")
}

// Choice is a command that shows or saves one enumerated setting.
func Choice(name, summary, key string) Command {
	values := config.ValuesOf(key)
	return Command{
		Name: name, Args: "[" + strings.Join(values, "|") + "]", Summary: summary,
		Run: func(_ context.Context, c Call) (Result, error) {
			value := strings.ToLower(c.Args)
			if value == "" || value == "status" {
				current, _ := c.Settings.LastGood().Get(key)
				return say("%s is %v.", key, current), nil
			}
			if !slices.Contains(values, value) {
				return Result{}, c.usageError()
			}
			return say("%s is now %s.", key, value), c.save(key, value)
		},
	}
}

// Switch is a command that shows, flips or saves a setting that is on or off.
func Switch(name, summary, key string, current func(*config.Config) bool) Command {
	return Command{
		Name: name, Args: "[on|off|status]", Summary: summary,
		Run: func(_ context.Context, c Call) (Result, error) {
			on, words := current(c.Settings.LastGood()), map[bool]string{true: "on", false: "off"}
			switch arg := strings.ToLower(c.Args); arg {
			case "status":
				return say("%s is %s.", key, words[on]), nil
			case "", "on", "off":
				on = arg == "on" || arg == "" && !on
				return say("%s is now %s.", key, words[on]), c.save(key, on)
			}
			return Result{}, c.usageError()
		},
	}
}

// Fast returns /fast.
func Fast() Command {
	c := Choice("fast", "Pay more for faster replies from OpenAI or Anthropic", "agent.service_tier")
	choose := c.Run
	c.Run = func(ctx context.Context, c Call) (Result, error) {
		cfg, now := c.Settings.LastGood(), c.Session.State().Chat
		if c.Args == "" {
			c.Args = map[bool]string{true: "normal", false: "fast"}[cfg.Agent.Fast()]
		}
		route, _ := provider.Resolve(cfg, config.Target{Provider: now.Provider, Model: now.Model})
		if _, has := route.Fast(); !has && strings.EqualFold(c.Args, "fast") {
			return Result{}, errors.New("this chat's provider has no fast mode; OpenAI and Anthropic do")
		}
		return choose(ctx, c)
	}
	return c
}

// Reload returns /reload. The files are read whenever they change, so it only has to say how that went.
func Reload() Command {
	return Command{
		Name: "reload", Summary: "Read .env and config.yaml again, and say what is wrong with them",
		Run: func(_ context.Context, c Call) (Result, error) {
			_, err := c.Settings.Current()
			return say("Hermes is using .env and config.yaml as they are now."), err
		},
	}
}
