package cli

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"hermes/backend/engine"
	"hermes/backend/insight"
)

func (p *Program) insights() *cobra.Command {
	var (
		days   int
		source string
		asJSON bool
	)
	cmd := &cobra.Command{
		Use: "insights", Short: "Sum up the tokens, cost and tools of recent days", Args: arguments(0, 0),
		RunE: p.withEngine(func(ctx context.Context, e *engine.Engine, _ []string) error {
			switch r, err := insight.Gather(ctx, e.Store, time.Now(), days, source); {
			case errors.Is(err, insight.ErrDays):
				return usageError{err}
			case err != nil:
				return err
			case asJSON:
				return p.printJSON(r)
			default:
				_, err = fmt.Fprint(p.Stdout, r)
				return err
			}
		}),
	}
	cmd.Flags().IntVar(&days, "days", insight.UsualDays, "cover this `number` of days, today included")
	cmd.Flags().StringVar(&source, "source", "", "count only the conversations from this `source`, such as cli or desktop")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}
