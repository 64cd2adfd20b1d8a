package tui

import (
	"cmp"
	"math"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"
	"charm.land/lipgloss/v2"
	"github.com/dustin/go-humanize/english"

	"hermes/backend/chat"
	"hermes/backend/tui/paint"
)

// A panel is lines, with where the cursor is in them and what a click on each does.
type panel struct {
	lines  []string
	cursor *tea.Cursor
	hits   map[int]act
}

func plain(lines ...string) panel { return panel{lines: lines} }

// stack puts panels one below the other, and keeps the last lines if they are too many.
func stack(height int, panels ...panel) panel {
	all, top := panel{hits: map[int]act{}}, 0
	for _, p := range panels {
		all.lines = append(all.lines, p.lines...)
	}
	if over := len(all.lines) - max(1, height); over > 0 {
		all.lines, top = all.lines[over:], -over
	}
	for _, p := range panels {
		if p.cursor != nil {
			all.cursor = tea.NewCursor(p.cursor.X, max(0, top+p.cursor.Y))
		}
		for y, hit := range p.hits {
			all.hits[top+y] = hit
		}
		top += len(p.lines)
	}
	return all
}

// draw renews the frame, and prints what is due.
func (m *model) draw() tea.Cmd {
	if m.log.printing { // they were counted for the frame as it is
		return nil
	}
	var (
		screen panel
		cmd    tea.Cmd
	)
	switch {
	case m.log.keep:
		screen = m.fullScreen()
	case m.leaving:
		screen = plain("")
	default:
		screen = stack(m.height-1, plain(m.live(m.height)...), m.dock(m.height-1))
	}
	if !m.log.keep {
		cmd = m.log.print(m.page, m.height-len(screen.lines))
	}
	m.frame, m.hits = tea.NewView(strings.Join(screen.lines, "\n")), screen.hits
	m.frame.Cursor, m.frame.WindowTitle = screen.cursor, strings.TrimSuffix("Hermes · "+paint.Line(m.state.Chat.Title), " · ")
	if m.log.keep {
		m.frame.AltScreen, m.frame.MouseMode = true, tea.MouseModeCellMotion
	}
	if m.leaving && cmd == nil {
		return tea.Quit
	}
	return cmd
}

func (m *model) fullScreen() panel {
	dock := m.dock(m.height)
	room := m.height - len(dock.lines)
	lines, of := m.log.window(m.page, m.live(room), room)
	above := panel{lines: append(lines, make([]string, room-len(lines))...), hits: map[int]act{}}
	for y, e := range of {
		if e != nil {
			above.hits[y] = func(*model) tea.Cmd { e.open, e.drawn = !e.open, false; return nil }
		}
	}
	screen := stack(m.height, above, dock)
	if m.picker == nil {
		return screen
	}
	return m.overlay(screen)
}

// overlay lays the picker over the screen.
func (m *model) overlay(screen panel) panel {
	const widest, frame = 90, 4
	p := m.page.Page
	p.Width = max(1, min(widest, p.Width-frame))
	inner := m.drawPicker(p, m.height-frame)
	box := lipgloss.NewStyle().Border(lipgloss.RoundedBorder()).Padding(0, 1).Width(p.Width + frame).Render(strings.Join(inner.lines, "\n"))
	x, y := max(0, (m.page.Width-p.Width-frame)/2), max(0, min(2, m.height-len(inner.lines)-2))
	drawn := lipgloss.NewCompositor(lipgloss.NewLayer(strings.Join(screen.lines, "\n")), lipgloss.NewLayer(box).X(x).Y(y).Z(1)).Render()
	placed := stack(m.height, plain(make([]string, y+1)...), inner)
	if placed.lines = strings.Split(drawn, "\n"); placed.cursor != nil {
		placed.cursor.X += x + frame/2
	}
	return placed
}

// live is what is still going on: the end of the reply, and the calls that run. Of a long reply it draws little more than room lines.
func (m *model) live(room int) (lines []string) {
	const thoughtLines, thoughtBytes = 3, 2000
	p, draft := m.page, m.state.Draft
	switch {
	case draft.Text != "":
		lines = p.reply(paint.Ending(strings.TrimPrefix(draft.Text, m.told.draft), room))
	case draft.Reasoning != "" && p.ShowReasoning && !p.Focus:
		lines = p.Marked("  ", p.Dim, strings.TrimSpace(draft.Reasoning[max(0, len(draft.Reasoning)-thoughtBytes):]))
		lines = lines[max(0, len(lines)-thoughtLines):]
	case m.state.Activity.Status == chat.Running && !p.hidesTools():
		for _, call := range chat.OpenCalls(m.state.Messages) {
			lines = append(lines, p.Running(call, m.state.Outputs[call.ID])...)
		}
	}
	if m.jobs.output != "" {
		lines = append(lines, p.Hang("  ", "", func(p paint.Page) []string { return p.Verbatim(nil, m.jobs.output) })...)
	}
	if lines == nil {
		return nil
	}
	return slices.Insert(lines, 0, "")
}

// dock is where the user acts.
func (m *model) dock(height int) panel {
	p := m.page
	above := plain(slices.Concat([]string{""}, m.unattended(), m.activity(), m.queue())...)
	if m.picker != nil && !m.log.keep {
		return stack(height, above, plain(p.Rule()), m.drawPicker(p.Page, height-len(above.lines)-1))
	}
	var attached []string
	if n := len(m.composer.images); n > 0 {
		attached = append(attached, p.Cut(p.Dim.Styled("  "+english.Plural(n, "image", "")+" attached · Backspace removes")))
	}
	below := m.composer.suggestions.draw(p.Page, min(8, m.height/3), func(m *model, i int) tea.Cmd {
		m.composer.suggestions.at = i
		return m.acceptSuggestion()
	})
	if len(below.lines) == 0 {
		below = plain(m.statusBar()...)
	}
	question, field := m.question(), m.composer.draw(m.placeholder())
	whole := stack(math.MaxInt, question, plain(p.Rule()), plain(attached...), field, plain(p.Rule()), below)
	if len(question.lines) > 0 && len(whole.lines) > height { // the choices matter more than the trim
		return stack(height, question, field)
	}
	return stack(height, above, whole)
}

// drawPicker leaves a picker open when a question comes, since keys that were meant for it might answer.
func (m *model) drawPicker(p paint.Page, height int) panel {
	if m.asking.question.ID == "" {
		return m.picker.draw(p, height)
	}
	return stack(height, m.picker.draw(p, height-1), plain(p.Cut(p.Accent.Styled("? Hermes has a question · Esc goes to it"))))
}

func (m *model) queue() (lines []string) {
	p := m.page
	show := func(kind, text string) {
		lines = append(lines, p.Cut(p.Dim.Styled("  "+kind+": "+paint.Line(text[:min(len(text), 8*p.Width)]))))
	}
	for _, q := range m.state.Activity.Queue {
		show(map[bool]string{false: "Queued", true: "Steering"}[q.Steer], q.Text)
	}
	for _, j := range m.jobs.waiting {
		show("Next", cmp.Or(j.echo, j.lost.Text, "…"))
	}
	return p.Head(lines, 3)
}

func (m *model) placeholder() string {
	q := m.asking.question
	switch {
	case q.Approval != nil:
		return "A number, y or n; then Enter"
	case q.Clarify != nil:
		return "Your answer; Esc skips"
	case m.state.Activity.Status != chat.Idle:
		return map[string]string{"interrupt": "A message interrupts", "queue": "A message is queued", "steer": "A message steers"}[m.page.BusyInputMode]
	case len(m.state.Activity.Queue) > 0:
		return "Enter sends what is queued; Alt+↑ takes it back"
	}
	return "Ask anything, or / for commands"
}

func (m *model) wheel(by int) {
	const linesPerNotch = 3
	if m.picker != nil {
		m.picker.list.move(by)
	} else {
		m.log.scroll = max(0, m.log.scroll-by*linesPerNotch)
	}
}
