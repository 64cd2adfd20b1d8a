package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"hermes/backend/engine"
)

func (p *Program) promptSize() *cobra.Command {
	var platform string
	cmd := withJSON(&cobra.Command{
		Use: "prompt-size", Short: "Show what a new chat's first request is made of, in bytes", Args: arguments(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			surface, ok := map[string]engine.Surface{"cli": engine.Terminal(), "desktop": engine.Window()}[strings.ToLower(platform)]
			if !ok {
				return usagef("--platform is cli or desktop, not %q", platform)
			}
			e, err := p.open(engine.Options{Surface: surface})
			if err != nil {
				return err
			}
			defer e.Close()
			result, err := e.PromptSize(cmd.Context(), e.StartDir())
			if err != nil {
				return err
			}
			return p.show(cmd, result)
		},
	})
	cmd.Flags().StringVar(&platform, "platform", "cli", "measure for this `surface`: cli or desktop")
	return cmd
}
