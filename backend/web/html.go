package web

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/JohannesKaufmann/dom"
	"github.com/JohannesKaufmann/html-to-markdown/v2/converter"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/base"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/commonmark"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/strikethrough"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/table"
	"golang.org/x/net/html"
)

// converted is a page's HTML as Markdown.
type converted struct {
	Page
	// length counts the bytes of its words alone.
	length int
	// scripted is set if a browser might show something else.
	scripted bool
}

func convert(source string, at *url.URL) (c converted, err error) {
	root, err := html.Parse(strings.NewReader(source))
	if err != nil {
		return c, fmt.Errorf("its HTML cannot be read: %w", err)
	}
	for n := range root.Descendants() {
		switch dom.NodeName(n) {
		case "title":
			if n.Namespace == "" { // drawings have titles too
				c.Title = cmp.Or(c.Title, words(n))
			}
		case "base":
			if u, err := at.Parse(attr(n, "href")); err == nil {
				at = u
			}
		case "script":
			c.scripted = c.scripted || !strings.Contains(attr(n, "type"), "json")
		case "meta":
			c.scripted = c.scripted || strings.EqualFold(attr(n, "http-equiv"), "refresh")
		}
	}
	remove(root, isUnread)
	body := content(root)
	c.length = len(words(body))
	for n := range body.Descendants() {
		tidy(n, at)
	}
	markdown, err := newConverter().ConvertNode(body)
	c.Markdown = string(markdown)
	return c, err
}

// newConverter escapes nothing, since a model reads the result and would copy child\_process as it stands.
func newConverter() *converter.Converter {
	c := converter.NewConverter(converter.WithEscapeMode(converter.EscapeModeDisabled), converter.WithPlugins(
		base.NewBasePlugin(),
		commonmark.NewCommonmarkPlugin(
			commonmark.WithListEndComment(false),
			commonmark.WithLinkEmptyHrefBehavior(commonmark.LinkBehaviorSkip),
			commonmark.WithLinkEmptyContentBehavior(commonmark.LinkBehaviorSkip),
		),
		strikethrough.NewStrikethroughPlugin(),
		table.NewTablePlugin(
			table.WithHeaderPromotion(true),
			table.WithNewlineBehavior(table.NewlineBehaviorPreserve),
			table.WithCellPaddingBehavior(table.CellPaddingBehaviorMinimal),
		),
	))
	plain := strings.NewReplacer("&lt;", "<", "&gt;", ">")
	c.Register.TextTransformer(func(_ converter.Context, text string) string { return plain.Replace(text) }, converter.PriorityLate)
	return c
}

// content returns the part of a page that is its own: what it marks as that, or else all
// but the site's furniture. Where either would leave too little, the marks are wrong.
func content(root *html.Node) *html.Node {
	all := len(words(root))
	for _, name := range []string{"main", "article"} {
		marked := dom.FindAllNodes(root, func(n *html.Node) bool { return dom.NodeName(n) == name || attr(n, "role") == name })
		if len(marked) == 1 && len(words(marked[0])) >= all/4 {
			root = marked[0]
			break
		}
	}
	rest := len(words(root))
	for _, n := range outermost(root, isFurniture) {
		rest -= len(words(n))
	}
	if rest > 0 {
		remove(root, isFurniture)
	}
	return root
}

func isUnread(n *html.Node) bool {
	switch dom.NodeName(n) {
	case "head", "script", "style", "noscript", "template", "svg", "iframe", "select", "textarea":
		return true
	case "img":
		return attr(n, "alt") == "" || strings.HasPrefix(attr(n, "src"), "data:")
	case "a": // the mark beside a heading, for linking to it
		return strings.HasPrefix(attr(n, "href"), "#") && strings.Trim(words(n), "¶#§\u200b") == ""
	case "html", "body": // hidden only until a script has run
		return false
	}
	hidden, isHidden := dom.GetAttribute(n, "hidden")
	isHidden = isHidden && hidden != "until-found" || strings.Contains(strings.ReplaceAll(attr(n, "style"), " ", ""), "display:none")
	return isHidden && attr(n, "role") != "tabpanel"
}

func isFurniture(n *html.Node) bool {
	switch dom.NodeName(n) {
	case "nav", "dialog":
		return true
	case "header", "footer", "aside": // within the text, they hold its heading or its notes
		for above := range n.Ancestors() {
			if slices.Contains([]string{"main", "article", "section"}, dom.NodeName(above)) || attr(above, "role") == "main" {
				return false
			}
		}
		return true
	}
	return slices.Contains([]string{"navigation", "banner", "contentinfo", "search", "dialog"}, attr(n, "role"))
}

// tidy prepares an element for Markdown.
func tidy(n *html.Node, at *url.URL) {
	const maxSpan = 30 // every cell that is spanned gets written out
	if tex := attr(n, "alttext"); tex != "" && n.Data == "math" {
		n.FirstChild, n.LastChild = nil, nil
		n.AppendChild(&html.Node{Type: html.TextNode, Data: "$" + tex + "$"})
	}
	if n.Type == html.TextNode && strings.Contains(n.Data, "|") && inCell(n) { // or it would start another column
		n.Data = strings.ReplaceAll(n.Data, "|", `\|`)
	}
	for i, a := range n.Attr {
		switch a.Key {
		case "title":
			n.Attr[i].Val = ""
		case "colspan", "rowspan":
			span, _ := strconv.Atoi(a.Val)
			n.Attr[i].Val = strconv.Itoa(min(max(span, 1), maxSpan))
		case "href", "src":
			n.Attr[i].Val = resolve(at, a.Val)
		}
	}
}

// inCell reports whether text is in a cell of a table, and not in a block of code there, which some sites lay out that way.
func inCell(n *html.Node) bool {
	for above := range n.Ancestors() {
		switch dom.NodeName(above) {
		case "td", "th":
			return true
		case "pre":
			return false
		}
	}
	return false
}

// resolve makes an address whole, or empty if it leads to no other page.
func resolve(at *url.URL, address string) string {
	u, err := at.Parse(strings.TrimSpace(address))
	if err != nil || strings.HasPrefix(address, "#") || u.Scheme == "javascript" || u.Scheme == "data" {
		return ""
	}
	return u.String()
}

func outermost(root *html.Node, match func(*html.Node) bool) (found []*html.Node) {
	for n := range root.ChildNodes() {
		if match(n) {
			found = append(found, n)
		} else {
			found = append(found, outermost(n, match)...)
		}
	}
	return found
}

func remove(root *html.Node, match func(*html.Node) bool) {
	for _, n := range outermost(root, match) {
		dom.RemoveNode(n)
	}
}

func attr(n *html.Node, name string) string { return dom.GetAttributeOr(n, name, "") }

func words(n *html.Node) string { return strings.Join(strings.Fields(dom.CollectText(n)), " ") }
