package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"hermes/backend/cli/ask"
	"hermes/backend/command"
	"hermes/backend/config"
	"hermes/backend/engine"
	"hermes/backend/gateway"
	"hermes/backend/gateway/service"
	"hermes/backend/platform"
	"hermes/backend/post"
)

const gatewayWithoutTerminal = `in a script, run for instance:
  hermes config set TELEGRAM_BOT_TOKEN TOKEN
  hermes config set TELEGRAM_ALLOWED_USERS YOUR_ID`

func (p *Program) gateway() *cobra.Command {
	cmd := group("gateway", "Answer on Telegram, Discord, Slack, Signal, Matrix, Mattermost and email")
	run := &cobra.Command{Use: "run", Short: "Run the gateway, the schedules and the board here, until interrupted", Args: arguments(0, 0), RunE: p.runGateway}
	cmd.RunE = p.runGateway
	addHomeFlag(run)
	cmd.AddCommand(run, &cobra.Command{
		Use: "setup", Short: "Connect a platform, and say who may use it", Args: arguments(0, 0),
		RunE: p.guided(gatewayWithoutTerminal, wizard.choosePlatform),
	}, withJSON(&cobra.Command{
		Use: "status", Short: "Show whether a gateway runs, and how each platform is doing", Args: arguments(0, 0),
		RunE: p.withResult(func(_ context.Context, e *engine.Engine, _ []string) (command.Result, error) {
			return e.GatewayStatus()
		}),
	}), &cobra.Command{
		Use: "install", Short: "Have the system start the gateway now and at each login", Args: arguments(0, 0),
		RunE: p.withService(service.Service.Install),
	}, &cobra.Command{
		Use: "uninstall", Short: "Stop the gateway that the system starts, and remove it", Args: arguments(0, 0),
		RunE: p.withService(service.Service.Uninstall),
	})
	return cmd
}

func (p *Program) runGateway(cmd *cobra.Command, _ []string) error {
	if os.Getenv(engine.Nested) != "" {
		return errors.New("an agent cannot start the gateway, since it could then answer its own approvals")
	}
	e, err := p.open(engine.Options{Surface: engine.Gateway()})
	if err != nil {
		return err
	}
	defer e.Close()
	cfg, err := e.Settings.Current()
	if err != nil {
		return err
	}
	say := func(text string) { fmt.Fprintln(p.Stderr, time.Now().Format(time.DateTime), printable(text)) }
	if len(post.InUse(cfg, post.Kinds())) == 0 {
		say("No platform is set up yet, so only schedules and the board are run. `hermes gateway setup` connects one.")
	}
	for _, warning := range e.Warnings() {
		say("Warning: " + e.Mask(warning))
		e.Log.Warn(warning)
	}
	p.follow(e)
	e.StartDispatcher()
	e.StartScheduler()
	err = gateway.Run(cmd.Context(), e, func(s post.Standing) { say(s.Title + ": " + s.String()) })
	if cmd.Context().Err() != nil {
		return nil // which is how a service is stopped
	}
	return err
}

func (p *Program) withService(do func(service.Service, context.Context) (string, error)) func(*cobra.Command, []string) error {
	return p.withHome(func(ctx context.Context, home config.Home, _ []string) (command.Result, error) {
		program, err := os.Executable()
		if err != nil {
			return command.Result{}, err
		}
		text, err := do(service.For(program, home), ctx)
		return command.Result{Text: text}, err
	})
}

func (w wizard) choosePlatform(ctx context.Context) error {
	cfg, kinds := w.engine.Settings.LastGood(), post.Kinds()
	choices := make([]ask.Choice, len(kinds))
	for i, kind := range kinds {
		if choices[i].Label = kind.Title; post.Check(cfg, kind) == nil {
			choices[i].Note = "Set up"
		}
	}
	for {
		i, _, err := w.Pick(ctx, ask.List{Title: "Which platform?", Choices: choices})
		if err != nil {
			return err
		}
		if err := w.connectPlatform(ctx, cfg, kinds[i]); !errors.Is(err, ask.ErrBack) {
			return err
		}
	}
}

// connectPlatform asks again until the service takes the answers, and saves nothing before then.
func (w wizard) connectPlatform(ctx context.Context, cfg *config.Config, kind platform.Kind) (err error) {
	for i, step := range kind.Guide {
		w.say("%d. %s", i+1, step)
	}
	settings, given := cfg.Platform(kind.Name), map[string]string{}
	for settings.Given = given; ; {
		for _, f := range kind.Fields {
			if given[f.Key], err = w.askField(ctx, f, settings.Get(f.Key)); err != nil {
				return err
			}
		}
		account, err := w.engine.SetUpPlatform(ctx, kind, given)
		if err == nil {
			w.say("Connected as %s.", account)
			break
		} else if ctx.Err() != nil {
			return err
		}
		w.say("%v", err)
	}
	allowed := strings.Join(settings.List(post.AllowedUsers), ", ")
	ids, err := w.Line(ctx, "Who may talk to it?", kind.UserHint+" Part several with commas.", allowed)
	if err == nil && ids != allowed {
		err = post.Allow(cfg, kind, ids)
	}
	if err != nil {
		return err
	}
	if strings.TrimSpace(ids) == "" {
		w.say("Nobody is let in yet. Whoever writes to the bot gets a code for `hermes pairing approve`, except by email.")
	}
	w.say("`hermes gateway` now answers there, and `hermes gateway install` has the system keep it running.")
	return nil
}

func (w wizard) askField(ctx context.Context, f platform.Field, now string) (string, error) {
	hint := "Esc goes back."
	if f.Optional {
		hint = "This may be left empty. " + hint
	}
	if !f.Secret {
		return w.Line(ctx, f.Label, hint, now)
	}
	if now != "" {
		hint = "Enter keeps the one that is there. " + hint
	}
	typed, err := w.Secret(ctx, f.Label, hint)
	if typed == "" {
		typed = now
	}
	return typed, err
}
