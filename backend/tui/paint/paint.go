// Package paint turns text into styled lines that fit a terminal. What it is
// given may come from a model or a program, so none of it reaches the terminal
// as a control sequence.
package paint

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"
)

// Theme uses the terminal's own palette, and so suits light and dark alike.
type Theme struct{ Accent, Dim, Bold, Good, Bad, Code ansi.Style }

// NewTheme returns a skin's theme. One that is not known gets the default's.
func NewTheme(skin string) Theme {
	t := Theme{Dim: ansi.Style{}.Faint(), Bold: ansi.Style{}.Bold()}
	if skin == "mono" {
		t.Accent = t.Bold
		return t
	}
	accent, known := map[string]ansi.BasicColor{"slate": ansi.Blue, "ares": ansi.Red, "poseidon": ansi.Cyan}[skin]
	if !known {
		accent = ansi.Yellow
	}
	in := ansi.Style{}.ForegroundColor
	t.Accent, t.Good, t.Bad, t.Code = in(accent), in(ansi.Green), in(ansi.Red), in(ansi.Cyan)
	return t
}

// Page is a width to fill.
type Page struct {
	Theme
	Width int
}

func hidden(r rune) bool {
	return unicode.IsControl(r) && r != '\n' || '\u202a' <= r && r <= '\u202e' || '\u2066' <= r && r <= '\u2069'
}

// Clean drops control sequences, and the characters that reorder text.
func Clean(text string) string {
	lines := strings.Split(strings.ToValidUTF8(strings.ReplaceAll(text, "\t", "    "), "\ufffd"), "\n")
	for i, line := range lines { // one at a time, so that a sequence with no end swallows little
		if strings.ContainsFunc(line, hidden) {
			lines[i] = strings.Join(strings.FieldsFunc(ansi.Strip(line), hidden), "")
		}
	}
	return strings.Join(lines, "\n")
}

// Reveal spells out what Clean would drop, for text that a person is to approve.
func Reveal(text string) string {
	var b strings.Builder
	for _, r := range strings.ReplaceAll(text, "\t", "    ") {
		if hidden(r) {
			b.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}

// Line makes one clean line of text.
func Line(text string) string { return strings.Join(strings.Fields(Clean(text)), " ") }

// Cut shortens a styled line to the page.
func (p Page) Cut(styled string) string { return ansi.Truncate(styled, p.Width, "…") }

// Wrap breaks styled text between words.
func (p Page) Wrap(styled string) (lines []string) {
	for line := range strings.SplitSeq(lipgloss.Wrap(styled, p.Width, ""), "\n") {
		lines = append(lines, ansi.Truncate(line, p.Width, ""))
	}
	return lines
}

// Text wraps prose.
func (p Page) Text(style ansi.Style, text string) []string { return styled(style, p.Wrap(Clean(text))) }

// Verbatim wraps text in which every space counts.
func (p Page) Verbatim(style ansi.Style, text string) []string {
	return styled(style, strings.Split(ansi.Hardwrap(Clean(strings.TrimRight(text, "\n")), p.Width, true), "\n"))
}

func styled(style ansi.Style, lines []string) []string {
	for i, line := range lines {
		lines[i] = style.Styled(line)
	}
	return lines
}

// Hang draws on a narrower page, with a mark before the first line and rest before the others, or else spaces.
func (p Page) Hang(mark, rest string, draw func(Page) []string) []string {
	indent := ansi.StringWidth(mark)
	if p.Width-indent < 4 {
		return draw(p)
	}
	if p.Width -= indent; rest == "" {
		rest = strings.Repeat(" ", indent)
	}
	lines := draw(p)
	for i, line := range lines {
		lines[i], mark = strings.TrimRight(mark+line, " "), rest
	}
	return lines
}

// Marked wraps prose behind a mark.
func (p Page) Marked(mark string, style ansi.Style, text string) []string {
	return p.Hang(mark, "", func(p Page) []string { return p.Text(style, text) })
}

// Head keeps the first n lines, and says how many more there are.
func (p Page) Head(lines []string, n int) []string {
	if len(lines) <= n+1 {
		return lines
	}
	return append(lines[:n:n], p.omitted(len(lines)-n))
}

// Tail keeps the last n lines, and says how many more there are.
func (p Page) Tail(lines []string, n int) []string {
	if len(lines) <= n+1 {
		return lines
	}
	return slices.Insert(lines[len(lines)-n:], 0, p.omitted(len(lines)-n))
}

func (p Page) omitted(n int) string {
	return p.Cut(p.Dim.Styled("… " + strconv.Itoa(n) + " more lines"))
}

// Rule is a line across the page.
func (p Page) Rule() string { return p.Dim.Styled(strings.Repeat("─", p.Width)) }

// Diff colours unified diffs.
func (p Page) Diff(text string) (lines []string) {
	for line := range strings.Lines(text) {
		var style ansi.Style
		switch {
		case strings.HasPrefix(line, "+++ "), strings.HasPrefix(line, "--- "), strings.HasPrefix(line, "@@"):
			style = p.Dim
		case line[0] == '+':
			style = p.Good
		case line[0] == '-':
			style = p.Bad
		}
		lines = append(lines, p.Verbatim(style, line)...)
	}
	return lines
}

// Pad fills a styled line with spaces up to a width.
func Pad(styled string, width int) string {
	return styled + strings.Repeat(" ", max(0, width-ansi.StringWidth(styled)))
}
