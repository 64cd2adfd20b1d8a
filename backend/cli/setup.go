package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/mattn/go-isatty"
	"github.com/spf13/cobra"

	"hermes/backend/cli/ask"
	"hermes/backend/command"
	"hermes/backend/config"
	"hermes/backend/engine"
	"hermes/backend/provider"
)

const modelWithoutTerminal = `in a script, run:
  hermes config set OPENROUTER_API_KEY KEY    (or your provider's variable)
  hermes config set model.provider openrouter
  hermes config set model.default MODEL`

// wizard asks for settings at a terminal. Each step saves its own answer.
type wizard struct {
	ask.Terminal
	engine *engine.Engine
}

func (w wizard) say(format string, args ...any) {
	fmt.Fprintln(w.Out, printable(w.engine.Form().Mask(fmt.Sprintf(format, args...))))
}

// guide runs a wizard's steps, or says what to do instead if nobody can be asked.
func (p *Program) guide(ctx context.Context, e *engine.Engine, instead string, steps func(wizard, context.Context) error) error {
	if out, ok := p.Stderr.(*os.File); !ok || !isatty.IsTerminal(out.Fd()) || !p.canAsk() || os.Getenv("TERM") == "dumb" {
		return usagef("there is no terminal to ask on; %s", instead)
	} else if _, err := e.Settings.Current(); err != nil {
		return err
	}
	err := steps(wizard{ask.Terminal{In: p.Stdin, Out: p.Stderr}, e}, ctx)
	if ctx.Err() != nil || errors.Is(err, ask.ErrBack) || errors.Is(err, ask.ErrInterrupted) {
		fmt.Fprintln(p.Stderr, "Cancelled.")
		return exit(exitInterrupted)
	}
	return err
}

func (p *Program) guided(instead string, steps func(wizard, context.Context) error) func(*cobra.Command, []string) error {
	return p.withResult(func(ctx context.Context, e *engine.Engine, _ []string) (command.Result, error) {
		return command.Result{}, p.guide(ctx, e, instead, steps)
	})
}

// runSetup connects a first model, and asks nothing else, since a chat is waiting.
func (p *Program) runSetup(ctx context.Context, e *engine.Engine) error {
	return p.guide(ctx, e, modelWithoutTerminal, func(w wizard, ctx context.Context) error {
		w.say("Hermes needs a model to work with.")
		return w.chooseModel(ctx)
	})
}

func (p *Program) setup() *cobra.Command {
	return &cobra.Command{
		Use: "setup", Short: "Choose a model, how commands are approved, and the tools", Args: arguments(0, 0),
		RunE: p.withResult(func(ctx context.Context, e *engine.Engine, _ []string) (command.Result, error) {
			var err error
			if _, missing := provider.Resolve(e.Settings.LastGood(), config.Target{}); missing != nil {
				err = p.runSetup(ctx, e)
			} else {
				err = p.guide(ctx, e, modelWithoutTerminal, skippable(wizard.chooseModel))
			}
			if err == nil {
				err = p.guide(ctx, e, modelWithoutTerminal, skippable(wizard.chooseApprovals, wizard.chooseToolsets))
			}
			return said("Ready. `hermes` starts a chat, and `hermes doctor` checks the rest."), err
		}),
	}
}

// skippable lets Esc leave a step's setting as it is.
func skippable(steps ...func(wizard, context.Context) error) func(wizard, context.Context) error {
	return func(w wizard, ctx context.Context) error {
		for _, step := range steps {
			if err := step(w, ctx); err != nil && !errors.Is(err, ask.ErrBack) {
				return err
			}
		}
		return nil
	}
}

func (w wizard) chooseApprovals(ctx context.Context) error {
	now := w.engine.Settings.LastGood().Approvals.Mode
	choices := []ask.Choice{
		{Label: "smart", Note: "the model lets the harmless ones run, and you are asked about the rest"},
		{Label: "manual", Note: "you are asked about each"},
		{Label: "off", Note: "they run without asking"},
	}
	for i, c := range choices {
		choices[i].On = c.Label == now
	}
	i, _, err := w.Pick(ctx, ask.List{Title: "How are dangerous commands approved?", Choices: choices})
	if err == nil && choices[i].Label != now {
		err = config.Set(w.engine.Home, config.Setting{Key: "approvals.mode", Value: choices[i].Label})
	}
	if err == nil {
		w.say("✓ Approvals: %s", choices[i].Label)
	}
	return err
}

func (w wizard) chooseToolsets(ctx context.Context) error {
	sets := w.engine.Toolsets()
	choices := make([]ask.Choice, len(sets))
	for i, set := range sets {
		var names []string
		for _, t := range set.Tools {
			names = append(names, t.Name)
		}
		note := strings.Join(names, ", ")
		if set.On && !slices.ContainsFunc(set.Tools, func(t engine.ToolStatus) bool { return t.Available }) {
			note = set.Tools[0].Reason
		}
		choices[i] = ask.Choice{Label: set.Name, Note: cell(note, 50), On: set.On}
	}
	ticked, err := w.Tick(ctx, "Which toolsets may the agent use?", choices)
	if err != nil {
		return err
	}
	var off []string
	for i, set := range sets {
		on := slices.Contains(ticked, i)
		if !on {
			off = append(off, set.Name)
		}
		if on != set.On {
			if err := w.engine.SwitchToolset(set.Name, on); err != nil {
				return err
			}
		}
	}
	if off == nil {
		w.say("✓ Toolsets: all")
	} else {
		w.say("✓ Toolsets: all but %s", strings.Join(off, ", "))
	}
	return nil
}
