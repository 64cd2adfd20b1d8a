package insight

import (
	"fmt"
	"strings"
	"text/tabwriter"
	"unicode"

	"github.com/dustin/go-humanize"

	"hermes/backend/chat"
)

// String sets the report out as tables, for a terminal.
func (r Report) String() string {
	const barWidth = 30
	period := fmt.Sprintf("%s to %s", r.Days[0].Date, r.Days[len(r.Days)-1].Date)
	if len(r.Models)+len(r.Tools)+r.Prompts == 0 {
		return fmt.Sprintf("Nothing was used from %s.\n", period)
	}
	n := func(n int) string { return humanize.Comma(int64(n)) }
	var text strings.Builder
	u, table := r.Usage, tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	fmt.Fprintf(table, "Period\t%s\nChats\t%s\nYour messages\t%s\nRequests\t%s\n", period, n(r.Chats), n(r.Prompts), n(u.Requests))
	fmt.Fprintf(table, "Input tokens\t%s (%s read from cache)\nOutput tokens\t%s\nCost\t%s\n", n(u.Prompt()), n(u.CacheRead), n(u.Output), cost(u))

	fmt.Fprintln(table, "\nMODEL\tPROVIDER\tREQUESTS\tTOKENS\tCOST")
	for _, m := range r.Models {
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\n", cell(m.Model), cell(m.Provider), n(m.Usage.Requests), n(m.Usage.Total()), cost(m.Usage))
	}
	if len(r.Tools) > 0 {
		fmt.Fprintln(table, "\nTOOL\tCALLS\tFAILED")
	}
	for _, t := range r.Tools {
		fmt.Fprintf(table, "%s\t%s\t%s\n", cell(t.Name), n(t.Calls), n(t.Failed))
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
	_ = table.Flush() // writing to memory cannot fail
	return text.String()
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

// cell is for names, which a model or a server may have made up.
func cell(name string) string {
	return fmt.Sprintf("%.60s", strings.Join(strings.FieldsFunc(name, unicode.IsControl), " "))
}
