package cli

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/mattn/go-isatty"

	"hermes/backend/config"
	"hermes/backend/engine"
	"hermes/backend/provider"
	"hermes/backend/tui"
)

// inTerminal is false under an agent, which could otherwise answer the approvals of the chat that it started.
func (p *Program) inTerminal() bool {
	out, ok := p.Stdout.(*os.File)
	return ok && isatty.IsTerminal(out.Fd()) && p.canAsk() && os.Getenv("TERM") != "dumb" && os.Getenv(engine.Nested) == ""
}

func (q *query) runInteractive(ctx context.Context) error {
	first, err := q.input(ctx)
	if err != nil {
		return err
	}
	e, leave, err := q.start(engine.Terminal())
	if err != nil {
		return err
	}
	defer leave()
	if cfg, err := e.Settings.Current(); err == nil && q.options.Model == (config.Target{}) && !q.options.NoConfig {
		if _, err := provider.Resolve(cfg, config.Target{}); errors.Is(err, provider.ErrNotConfigured) {
			if err := q.runSetup(ctx, e); err != nil {
				return err
			}
		}
	}
	s, warnings, err := q.conversation(ctx, e)
	if err != nil {
		return err
	}
	defer s.Release()
	if q.follow(e); q.Voice != nil {
		q.Voice(e)
	}
	id, err := tui.Run(ctx, e, s.ID(), tui.Options{
		In: q.Stdin, Out: q.Stdout, First: first, Verbose: q.verbose, Yolo: q.yolo, Warnings: warnings,
		FullScreen: q.fullScreen || !q.inline && e.Settings.LastGood().Display.Interface == "tui",
	})
	if id != "" {
		profile := ""
		if q.profile != "" {
			profile = " -p " + e.Home.Profile
		}
		fmt.Fprintf(q.Stdout, "To go on: hermes%s --resume %s\n", profile, printable(id))
	}
	if errors.Is(err, context.Canceled) {
		return exit(exitInterrupted)
	}
	return err
}

func (p *Program) follow(e *engine.Engine) {
	if err := e.Sessions.Follow(); err != nil {
		e.Log.Warn("chats that run in other processes will not update live", "error", err)
	}
}
