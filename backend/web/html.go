package web

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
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
	resolveLinks(body, at)
	markdown, err := converter.NewConverter(converter.WithPlugins(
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
	)).ConvertNode(body)
	c.Markdown = string(markdown)
	return c, err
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

// resolveLinks makes addresses whole, and drops those that lead to no other page.
func resolveLinks(root *html.Node, at *url.URL) {
	for n := range root.Descendants() {
		n.Attr = slices.DeleteFunc(n.Attr, func(a html.Attribute) bool { return a.Key == "title" })
		for i, a := range n.Attr {
			if a.Key != "href" && a.Key != "src" {
				continue
			}
			n.Attr[i].Val = ""
			if u, err := at.Parse(strings.TrimSpace(a.Val)); err == nil && !strings.HasPrefix(a.Val, "#") && u.Scheme != "javascript" && u.Scheme != "data" {
				n.Attr[i].Val = u.String()
			}
		}
	}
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
