package cli

import (
	"context"
	"fmt"
	"slices"

	"github.com/dustin/go-humanize/english"
	"github.com/spf13/cobra"

	"hermes/backend/command"
	"hermes/backend/config"
	"hermes/backend/engine"
	"hermes/backend/setup/doctor"
)

func (p *Program) doctor() *cobra.Command {
	var quick, asJSON bool
	cmd := &cobra.Command{
		Use: "doctor", Short: "Try everything that Hermes depends on, and say how to fix what fails", Args: arguments(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			checks := p.examine(cmd.Context(), quick)
			var err error
			if cmd.Context().Err() != nil {
				return exit(exitInterrupted)
			}
			if asJSON {
				err = p.printJSON(checks)
			} else {
				p.printChecks(checks)
			}
			if err == nil && slices.ContainsFunc(checks, func(c doctor.Check) bool { return c.Status == doctor.Fault }) {
				return exit(exitFailed)
			}
			return err
		},
	}
	cmd.Flags().BoolVar(&quick, "quick", false, "send the model no request, and start no browser or backend")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}

func (p *Program) examine(ctx context.Context, quick bool) []doctor.Check {
	home, err := config.FindHome(p.profile)
	if err != nil {
		return []doctor.Check{{Name: "Home", Status: doctor.Fault, Detail: err.Error(), Fix: "Pick one of `hermes profile list` with `hermes profile use NAME`."}}
	}
	d := engine.Doctor(home)
	d.Quick = quick
	return d.Run(ctx)
}

func (p *Program) printChecks(checks []doctor.Check) {
	marks, counts := map[doctor.Status]string{doctor.OK: "✓", doctor.Warning: "!", doctor.Fault: "✗"}, map[doctor.Status]int{}
	var result command.Result
	for _, c := range checks {
		if counts[c.Status]++; c.Fix != "" {
			c.Detail += "\n→ " + c.Fix
		}
		result.Rows = append(result.Rows, command.Row{Label: marks[c.Status] + " " + c.Name, Value: c.Detail})
	}
	result.Text = fmt.Sprintf("%s, %s.", english.Plural(counts[doctor.Fault], "fault", ""), english.Plural(counts[doctor.Warning], "warning", ""))
	_ = printResult(p.Stdout, p.fitted(result)) // the exit code tells even if this cannot
}

func (p *Program) status() *cobra.Command {
	return withJSON(&cobra.Command{
		Use: "status", Short: "Show the profile, model, keys and tools in use", Args: arguments(0, 0),
		RunE: p.withResult(func(_ context.Context, e *engine.Engine, _ []string) (command.Result, error) { return e.Status() }),
	})
}

func (p *Program) debug() *cobra.Command {
	return &cobra.Command{
		Use: "debug", Short: "Write a report for finding a fault, with secrets masked", Args: arguments(0, 0),
		RunE: p.withResult(func(ctx context.Context, e *engine.Engine, _ []string) (command.Result, error) {
			return e.DebugReport(ctx)
		}),
	}
}

func (p *Program) version() *cobra.Command {
	return withJSON(&cobra.Command{
		Use: "version", Short: "Show which build this is", Args: arguments(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error { return p.show(cmd, engine.Version()) },
	})
}
