package paint

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"github.com/dustin/go-humanize"

	"hermes/backend/chat"
	"hermes/backend/command"
)

// Result draws what a slash command answered.
func (p Page) Result(r command.Result) (lines []string) {
	if r.Context != nil {
		lines = p.breakdown(*r.Context)
	}
	if lines = append(lines, p.rows(r.Rows)...); r.Text == "" {
		return lines
	} else if lines != nil {
		lines = append(lines, "")
	}
	if r.Diff {
		return append(lines, p.Diff(r.Text)...)
	}
	return append(lines, p.Text(nil, strings.TrimRight(r.Text, "\n"))...)
}

// rows gives a label that is too long for its column a line of its own.
func (p Page) rows(rows []command.Row) (lines []string) {
	column := 0
	for _, row := range rows {
		if width := ansi.StringWidth(Line(row.Label)) + 2; row.Value != "" && width <= p.Width*2/5 {
			column = max(column, width)
		}
	}
	column = max(column, 2)
	for _, row := range rows {
		switch label := Line(row.Label); {
		case row.Value == "":
			if lines != nil {
				lines = append(lines, "")
			}
			lines = append(lines, p.Text(p.Bold, label)...)
		case ansi.StringWidth(label)+2 > column:
			lines = slices.Concat(lines, p.Text(p.Accent, label), p.Marked(Pad("", column), nil, row.Value))
		default:
			lines = append(lines, p.Marked(Pad(p.Accent.Styled(label), column), nil, row.Value)...)
		}
	}
	return lines
}

// breakdown draws a hundred cells, each a hundredth of the window.
func (p Page) breakdown(b chat.Breakdown) (lines []string) {
	const cells, perLine, free = 100, 20, "·"
	glyphs := []rune("■▲●◆▼□△○◇▽")
	whole := max(1, b.Window, b.Used)
	size := func(tokens int) string {
		return fmt.Sprintf("%s (%d%%)", humanize.Comma(int64(tokens)), 100*tokens/whole)
	}
	var (
		grid []string
		rows []command.Row
		sum  int
	)
	for i, part := range b.Parts {
		glyph := string(glyphs[i%len(glyphs)])
		for sum += part.Tokens; len(grid) < min(cells, (sum*cells+whole-1)/whole); {
			grid = append(grid, p.Accent.Styled(glyph))
		}
		rows = append(rows, command.Row{Label: glyph + " " + part.Name, Value: size(part.Tokens)})
		for _, item := range part.Items {
			row := command.Row{Label: "– " + item.Name, Value: humanize.Comma(int64(item.Tokens))}
			if item.Load > 0 {
				row.Value += ", and " + humanize.Comma(int64(item.Load)) + " to read"
			}
			rows = append(rows, row)
		}
	}
	for len(grid) < cells {
		grid = append(grid, p.Dim.Styled(free))
	}
	gap := map[bool]string{true: " "}[p.Width >= 2*perLine]
	for line := range slices.Chunk(grid, perLine) {
		lines = append(lines, p.Cut(strings.Join(line, gap)))
	}
	if b.Window > 0 {
		rows = append(rows, command.Row{Label: free + " Free", Value: size(whole - b.Used)})
	}
	if b.Limit > 0 {
		rows = append(rows, command.Row{Label: "Summarised at", Value: size(b.Limit)})
	}
	return slices.Concat(lines, []string{""}, p.rows(rows))
}

// Tokens shortens a count, as in 12.3k.
func Tokens(n int) string {
	return cmp.Or(strings.ReplaceAll(humanize.SIWithDigits(float64(n), 1, ""), " ", ""), "0")
}
