package importer

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/goccy/go-yaml"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"

	"hermes/backend/fsutil"
	"hermes/backend/memory"
)

var (
	frontMatter = pattern(`(?s)\A\s*---[ \t]*\n(\w+:.*?\n)---[ \t]*(\n|\z)`)
	// include is a line by which one of Claude Code's files takes in another.
	include = pattern(`(?im)^[ \t]*(?:[-*] +)?@(\S+\.md)[ \t]*$`)
	marker  = pattern(`^\s*([-*+]|\d+[.)])\s*`)
	// unfilled is a line of a template, such as "**Name:**" or "Pronouns: _(optional)_".
	unfilled = pattern(`^([^\n]{0,40}:[* ]*)?([_*]\(.*\)[_*])?$`)
	fileName = pattern(`(?i)^\w+\.md\b`)
)

// addNotes makes entries of a Markdown file, and of those that it includes.
func (s *Setup) addNotes(target, path string) {
	if s.whole[path] {
		return
	}
	source := s.text(path, maxMarkdown)
	scope, body := cutFrontMatter(source)
	above := strings.Count(source[:len(source)-len(body)], "\n")
	for _, p := range passages(body) {
		for _, found := range include().FindAllStringSubmatch(p.text, -1) {
			included := fsutil.Abs(filepath.Dir(path), found[1])
			if _, err := os.Stat(included); err != nil {
				s.skip("file", found[1], s.name(path)+" includes it, but it is not there")
			}
			s.addNotes(target, included)
		}
		note := strings.TrimSpace(include().ReplaceAllString(p.text, ""))
		if unfilled().MatchString(note) {
			continue
		}
		if heading := strings.Trim(scope+" > "+p.heading, " >"); heading != "" {
			note = heading + ": " + note
		}
		where := fmt.Sprintf("%s, line %d", s.name(path), above+p.line)
		if s.holdsSecret(note, shortSecret) {
			s.skip("note", where, "it seems to hold a secret")
		} else if err := memory.Check(note); err != nil {
			s.skip("note", where, err.Error())
		} else {
			s.notes = append(s.notes, entry{target, note, path})
		}
	}
}

// cutFrontMatter also words the paths to which a rule of Claude Code is limited.
func cutFrontMatter(source string) (scope, body string) {
	found := frontMatter().FindStringSubmatch(source)
	if found == nil {
		return "", source
	}
	var fields tree
	var paths []string
	if yaml.Unmarshal([]byte(found[1]), &fields) != nil || decode(fields["paths"], &paths) != nil {
		paths = strings.Fields(strings.TrimPrefix(found[1], "paths:")) // a bare **/*.go is not YAML, but is often written
	}
	if len(paths) > 0 {
		scope = "For " + strings.Join(paths, " ")
	}
	return scope, source[len(found[0]):]
}

// A passage is as much of a document as can stand alone under its headings.
type passage struct {
	heading, text string
	line          int
}

// passages gives each paragraph and each item of a list. Code, a table, and whatever follows a colon, stay with what leads up to them.
func passages(source string) (all []passage) {
	var headings [6]string
	open := false
	for _, b := range blocks(source) {
		piece := strings.TrimRight(b.text, " \t\n")
		switch node := b.node.(type) {
		case *ast.Heading:
			clear(headings[node.Level-1:])
			if title := strings.TrimSpace(string(node.Lines().Value([]byte(source)))); !fileName().MatchString(title) {
				headings[node.Level-1] = title
			}
			open = false
			continue
		case *ast.ThematicBreak:
			open = false
			continue
		case *ast.HTMLBlock:
			if strings.HasPrefix(piece, "<!--") && strings.HasSuffix(piece, "-->") {
				continue
			}
		case *ast.ListItem:
			piece = marker().ReplaceAllString(piece, "")
		}
		if open && (b.node.IsRaw() && b.node.Kind() != ast.KindHTMLBlock || strings.HasPrefix(piece, "|") || introduces(b.node.PreviousSibling(), source)) {
			all[len(all)-1].text += "\n" + piece
			continue
		}
		all, open = append(all, passage{joinHeadings(headings[:]), strings.TrimSpace(piece), b.line}), true
	}
	return all
}

func joinHeadings(headings []string) (joined string) {
	for _, heading := range headings {
		if heading != "" {
			joined += " > " + heading
		}
	}
	return strings.TrimPrefix(joined, " > ")
}

// introduces reports whether a node is a paragraph that ends in a colon.
func introduces(node ast.Node, source string) bool {
	return ast.IsParagraph(node) && strings.HasSuffix(strings.TrimRight(string(node.Lines().Value([]byte(source))), " \t\n*_"), ":")
}

type block struct {
	node        ast.Node
	text        string
	start, line int
}

// blocks cuts a document at its top level. A list is cut into its items, unless it is numbered or introduced.
func blocks(source string) (all []block) {
	add := func(node ast.Node) {
		start := node.Pos()
		if node.Kind() == ast.KindHeading && node.Lines().Len() > 0 {
			start = node.Lines().At(0).Start // one that is underlined has the position of that line
		}
		b := block{node: node, start: strings.LastIndexByte(source[:min(max(start, 0), len(source))], '\n') + 1, line: 1}
		if n := len(all); n > 0 {
			last := &all[n-1]
			b.start = max(b.start, last.start)
			last.text = source[last.start:b.start]
			b.line = last.line + strings.Count(last.text, "\n")
		} else {
			b.line += strings.Count(source[:b.start], "\n")
		}
		b.text = source[b.start:]
		all = append(all, b)
	}
	for node := goldmark.DefaultParser().Parse(text.NewReader([]byte(source))).FirstChild(); node != nil; node = node.NextSibling() {
		if list, ok := node.(*ast.List); !ok || list.IsOrdered() || introduces(node.PreviousSibling(), source) {
			add(node)
			continue
		}
		for item := node.FirstChild(); item != nil; item = item.NextSibling() {
			add(item)
		}
	}
	return all
}
