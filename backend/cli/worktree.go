package cli

import (
	"context"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"hermes/backend/engine"
)

func (p *Program) worktree() *cobra.Command {
	var asJSON, dryRun bool
	list := &cobra.Command{
		Use: "list", Short: "List this repository's worktrees, and the work that each holds", Args: arguments(0, 0),
		RunE: p.withEngine(func(ctx context.Context, e *engine.Engine, _ []string) error {
			reports, err := e.Worktrees().List(ctx, workingDir())
			if err != nil {
				return err
			} else if asJSON {
				return p.printJSON(reports)
			}
			return printResult(p.Stdout, engine.WorktreeRows(reports))
		}),
	}
	list.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	prune := &cobra.Command{
		Use: "prune", Short: "Remove those that hold no work and are not in use", Args: arguments(0, 0),
		RunE: p.withEngine(func(ctx context.Context, e *engine.Engine, _ []string) error {
			visit := e.Worktrees().Prune
			if dryRun {
				visit = e.Worktrees().List
			}
			reports, err := visit(ctx, workingDir())
			for _, r := range reports {
				fmt.Fprintln(p.Stdout, printable(r.String()))
			}
			if err == nil && len(reports) == 0 {
				return printResult(p.Stdout, engine.WorktreeRows(nil))
			}
			return err
		}),
	}
	prune.Flags().BoolVar(&dryRun, "dry-run", false, "say what would happen, and remove nothing")
	cmd := group("worktree", "List and tidy the git worktrees that chats work in")
	cmd.AddCommand(list, prune)
	return cmd
}

// workingDir falls back on a name that makes its user fail, if the folder is gone.
func workingDir() string {
	dir, err := os.Getwd()
	if err != nil {
		return "."
	}
	return dir
}
