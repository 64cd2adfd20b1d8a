package cli

import (
	"context"
	"fmt"
	"os"

	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/term"
	"github.com/spf13/cobra"

	"hermes/backend/command"
	"hermes/backend/config"
	"hermes/backend/engine"
)

// upkeep returns the subcommands that look after the installation.
func (p *Program) upkeep() []*cobra.Command {
	return []*cobra.Command{
		p.setup(), p.model(), p.doctor(), p.status(), p.logs(), p.debug(), p.version(), p.completion(),
		p.worktree(), p.profiles(), p.backup(), p.restore(), p.snapshot(),
	}
}

// homeWork opens no engine, so that it works while the database is broken.
type homeWork func(ctx context.Context, home config.Home, args []string) (command.Result, error)

// withHome shows the work's result.
func (p *Program) withHome(work homeWork) func(*cobra.Command, []string) error {
	return p.withHomeOf(&p.profile, work)
}

func (p *Program) withHomeOf(profile *string, work homeWork) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		home, err := config.FindHome(*profile)
		if err != nil {
			return err
		}
		result, err := work(cmd.Context(), home, args)
		if err != nil {
			return err
		}
		return p.show(cmd, result)
	}
}

// withResult is withHome for work that needs the engine. The user is at hand to answer, so every tool counts.
func (p *Program) withResult(work func(context.Context, *engine.Engine, []string) (command.Result, error)) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		surface := engine.Pipe()
		surface.Attended = true
		e, err := p.open(engine.Options{Surface: surface})
		if err != nil {
			return err
		}
		defer e.Close()
		result, err := work(cmd.Context(), e, args)
		if err != nil {
			return err
		}
		return p.show(cmd, result)
	}
}

// show prints JSON if the command has that flag, and it is set.
func (p *Program) show(cmd *cobra.Command, result command.Result) error {
	if asJSON, _ := cmd.Flags().GetBool("json"); asJSON {
		return p.printJSON(result.Data)
	}
	return printResult(p.Stdout, p.fitted(result))
}

// fitted breaks the values of rows to the width of the terminal, if the output is one.
func (p *Program) fitted(result command.Result) command.Result {
	out, ok := p.Stdout.(*os.File)
	if !ok {
		return result
	}
	width, _, _ := term.GetSize(out.Fd())
	room := width
	for _, row := range result.Rows {
		room = min(room, width-ansi.StringWidth(row.Label)-2)
	}
	for i := 0; room >= 20 && i < len(result.Rows); i++ {
		result.Rows[i].Value = ansi.Wordwrap(result.Rows[i].Value, room, "")
	}
	return result
}

func withJSON(cmd *cobra.Command) *cobra.Command {
	cmd.Flags().Bool("json", false, "print JSON")
	return cmd
}

func said(format string, args ...any) command.Result {
	return command.Result{Text: fmt.Sprintf(format, args...)}
}

// agreed asks a question unless the answer was given as a flag.
func (p *Program) agreed(ctx context.Context, yes bool, question string) error {
	if yes {
		return nil
	}
	return p.confirmResult(ctx)(command.Result{}, question)
}
