package markup

import (
	"cmp"
	"net/url"
	"strconv"
	"strings"

	"github.com/rivo/uniseg"
	"github.com/yuin/goldmark/ast"
	gfm "github.com/yuin/goldmark/extension/ast"
)

// dialect is one service's markup. Only text, code and block are given raw text.
type dialect struct {
	text  func(raw string) string
	code  func(raw string) string
	block func(language, raw string) string
	style func(s Style, inner string) string
	// link is given no label if the address is its own.
	link  func(address, label string) string
	quote func(inner string) string
	// headings is how many levels there are. The deeper ones are bold.
	headings int
	// native is set if there are lists and tables, which are otherwise drawn.
	native bool
}

func (d dialect) render(source string) string {
	root, data := parse(source)
	out := strings.TrimRight(writer{dialect: d, source: data}.blocks(root, "\n\n"), " \n")
	if strings.TrimSpace(out) == "" { // a lone # is a heading, and no service takes an empty message
		return d.text(string(data))
	}
	return out
}

type writer struct {
	dialect
	source []byte
	// open has a bit for each Style that is in force, since few services can nest one in itself.
	open uint
}

func (w writer) has(s Style) bool { return w.open&(1<<s) != 0 }

func (w writer) within(s Style) writer {
	w.open |= 1 << s
	return w
}

func (w writer) blocks(parent ast.Node, gap string) string {
	var all []string
	for n := parent.FirstChild(); n != nil; n = n.NextSibling() {
		if out := w.blockOf(n); out != "" {
			all = append(all, out)
		}
	}
	return strings.Join(all, gap)
}

func (w writer) blockOf(node ast.Node) string {
	switch n := node.(type) {
	case *ast.Heading:
		if n.Level <= w.headings && n.HasChildren() {
			return strings.Repeat("#", n.Level) + " " + w.inline(n)
		}
		return w.styled(Bold, n)
	case *ast.ThematicBreak:
		return "──────────"
	case *ast.Blockquote:
		inner := w.within(Quote).blocks(n, "\n\n")
		if w.has(Quote) || inner == "" {
			return inner
		}
		return w.quote(inner)
	case *ast.List:
		return w.list(n)
	case *gfm.Table:
		return w.table(n)
	case *ast.FencedCodeBlock, *ast.CodeBlock:
		return w.codeBlock(n)
	}
	return w.inline(node)
}

func (w writer) codeBlock(n ast.Node) string {
	raw := strings.TrimRight(string(n.Lines().Value(w.source)), "\n")
	if strings.TrimSpace(raw) == "" {
		return ""
	}
	language := ""
	if fenced, ok := n.(*ast.FencedCodeBlock); ok {
		language = strings.ToLower(string(fenced.Language(w.source)))
	}
	if strings.Trim(language, "abcdefghijklmnopqrstuvwxyz0123456789+#-") != "" {
		language = ""
	}
	return w.block(language, raw)
}

func (w writer) list(n *ast.List) string {
	var items []string
	for item := n.FirstChild(); item != nil; item = item.NextSibling() {
		bullet := "• "
		if n.IsOrdered() {
			bullet = strconv.Itoa(n.Start+len(items)) + ". "
		} else if w.native {
			bullet = "- "
		}
		indent := strings.Repeat(" ", Length(bullet))
		var parts []string
		for child := item.FirstChild(); child != nil; child = child.NextSibling() {
			part := w.blockOf(child)
			switch {
			case !w.native && holdsCode(child): // which an indent would change
			case len(parts) > 0:
				part = prefix(indent, part)
			default:
				part = prefix(indent, part)[len(indent):]
			}
			parts = append(parts, part)
		}
		items = append(items, bullet+strings.Join(parts, "\n"))
	}
	return strings.Join(items, "\n")
}

func holdsCode(n ast.Node) bool {
	for child := n.FirstChild(); child != nil; child = child.NextSibling() {
		if child.Type() == ast.TypeBlock && holdsCode(child) {
			return true
		}
	}
	return n.IsRaw() || n.Kind() == gfm.KindTable
}

func prefix(mark, text string) string { return mark + strings.ReplaceAll(text, "\n", "\n"+mark) }

// widestColumn keeps one long cell from padding every row.
const widestColumn = 40

func (w writer) table(n *gfm.Table) string {
	cells := w
	if !w.native {
		cells.dialect = plain()
	}
	var rows [][]string
	widths := make([]int, len(n.Alignments))
	for row := n.FirstChild(); row != nil; row = row.NextSibling() {
		var texts []string
		for cell := row.FirstChild(); cell != nil && len(texts) < len(widths); cell = cell.NextSibling() {
			text := strings.ReplaceAll(cells.inline(cell), "\n", " ")
			widths[len(texts)] = min(max(widths[len(texts)], uniseg.StringWidth(text)), widestColumn)
			texts = append(texts, text)
		}
		rows = append(rows, texts)
	}
	var lines []string
	for _, row := range rows {
		if w.native {
			if lines = append(lines, "| "+strings.Join(row, " | ")+" |"); len(lines) == 1 {
				lines = append(lines, strings.Repeat("|---", len(row))+"|")
			}
			continue
		}
		for i, text := range row {
			row[i] += strings.Repeat(" ", max(widths[i]-uniseg.StringWidth(text), 0))
		}
		lines = append(lines, strings.TrimRight(strings.Join(row, " │ "), " "))
	}
	if out := strings.Join(lines, "\n"); w.native || strings.TrimSpace(out) == "" {
		return out
	}
	return w.block("", strings.Join(lines, "\n"))
}

func (w writer) inline(parent ast.Node) string {
	// Words are escaped together, because the parser cuts them wherever markup might have begun.
	var out, words strings.Builder
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		if n, ok := node.(*ast.Text); ok {
			if words.WriteString(resolve(n.Value(w.source))); n.SoftLineBreak() || n.HardLineBreak() {
				words.WriteByte('\n')
			}
			continue
		}
		out.WriteString(w.text(words.String()) + w.span(node))
		words.Reset()
	}
	return out.String() + w.text(words.String())
}

func (w writer) span(node ast.Node) string {
	switch n := node.(type) {
	case *ast.CodeSpan:
		var raw []byte
		for child := n.FirstChild(); child != nil; child = child.NextSibling() {
			if t, ok := child.(*ast.Text); ok {
				raw = append(raw, t.Value(w.source)...)
			}
		}
		return w.code(strings.ReplaceAll(string(raw), "\n", " "))
	case *ast.Emphasis:
		if n.Level == 1 {
			return w.styled(Italic, n)
		}
		return w.styled(Bold, n)
	case *gfm.Strikethrough:
		return w.styled(Strike, n)
	case *ast.Link:
		return w.linked(resolve(n.Destination), w.within(Link).inline(n))
	case *ast.Image:
		return w.linked(resolve(n.Destination), w.within(Link).inline(n))
	case *ast.AutoLink:
		return w.linked(string(n.Label(w.source)), "")
	}
	return w.inline(node)
}

func (w writer) styled(s Style, n ast.Node) string {
	inner := w.within(s).inline(n)
	if w.has(s) || inner == "" {
		return inner
	}
	return w.style(s, inner)
}

// linked links only to the web: other schemes mention people, or do things.
func (w writer) linked(address, label string) string {
	u, err := url.Parse(address)
	switch {
	case err == nil && (u.Scheme == "http" || u.Scheme == "https") && u.Host != "" && !w.has(Link):
		return w.link(strings.NewReplacer(" ", "%20", "<", "%3C", ">", "%3E", "|", "%7C", "`", "%60", `\`, "%5C").Replace(address), label)
	case label == "" || address == "":
		return cmp.Or(label, w.text(address), w.text("[]"))
	}
	return label + w.text(" ("+address+")")
}
