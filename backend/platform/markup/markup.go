// Package markup writes Markdown in each service's own markup. Whatever the
// text holds stays text: it loads no picture, carries no HTML and pings nobody.
package markup

import (
	"bytes"
	"html"
	"strings"
	"sync"
	"unicode"
	"unicode/utf16"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	goldhtml "github.com/yuin/goldmark/renderer/html"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// Length counts UTF-16 units. Some services count so, and the others count no more.
func Length(text string) (n int) {
	for _, r := range text {
		n += utf16.RuneLen(r)
	}
	return n
}

// Cut shortens a label to so many units.
func Cut(text string, most int) string {
	if Length(text) <= most {
		return text
	}
	n := 0
	for i, r := range text {
		if n += utf16.RuneLen(r); n >= most {
			return text[:i] + "…"
		}
	}
	return text
}

// markdown knows neither HTML nor link definitions, so that both stay as they were typed.
var markdown = sync.OnceValue(func() goldmark.Markdown {
	return goldmark.New(
		goldmark.WithParser(parser.NewParser(
			parser.WithBlockParsers(
				util.Prioritized(parser.NewSetextHeadingParser(), 100),
				util.Prioritized(parser.NewThematicBreakParser(), 200),
				util.Prioritized(parser.NewListParser(), 300),
				util.Prioritized(parser.NewListItemParser(), 400),
				util.Prioritized(parser.NewCodeBlockParser(), 500),
				util.Prioritized(parser.NewATXHeadingParser(), 600),
				util.Prioritized(parser.NewFencedCodeBlockParser(), 700),
				util.Prioritized(parser.NewBlockquoteParser(), 800),
				util.Prioritized(parser.NewParagraphParser(), 1000),
			),
			parser.WithInlineParsers(
				util.Prioritized(parser.NewCodeSpanParser(), 100),
				util.Prioritized(parser.NewLinkParser(), 200),
				util.Prioritized(parser.NewAutoLinkParser(), 300),
				util.Prioritized(parser.NewEmphasisParser(), 500),
			),
		)),
		goldmark.WithExtensions(extension.Table, extension.Strikethrough, extension.Linkify),
		goldmark.WithRendererOptions(goldhtml.WithHardWraps()),
	)
})

func parse(source string) (ast.Node, []byte) {
	if source = printable(source); tangled(source) {
		source = escape(source, "\\`*_~[]<>|#&+-.)", "")
	}
	data := []byte(source)
	return markdown().Parser().Parse(text.NewReader(data)), data
}

// tangled knows the shapes whose cost grows with the square of their length. They are shown as they were typed.
func tangled(source string) bool {
	const most = 50
	for line := range strings.Lines(source) {
		rest := strings.TrimLeft(line, ">-+*.)0123456789 \t")
		lead, depth := line[:len(line)-len(rest)], 0
		for _, mark := range []string{">", "- ", "+ ", "* ", ". ", ") ", "\t"} {
			depth += strings.Count(lead, mark)
		}
		if depth > most || strings.Count(line, "](") > 4*most || strings.Count(line, "|") > most && strings.Trim(line, ">|-: \t\n") == "" {
			return true
		}
	}
	return false
}

func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return -1
		}
		return r
	}, text)
}

// HTML is for Matrix and mail. A picture becomes a link to it.
func HTML(source string) string {
	root, data := parse(source)
	var pictures []*ast.Image
	_ = ast.Walk(root, func(n ast.Node, entering bool) (ast.WalkStatus, error) {
		if picture, ok := n.(*ast.Image); ok && entering {
			pictures = append(pictures, picture)
		}
		return ast.WalkContinue, nil
	})
	for _, picture := range pictures {
		link := ast.NewLink()
		if link.Destination = picture.Destination; !picture.HasChildren() {
			link.AppendChild(link, ast.NewString(picture.Destination))
		}
		for picture.HasChildren() {
			link.AppendChild(link, picture.FirstChild())
		}
		picture.Parent().ReplaceChild(picture.Parent(), picture, link)
	}
	var out bytes.Buffer
	_ = markdown().Renderer().Render(&out, data, root) // a buffer takes everything
	return strings.TrimSpace(out.String())
}

// joiner is invisible, and ends a name for the services that look for one.
const joiner = "\u2060"

// Defuse keeps each @name from being a mention. A mail address stays as it is.
func Defuse(text string) string {
	var b strings.Builder
	inWord := false
	for _, r := range text {
		if b.WriteRune(r); r == '@' && !inWord {
			b.WriteString(joiner)
		}
		inWord = r <= unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r))
	}
	return b.String()
}

// resolve undoes Markdown's escapes and character references, each only once.
func resolve(raw []byte) string {
	var out bytes.Buffer
	goldhtml.DefaultWriter.Write(buffer{&out}, raw)
	return printable(html.UnescapeString(out.String()))
}

type buffer struct{ *bytes.Buffer }

func (buffer) Buffered() int { return 0 }
func (buffer) Flush() error  { return nil }
