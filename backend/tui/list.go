package tui

import (
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"
	"github.com/sahilm/fuzzy"

	"hermes/backend/tui/paint"
)

// An item is something to choose.
type item struct {
	label, detail string
	choose        act
}

// A list is items, of which the one at is highlighted.
type list struct {
	items []item
	at    int
}

func (l *list) move(by int) {
	if n := len(l.items); n > 0 {
		l.at = ((l.at+by)%n + n) % n
	}
}

func (l *list) draw(p paint.Page, height int, click func(m *model, i int) tea.Cmd) panel {
	height = max(1, height)
	first := max(0, min(l.at-height/2, len(l.items)-height))
	shown, column := l.items[first:min(len(l.items), first+height)], 0
	for _, it := range shown {
		column = max(column, min(ansi.StringWidth(paint.Line(it.label)), p.Width*3/5))
	}
	out := panel{hits: map[int]act{}}
	for y, it := range shown {
		label := "  " + paint.Line(it.label)
		if first+y == l.at {
			label = p.Accent.Styled("› " + paint.Line(it.label))
		}
		out.lines = append(out.lines, p.Cut(paint.Pad(label, column+2)+p.Dim.Styled(strings.TrimRight("  "+paint.Line(it.detail), " "))))
		out.hits[y] = func(m *model) tea.Cmd { return click(m, first+y) }
	}
	return out
}

// matching has the items whose labels match first, best first, and then those whose details hold the query.
func matching(items []item, query string) (found []item) {
	if query = strings.TrimSpace(query); query == "" {
		return items
	}
	labels := make([]string, len(items))
	for i, it := range items {
		labels[i] = it.label
	}
	matches := fuzzy.Find(query, labels)
	for _, match := range matches {
		found = append(found, items[match.Index])
	}
	for i, it := range items {
		listed := func(m fuzzy.Match) bool { return m.Index == i }
		if strings.Contains(strings.ToLower(it.detail), strings.ToLower(query)) && !slices.ContainsFunc(matches, listed) {
			found = append(found, it)
		}
	}
	return found
}
