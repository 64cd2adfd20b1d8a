package cli

import (
	"strings"

	"github.com/spf13/cobra"
)

func (p *Program) completion() *cobra.Command {
	return &cobra.Command{
		Use: "completion bash|zsh|fish|powershell", Short: "Print a script that has your shell complete commands and flags",
		Example: `  source <(hermes completion bash)     in ~/.bashrc
  source <(hermes completion zsh)      in ~/.zshrc, after compinit
  hermes completion fish | source      in config.fish`,
		Args: arguments(1, 1), ValidArgs: []string{"bash", "zsh", "fish", "powershell"},
		RunE: func(cmd *cobra.Command, args []string) error {
			switch root := cmd.Root(); strings.ToLower(args[0]) {
			case "bash":
				return root.GenBashCompletionV2(p.Stdout, true)
			case "zsh":
				return root.GenZshCompletion(p.Stdout)
			case "fish":
				return root.GenFishCompletion(p.Stdout, true)
			case "powershell":
				return root.GenPowerShellCompletionWithDesc(p.Stdout)
			}
			return usagef("there is no completion for %q; name bash, zsh, fish or powershell", args[0])
		},
	}
}
