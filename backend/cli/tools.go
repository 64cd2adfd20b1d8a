package cli

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"hermes/backend/command"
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
	cmd := &cobra.Command{
		Use: "tools", Short: "Choose the toolsets that the agent may use", Args: arguments(0, 0),
		RunE: p.guided("use hermes tools list, and hermes tools enable or disable with a toolset's name", wizard.chooseToolsets),
	}
	cmd.AddCommand(list, p.switchToolsets("enable", "on"), p.switchToolsets("disable", "off"))
	return cmd
}

func (p *Program) switchToolsets(verb, state string) *cobra.Command {
	return &cobra.Command{
		Use: verb + " TOOLSET…", Short: "Turn toolsets " + state, Args: arguments(1, math.MaxInt),
		RunE: p.withResult(func(_ context.Context, e *engine.Engine, args []string) (result command.Result, err error) {
			var known []string
			for _, set := range e.Toolsets() {
				known = append(known, set.Name)
			}
			names := strings.Split(strings.ToLower(strings.Join(args, ",")), ",")
			for i, name := range names {
				if names[i] = strings.TrimSpace(name); !slices.Contains(known, names[i]) {
					return result, fmt.Errorf("there is no toolset %q; there are %s", name, strings.Join(known, ", "))
				}
			}
			for _, name := range names {
				if err := e.SwitchToolset(name, state == "on"); err != nil {
					return result, err
				}
			}
			return said("Turned %s %s.", state, strings.Join(names, ", ")), nil
		}),
	}
}
