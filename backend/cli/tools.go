package cli

import (
	"cmp"
	"fmt"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"hermes/backend/engine"
)

func (p *Program) tools() *cobra.Command {
	var asJSON bool
	list := &cobra.Command{
		Use: "list", Short: "List the tools, and why any of them is unavailable", Args: arguments(0, 0),
		RunE: func(*cobra.Command, []string) error {
			// The user is at hand to answer, as in the window, and the toolsets are the command line's.
			surface := engine.Pipe()
			surface.Attended = true
			e, err := p.open(engine.Options{Surface: surface})
			if err != nil {
				return err
			}
			defer e.Close()
			if _, err := e.Settings.Current(); err != nil {
				return err
			}
			if asJSON {
				return p.printJSON(e.Tools())
			}
			table := tabwriter.NewWriter(p.Stdout, 0, 0, 2, ' ', 0)
			fmt.Fprintln(table, "TOOL\tTOOLSET\tSTATUS")
			for _, t := range e.Tools() {
				status := cmp.Or(t.Reason, "available")
				if !t.Available {
					status = "unavailable: " + status
				}
				fmt.Fprintf(table, "%s\t%s\t%s\n", t.Name, t.Toolset, status)
			}
			return table.Flush()
		},
	}
	list.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	cmd := group("tools", "Show the agent's tools")
	cmd.AddCommand(list)
	return cmd
}
