package prose

import (
	"html"
	"regexp"
	"strings"
	"sync"
	"unicode"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

var (
	// name is code that a sentence would make no sense without, such as that of a file.
	// It takes milliseconds to compile, which every start would pay.
	name    = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[~./]*[\pL\pN][\pL\pN ./_-]{0,29}$`) })
	times   = regexp.MustCompile(`\d( ?\* ?\d+)+`)
	address = regexp.MustCompile(`\bhttps?://(?:www\.)?([\w.-]*\w)(?:\S*[\w/])?`)
	// token may be a key or a hash. Once its underscores are spaces, no mask would know it.
	token = regexp.MustCompile(`[\w-]{24,}`)
	// stray marks are of emphasis that spans sentences, and of tables and tasks.
	stray = regexp.MustCompile("\\*+\\B|\\B\\*+|~~|`|\\b_+|_+\\b|^\\[[ xX]\\]")
)

// plain returns the words of some Markdown, or "" if it has none.
func plain(markdown string) string {
	source := []byte(times.ReplaceAllStringFunc(strings.TrimSpace(markdown), strings.NewReplacer("*", " × ").Replace))
	var b strings.Builder
	_ = ast.Walk(goldmark.DefaultParser().Parse(text.NewReader(source)), func(n ast.Node, entering bool) (ast.WalkStatus, error) {
		if !entering {
			return ast.WalkContinue, nil
		}
		switch n := n.(type) {
		case *ast.Text:
			b.Write(n.Value(source))
		case *ast.AutoLink:
			b.Write(n.Label(source))
		case *ast.CodeSpan:
			if code, ok := n.FirstChild().(*ast.Text); !ok || !name().Match(code.Value(source)) {
				return ast.WalkSkipChildren, nil
			}
		case *ast.Image:
			return ast.WalkSkipChildren, nil
		}
		return ast.WalkContinue, nil
	})
	words := html.UnescapeString(string(util.UnescapePunctuations([]byte(b.String()))))
	words = token.ReplaceAllStringFunc(words, func(word string) string {
		if strings.ContainsAny(word, "0123456789") {
			return ""
		}
		return word
	})
	words = stray.ReplaceAllString(address.ReplaceAllString(words, "$1"), "")
	words = strings.NewReplacer(" | ", ", ", "|", ", ", "_", " ").Replace(strings.Trim(words, "| "))
	words = strings.Join(strings.FieldsFunc(words, unsaid), " ")
	if !strings.ContainsFunc(words, func(r rune) bool { return unicode.In(r, unicode.L, unicode.N) }) {
		return ""
	}
	return words
}

// unsaid is true of space and of emoji, which voices would spell out by name.
func unsaid(r rune) bool {
	return unicode.IsSpace(r) || unicode.IsControl(r) || r >= 0x2300 && unicode.In(r, unicode.So, unicode.Sk, unicode.Variation_Selector)
}
