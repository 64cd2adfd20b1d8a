package cli

import (
	"context"
	"os"

	"github.com/spf13/cobra"

	"hermes/backend/command"
	"hermes/backend/engine"
)

func (p *Program) hooks() *cobra.Command {
	dir, _ := os.Getwd() // only for a hook with a relative path
	list := p.withResult(func(_ context.Context, e *engine.Engine, _ []string) (command.Result, error) { return e.Hooks(dir) })
	consent := func(verb, summary string, allow bool) *cobra.Command {
		return &cobra.Command{
			Use: verb + " NUMBER|COMMAND|all", Short: summary, Args: arguments(1, 1),
			RunE: p.withResult(func(_ context.Context, e *engine.Engine, args []string) (command.Result, error) {
				return e.SetHookConsent(dir, args[0], allow)
			}),
		}
	}
	cmd := group("hooks", "List your shell hooks, and say which may run")
	cmd.RunE = list
	cmd.AddCommand(
		withJSON(&cobra.Command{Use: "list", Aliases: []string{"ls"}, Short: "Show each hook, and whether it may run", Args: arguments(0, 0), RunE: list}),
		consent("approve", "Let a hook run", true),
		consent("revoke", "Withdraw your consent to a hook", false),
	)
	return cmd
}
