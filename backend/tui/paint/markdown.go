package paint

import (
	"fmt"
	"slices"
	"strings"

	"charm.land/lipgloss/v2"
	"charm.land/lipgloss/v2/table"
	"github.com/charmbracelet/x/ansi"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	gfm "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// Markdown draws a reply. HTML is shown as it was written, and a link with its address.
func (p Page) Markdown(markdown string) []string {
	source := []byte(Clean(markdown))
	parser := goldmark.New(goldmark.WithExtensions(extension.Table, extension.Strikethrough)).Parser()
	return document{p.Theme, source}.blocks(p, parser.Parse(text.NewReader(source)))
}

// Settled returns how much of a reply that is still streaming will look the same however it goes on.
func Settled(markdown string) (end int) {
	var fence string
	offset, afterBlank := 0, false
	for line := range strings.Lines(markdown) {
		bare := strings.TrimSpace(line)
		if fence == "" && afterBlank && bare != "" && line[0] != ' ' && line[0] != '\t' {
			end = offset
		}
		fence = fenceAfter(fence, bare)
		offset, afterBlank = offset+len(line), bare == ""
	}
	return end
}

// fenceAfter returns the mark of the code block that is open after a line, given the one that was open before it.
func fenceAfter(fence, bare string) string {
	rest := strings.TrimLeft(bare, "`~")
	switch mark := bare[:len(bare)-len(rest)]; {
	case fence == "" && len(mark) >= 3 && (mark[0] == '~' || !strings.Contains(rest, "`")):
		return mark
	case rest == "" && strings.HasPrefix(mark, fence):
		return ""
	}
	return fence
}

// Ending returns the last n lines of a reply, behind the opening of the code block or table
// that they are in. Drawing all of a long block at every word would take ever longer.
func Ending(markdown string, n int) string {
	lines := slices.Collect(strings.Lines(markdown))
	cut := max(0, len(lines)-n)
	for cut > 0 && cut > len(lines)-2*n && (lines[cut][0] == ' ' || lines[cut][0] == '\t') { // keep a list's item whole
		cut--
	}
	var fence, opening string
	for i, line := range lines[:cut] {
		bare, before := strings.TrimSpace(line), fence
		switch fence = fenceAfter(fence, bare); {
		case before != "" && fence != "":
		case fence != "":
			opening = line
		case !strings.Contains(bare, "|"):
			opening = ""
		case opening == "" && i > 0 && strings.Trim(bare, "|-: ") == "":
			opening = lines[i-1] + line
		}
	}
	return opening + strings.Join(lines[cut:], "")
}

type document struct {
	Theme
	source []byte
}

func (d document) blocks(p Page, parent ast.Node) (lines []string) {
	for n := parent.FirstChild(); n != nil; n = n.NextSibling() {
		if lines != nil && (n.HasBlankPreviousLines() || parent.Kind() == ast.KindDocument || parent.Kind() == ast.KindBlockquote) {
			lines = append(lines, "")
		}
		lines = append(lines, d.block(p, n)...)
	}
	return lines
}

func (d document) block(p Page, n ast.Node) []string {
	children := func(p Page) []string { return d.blocks(p, n) }
	switch n := n.(type) {
	case *ast.Heading:
		if n.Level == 1 {
			return p.Wrap(d.inline(n, slices.Clip(d.Bold).Underline(true)))
		}
		return p.Wrap(d.inline(n, d.Bold))
	case *ast.Paragraph, *ast.TextBlock:
		return p.Wrap(d.inline(n, nil))
	case *ast.ThematicBreak:
		return []string{p.Rule()}
	case *ast.Blockquote:
		return p.Hang(d.Dim.Styled("│ "), d.Dim.Styled("│ "), children)
	case *ast.List:
		return children(p)
	case *ast.ListItem:
		if !n.HasChildren() { // a reply of "42." is such an item
			return []string{p.Cut(bullet(n))}
		}
		return p.Hang(bullet(n), "", children)
	case *gfm.Table:
		return d.table(p, n)
	case *ast.FencedCodeBlock:
		if string(n.Language(d.source)) == "diff" {
			return p.Diff(string(n.Lines().Value(d.source)))
		}
	case *ast.HTMLBlock:
		raw := string(n.Lines().Value(d.source))
		if n.HasClosure() {
			raw += string(n.ClosureLine.Value(d.source))
		}
		return p.Verbatim(nil, raw)
	}
	return p.Verbatim(d.Code, string(n.Lines().Value(d.source)))
}

func bullet(item *ast.ListItem) string {
	list, _ := item.Parent().(*ast.List)
	if !list.IsOrdered() {
		return "• "
	}
	number := list.Start
	for before := item.PreviousSibling(); before != nil; before = before.PreviousSibling() {
		number++
	}
	return fmt.Sprintf("%d%c ", number, list.Marker)
}

func (d document) inline(parent ast.Node, style ansi.Style) string {
	var b strings.Builder
	style = slices.Clip(style)
	for n := parent.FirstChild(); n != nil; n = n.NextSibling() {
		switch n := n.(type) {
		case *ast.Text:
			b.WriteString(style.Styled(d.words(n)))
			if n.SoftLineBreak() || n.HardLineBreak() {
				b.WriteByte('\n')
			}
		case *ast.CodeSpan:
			b.WriteString(d.code(n, style))
		case *ast.Emphasis:
			if n.Level == 1 {
				b.WriteString(d.inline(n, style.Italic(true)))
			} else {
				b.WriteString(d.inline(n, style.Bold()))
			}
		case *gfm.Strikethrough:
			b.WriteString(d.inline(n, style.Strikethrough(true)))
		case *ast.Link:
			b.WriteString(d.link(n, n.Destination, style))
		case *ast.Image:
			b.WriteString(d.link(n, n.Destination, style))
		case *ast.AutoLink:
			b.WriteString(style.Underline(true).Styled(string(n.Label(d.source))))
		case *ast.RawHTML:
			b.WriteString(style.Styled(string(n.Segments.Value(d.source))))
		}
	}
	return b.String()
}

// words cleans again, since an entity can stand for a control character.
func (d document) words(n *ast.Text) string {
	value := n.Value(d.source)
	if n.IsRaw() {
		return string(value)
	}
	return Clean(string(util.ResolveEntityNames(util.ResolveNumericReferences(util.UnescapePunctuations(value)))))
}

func (d document) code(n ast.Node, style ansi.Style) string {
	if d.Code == nil { // there is no colour to set it apart
		return "`" + d.inline(n, style) + "`"
	}
	return d.inline(n, slices.Concat(style, d.Code))
}

func (d document) link(n ast.Node, address []byte, style ansi.Style) string {
	label := d.inline(n, style.Underline(true))
	if ansi.Strip(label) == string(address) {
		return label
	}
	return label + d.Dim.Styled(" ("+string(address)+")")
}

func (d document) table(p Page, n *gfm.Table) []string {
	var rows [][]string
	for row := n.FirstChild(); row != nil; row = row.NextSibling() {
		var cells []string
		for cell := row.FirstChild(); cell != nil; cell = cell.NextSibling() {
			cells = append(cells, d.inline(cell, nil))
		}
		rows = append(rows, cells)
	}
	const leastColumn = 10
	t := table.New().Headers(rows[0]...).Rows(rows[1:]...).BorderStyle(lipgloss.NewStyle().Faint(true)).
		StyleFunc(func(row, column int) lipgloss.Style {
			style := lipgloss.NewStyle().Padding(0, 1).Bold(row == table.HeaderRow)
			if n.Alignments[column] == gfm.AlignRight {
				return style.Align(lipgloss.Right)
			}
			return style
		})
	drawn := t.String()
	if lipgloss.Width(drawn) > p.Width {
		if len(rows[0])*leastColumn > p.Width {
			return d.records(p, rows)
		}
		drawn = t.Width(p.Width).String()
	}
	return strings.Split(drawn, "\n")
}

// records is for a table that has more columns than fit.
func (d document) records(p Page, rows [][]string) (lines []string) {
	for i, row := range rows[1:] {
		if i > 0 {
			lines = append(lines, "")
		}
		for column, cell := range row {
			lines = append(lines, p.Wrap(d.Dim.Styled(ansi.Strip(rows[0][column])+": ")+cell)...)
		}
	}
	return lines
}
