package botserver

import (
	"bytes"
	"regexp"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	"golang.org/x/net/html"
)

// atName is what the services that read mentions from text take for one.
var atName = regexp.MustCompile(`(^|[^\pL\pN])@\w`)

// showHTML gives a message what a reader sees of some HTML, and returns the text that is not code.
func (m *Message) showHTML(source string) (prose string) {
	styles := map[string]string{"strong": "bold", "em": "italic", "del": "strikethrough", "code": "code", "a": "link", "img": "picture", "script": "script"}
	var all, outside strings.Builder
	var walk func(n *html.Node, inCode bool)
	walk = func(n *html.Node, inCode bool) {
		start := all.Len()
		if n.Type == html.TextNode {
			if all.WriteString(n.Data); !inCode {
				outside.WriteString(n.Data + " ")
			}
		}
		for child := range n.ChildNodes() {
			walk(child, inCode || n.Data == "code")
		}
		if style := styles[n.Data]; n.Type == html.ElementNode && style != "" {
			m.Styled = append(m.Styled, style+":"+all.String()[start:])
		}
	}
	root, _ := html.Parse(strings.NewReader(source))
	walk(root, false)
	m.Text = strings.TrimSpace(all.String())
	return outside.String()
}

// showMarkdown reads CommonMark, which Discord's and Mattermost's are close to.
func (m *Message) showMarkdown(source string) (prose string) {
	var out bytes.Buffer
	_ = goldmark.New(goldmark.WithExtensions(extension.Strikethrough)).Convert([]byte(source), &out)
	prose = m.showHTML(out.String())
	if m.Text == "" {
		m.Text = source
	}
	return prose
}

var (
	slackSpan  = regexp.MustCompile("(?s)```\n(.*?)\n```|`([^`\n]+)`|<([^>]*)>|\\B\\*(\\S[^*\n]*)\\*\\B|\\b_(\\S[^_\n]*)_\\b|\\B~(\\S[^~\n]*)~\\B")
	slackPlain = strings.NewReplacer("&lt;", "<", "&gt;", ">", "&amp;", "&")
)

func (m *Message) showMrkdwn(source string) {
	m.Pings = strings.Contains(source, "<!") || strings.Contains(source, "<@")
	m.Text = slackPlain.Replace(slackSpan.ReplaceAllStringFunc(source, func(span string) string {
		groups := slackSpan.FindStringSubmatch(span)[1:]
		inner := strings.Join(groups, "")
		for i, style := range []string{"code", "code", "link", "bold", "italic", "strikethrough"} {
			if groups[i] == "" {
				continue
			}
			if _, label, ok := strings.Cut(inner, "|"); ok && style == "link" {
				inner = label
			}
			m.Styled = append(m.Styled, style+":"+slackPlain.Replace(inner))
		}
		return inner
	}))
}
