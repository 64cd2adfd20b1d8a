package cli

import "github.com/spf13/cobra"

// upkeep returns the subcommands that look after the installation.
func (p *Program) upkeep() []*cobra.Command {
	return []*cobra.Command{p.worktree()}
}
