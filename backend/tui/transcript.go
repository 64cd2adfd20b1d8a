package tui

import (
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"hermes/backend/config"
	"hermes/backend/tui/paint"
)

// page is all that decides how an entry looks.
type page struct {
	paint.Page
	config.Display
}

// An entry is a finished piece of the transcript.
type entry struct {
	// message is the id of the one that it shows, or streaming, or 0.
	message int64
	// draw is told whether the entry has been clicked open.
	draw   func(p page, open bool) []string
	open   bool
	drawn  bool
	cached []string
}

const streaming = -1

func (e *entry) lines(p page) []string {
	if !e.drawn {
		if e.cached, e.drawn = e.draw(p, e.open), true; len(e.cached) > 0 {
			e.cached = slices.Insert(e.cached, 0, "")
		}
	}
	return e.cached
}

// transcript keeps its entries if the screen is full, and otherwise until they are printed.
type transcript struct {
	keep    bool
	entries []*entry
	// scroll is how many lines lie below the screen.
	scroll int
	// unprinted follows the lines that are on their way to the terminal while printing is set.
	unprinted []string
	printing  bool
}

func (m *model) add(message int64, draw func(p page, open bool) []string) {
	e := &entry{message: message, draw: draw}
	if m.log.entries = append(m.log.entries, e); m.log.scroll > 0 { // what is being read stays where it is
		m.log.scroll += len(e.lines(m.page))
	}
}

// note adds something that is no message, in from the margin.
func (m *model) note(draw func(paint.Page) []string) {
	m.add(0, func(p page, _ bool) []string { return p.Hang("  ", "", draw) })
}

func (m *model) remark(text string) {
	m.note(func(p paint.Page) []string { return p.Text(p.Dim, text) })
}

func (m *model) complain(err error) {
	if err != nil {
		f := m.Explain(err)
		m.report(strings.TrimSpace(f.Message + "\n" + f.Hint))
	}
}

func (m *model) report(problem string) {
	m.add(0, func(p page, _ bool) []string { return p.Marked(p.Bad.Styled("✗ "), p.Bad, problem) })
}

func (t *transcript) invalidate() {
	for _, e := range t.entries {
		e.drawn = false
	}
}

func (t *transcript) remove(gone func(message int64) bool) {
	t.entries = slices.DeleteFunc(t.entries, func(e *entry) bool { return gone(e.message) })
}

// print sends the next lines to the scrollback. Bubble Tea loses its place if
// more come at once than fit above the frame.
func (t *transcript) print(p page, room int) tea.Cmd {
	for _, e := range t.entries {
		t.unprinted = append(t.unprinted, e.lines(p)...)
	}
	if t.entries = nil; len(t.unprinted) == 0 {
		return nil
	}
	n := min(max(1, room), len(t.unprinted))
	text := strings.Join(t.unprinted[:n], "\n")
	if text == "" {
		text = " " // it would skip an empty line
	}
	t.unprinted, t.printing = t.unprinted[n:], true
	printed := act(func(m *model) tea.Cmd { m.log.printing = false; return nil })
	return tea.Sequence(tea.Println(text), func() tea.Msg { return printed })
}

// window returns the lines that show above tail, with the entry that each is of. It draws only as far back as it must.
func (t *transcript) window(p page, tail []string, height int) (lines []string, of []*entry) {
	if t.scroll == 0 {
		lines, of = slices.Clone(tail), make([]*entry, len(tail))
		slices.Reverse(lines)
	}
	for _, e := range slices.Backward(t.entries) {
		if len(lines) >= height+t.scroll {
			break
		}
		for _, line := range slices.Backward(e.lines(p)) {
			lines, of = append(lines, line), append(of, e)
		}
	}
	t.scroll = max(0, min(t.scroll, len(lines)-height))
	end := min(len(lines), t.scroll+height)
	lines, of = lines[t.scroll:end], of[t.scroll:end]
	slices.Reverse(lines)
	slices.Reverse(of)
	return lines, of
}
