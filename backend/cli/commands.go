package cli

import (
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"hermes/backend/command"
	"hermes/backend/config"
	"hermes/backend/engine"
	"hermes/backend/gateway"
	"hermes/backend/tui"
)

// SlashCommand is a built-in one, with where it works.
type SlashCommand struct {
	command.Command
	Surfaces []string `json:"surfaces"`
}

// SlashCommands lists those of every surface.
func SlashCommands(home config.Home) (all []SlashCommand, err error) {
	for _, surface := range []engine.Surface{engine.Terminal(), engine.Window(), engine.Gateway()} {
		e, err := engine.Open(home, engine.Options{Surface: surface})
		if err != nil {
			return nil, err
		}
		name, commands := "window", e.Commands.Commands()
		switch surface {
		case engine.Terminal():
			tui.AddCommands(e.Commands)
			name, commands = "terminal", e.Commands.Commands()
		case engine.Gateway():
			name, commands = "messaging", gateway.Commands(e)
		}
		for _, c := range commands {
			i := slices.IndexFunc(all, func(known SlashCommand) bool { return known.Name == c.Name })
			if i < 0 {
				i, all = len(all), append(all, SlashCommand{Command: c})
			}
			all[i].Surfaces = append(all[i].Surfaces, name)
		}
		if err := e.Close(); err != nil {
			return nil, err
		}
	}
	return all, nil
}

func (p *Program) commands() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use: "commands", Short: "List the slash commands", Args: arguments(0, 0),
		RunE: func(*cobra.Command, []string) error {
			home, err := config.FindHome(p.profile)
			if err != nil {
				return err
			}
			all, err := SlashCommands(home)
			if err != nil {
				return err
			} else if asJSON {
				return p.printJSON(all)
			}
			table := tabwriter.NewWriter(p.Stdout, 0, 0, 2, ' ', 0)
			fmt.Fprintln(table, "COMMAND\tWHERE\tDOES")
			for _, c := range all {
				fmt.Fprintf(table, "/%s\t%s\t%s\n", c.Name, strings.Join(c.Surfaces, ", "), c.Summary)
			}
			return table.Flush()
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}
