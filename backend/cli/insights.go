package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"hermes/backend/chat"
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
				return p.printInsights(r)
			}
		}),
	}
	cmd.Flags().IntVar(&days, "days", insight.UsualDays, "cover this `number` of days, today included")
	cmd.Flags().StringVar(&source, "source", "", "count only the conversations from this `source`, such as cli or desktop")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return cmd
}

func (p *Program) printInsights(r insight.Report) error {
	const barWidth = 30
	period := fmt.Sprintf("%s to %s", r.Days[0].Date, r.Days[len(r.Days)-1].Date)
	if len(r.Models)+len(r.Tools)+r.Prompts == 0 {
		_, err := fmt.Fprintf(p.Stdout, "Nothing was used from %s.\n", period)
		return err
	}
	n := func(n int) string { return humanize.Comma(int64(n)) }
	u, table := r.Usage, tabwriter.NewWriter(p.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintf(table, "Period\t%s\nChats\t%s\nYour messages\t%s\nRequests\t%s\n", period, n(r.Chats), n(r.Prompts), n(u.Requests))
	fmt.Fprintf(table, "Input tokens\t%s (%s read from cache)\nOutput tokens\t%s\nCost\t%s\n", n(u.Prompt()), n(u.CacheRead), n(u.Output), cost(u))

	fmt.Fprintln(table, "\nMODEL\tPROVIDER\tREQUESTS\tTOKENS\tCOST")
	for _, m := range r.Models {
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\n", cell(m.Model, 60), cell(m.Provider, 30), n(m.Usage.Requests), n(m.Usage.Total()), cost(m.Usage))
	}
	if len(r.Tools) > 0 {
		fmt.Fprintln(table, "\nTOOL\tCALLS\tFAILED")
	}
	for _, t := range r.Tools {
		fmt.Fprintf(table, "%s\t%s\t%s\n", cell(t.Name, 40), n(t.Calls), n(t.Failed))
	}
	most := 0
	for _, d := range r.Days {
		most = max(most, d.Usage.Total())
	}
	fmt.Fprintln(table, "\nDAY\tTOKENS\tCOST\t")
	for _, d := range r.Days {
		if total := d.Usage.Total(); total > 0 {
			fmt.Fprintf(table, "%s\t%s\t%s\t%s\n", d.Date, n(total), cost(d.Usage), strings.Repeat("█", max(1, total*barWidth/most)))
		}
	}
	return table.Flush()
}

// cost does not let a request with no known price pass for a free one.
func cost(u chat.Usage) string {
	amount := fmt.Sprintf("$%.2f", u.Cost)
	if u.Cost < 0.01 {
		amount = fmt.Sprintf("$%.4f", u.Cost)
	}
	switch {
	case u.Unpriced == 0:
		return amount
	case u.Unpriced < u.Requests:
		return "over " + amount
	}
	return "unknown"
}
