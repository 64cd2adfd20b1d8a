package command

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"hermes/backend/chat"
	"hermes/backend/config"
	"hermes/backend/provider"
)

func model() Command {
	return Command{
		Name: "model", Args: "[alias|model|provider:model] [--provider name] [--global|--once] [--refresh]",
		Summary: "Pick or switch this chat's model",
		Run:     runModel,
	}
}

func runModel(ctx context.Context, c Call) (Result, error) {
	cfg, err := c.Settings.Current()
	if err != nil {
		return Result{}, err
	}
	global, once, refresh := c.flag("--global"), c.flag("--once"), c.flag("--refresh")
	global = !c.flag("--session") && !once && (global || cfg.Model.PersistSwitch)
	target := config.Target{Provider: c.option("--provider")}
	if target.Model = c.Args; strings.Contains(c.Args, " ") || strings.HasPrefix(c.Args, "-") {
		return Result{}, c.usageError()
	}
	now := c.Session.State().Chat
	if target == (config.Target{}) {
		result := say("The model is %s on %s.", cmp.Or(now.Model, "not set"), cmp.Or(now.Provider, "no provider"))
		if result.PickModel = true; refresh {
			err = refreshModels(ctx, c, cfg, now)
		}
		return result, err
	}

	route, err := c.resolve(ctx, cfg, target, now.Provider)
	if err != nil {
		return Result{}, err
	}
	if once {
		c.Session.Detour(config.Target{Provider: route.Provider, Model: route.Model})
		return say("The next turn uses %s on %s.", route.Model, route.Provider), nil
	}
	scope := "for this chat"
	if global {
		if err := provider.SaveDefault(cfg, route); err != nil {
			return Result{}, err
		}
		scope = "for this chat and new ones"
	}
	return say("Using %s on %s %s.", route.Model, route.Provider, scope), c.Session.Update(func(to *chat.Conversation) {
		to.Provider, to.Model, to.ContextWindow = route.Provider, route.Model, c.Models.Info(route).Window
	})
}

func refreshModels(ctx context.Context, c Call, cfg *config.Config, now chat.Conversation) error {
	route, err := provider.Resolve(cfg, config.Target{Provider: now.Provider, Model: now.Model})
	if err == nil {
		_, err = c.Models.Models(ctx, route)
	}
	return err
}

// resolve keeps a bare model id on the chat's own provider. For a bare
// provider it asks the endpoint, which will do if it serves just one model.
func (c Call) resolve(ctx context.Context, cfg *config.Config, t config.Target, current string) (provider.Route, error) {
	if t.Provider == "" && strings.EqualFold(t.Model, "custom") {
		t = config.Target{Provider: "custom"}
	}
	if t.Model != "" || strings.EqualFold(t.Provider, provider.MoA) {
		if t.Provider == "" && !provider.NamesProvider(cfg, t.Model) {
			t.Provider = current
		}
		return provider.Resolve(cfg, t)
	}
	route, err := provider.Endpoint(cfg, t)
	if err != nil {
		return route, err
	}
	if models, err := c.Models.Models(ctx, route); err == nil && len(models) == 1 {
		t.Model = models[0].ID
		return provider.Resolve(cfg, t)
	}
	return route, fmt.Errorf("name a model too, as in /model %s:<model>", t.Provider)
}

func reasoning() Command {
	return Command{
		Name: "reasoning", Args: "[level|default|show|hide|full|clamp] [--global]",
		Summary: "Set how hard the model thinks, or how its reasoning is shown",
		Run: func(_ context.Context, c Call) (Result, error) {
			global := c.flag("--global")
			level := strings.ToLower(c.Args)
			switch level {
			case "":
				return say("Reasoning effort: %s. The levels are %s.",
					cmp.Or(c.Session.State().Chat.Effort, "the model's default"), strings.Join(config.Efforts, ", ")), nil
			case "show", "on":
				return say("Reasoning is shown."), c.save("display.show_reasoning", true)
			case "hide", "off":
				return say("Reasoning is hidden."), c.save("display.show_reasoning", false)
			case "full":
				return say("Reasoning starts unfolded."), c.save("display.reasoning_full", true)
			case "clamp":
				return say("Reasoning starts folded."), c.save("display.reasoning_full", false)
			case "default":
				level = ""
			}
			if level != "" && !slices.Contains(config.Efforts, level) {
				return Result{}, fmt.Errorf("%w; the levels are %s", c.usageError(), strings.Join(config.Efforts, ", "))
			}
			if global {
				if err := c.save("agent.reasoning_effort", level); err != nil {
					return Result{}, err
				}
			}
			return say("Reasoning effort: %s.", cmp.Or(level, "the model's default")),
				c.Session.Update(func(to *chat.Conversation) { to.Effort = level })
		},
	}
}

// MoA returns /moa.
func MoA() Command {
	return Command{
		Name: "moa", Args: "<message>", Summary: "Answer one message with the default mixture of agents",
		Run: func(_ context.Context, c Call) (Result, error) {
			cfg, err := c.Settings.Current()
			if err != nil {
				return Result{}, err
			}
			mixture := config.Target{Provider: provider.MoA}
			if _, err := provider.Resolve(cfg, mixture); err != nil {
				return Result{}, err
			}
			return Result{}, c.Session.SendTo(mixture, c.prompt())
		},
	}
}
