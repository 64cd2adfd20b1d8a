package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"hermes/backend/command"
	"hermes/backend/config"
)

// upkeep returns the subcommands that look after the installation.
func (p *Program) upkeep() []*cobra.Command {
	return []*cobra.Command{p.worktree(), p.profiles(), p.backup(), p.restore(), p.snapshot()}
}

// homeWork opens no engine, so that it works while the database is broken.
type homeWork func(ctx context.Context, home config.Home, args []string) (command.Result, error)

// withHome prints the work's result: as JSON if the command has that flag, and it is set.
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
		} else if asJSON, _ := cmd.Flags().GetBool("json"); asJSON {
			return p.printJSON(result.Data)
		}
		return printResult(p.Stdout, result)
	}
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
