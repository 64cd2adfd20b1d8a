package cli

import (
	"errors"
	"os"

	"github.com/spf13/cobra"

	"hermes/backend/acp"
	"hermes/backend/config"
	"hermes/backend/engine"
)

func (p *Program) acp() *cobra.Command {
	options, setup := engine.Options{Surface: engine.InEditor()}, false
	cmd := &cobra.Command{
		Use: "acp", Short: "Be an editor's agent, over the Agent Client Protocol on stdin and stdout", Args: arguments(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			if os.Getenv(engine.Nested) != "" {
				return errors.New("an agent cannot start hermes acp, since it could then answer its own approvals")
			}
			if setup {
				e, err := p.open(options)
				if err != nil {
					return err
				}
				defer e.Close()
				return p.runSetup(cmd.Context(), e)
			}
			return acp.Serve(cmd.Context(), acp.Options{
				In: p.Stdin, Out: p.Stdout, Version: version(),
				Open: func(servers map[string]config.MCPServer) (*engine.Engine, error) {
					options.MCPServers = servers
					return p.open(options)
				},
			})
		},
	}
	f := cmd.Flags()
	f.StringVarP(&options.Model.Model, "model", "m", "", "start chats with this `model`, alias or provider:model")
	f.StringSliceVarP(&options.Toolsets, "toolsets", "t", nil, "offer only these `toolsets`, separated by commas")
	f.BoolVar(&options.Checkpoints, "checkpoints", false, "keep what files held before the agent changes them, for /rollback")
	f.BoolVar(&options.AcceptHooks, "accept-hooks", false, "agree to the new hooks in config.yaml without being asked")
	f.BoolVar(&setup, "setup", false, "connect a model in this terminal, and exit")
	return cmd
}
