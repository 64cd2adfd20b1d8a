package tui

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"
	"github.com/dustin/go-humanize/english"

	"hermes/backend/battery"
	"hermes/backend/chat"
	"hermes/backend/fsutil"
	"hermes/backend/spend"
	"hermes/backend/terminal"
	"hermes/backend/tui/paint"
	"hermes/backend/voice"
)

const spinStep = 120 * time.Millisecond

func (m *model) greet() {
	m.add(0, func(p page, _ bool) []string {
		title := p.Accent.Styled("☤ ") + p.Bold.Styled("Hermes") + p.Dim.Styled("  "+paint.Line(shortPath(m.state.Chat.Dir)))
		return append([]string{p.Cut(title)}, p.Marked("  ", p.Dim, "/help lists the commands, and /keys the keys.")...)
	})
	for _, warning := range m.options.Warnings {
		m.add(0, func(p page, _ bool) []string { return p.Marked(p.Accent.Styled("! "), nil, warning) })
	}
}

func shortPath(path string) string {
	if home, err := os.UserHomeDir(); err == nil && fsutil.Within(home, path) {
		rest, _ := filepath.Rel(home, path)
		return filepath.Join("~", rest)
	}
	return path
}

// doing says what the user is waiting for, if anything.
func (m *model) doing() string {
	a := m.state.Activity
	switch {
	case m.speech.Phase == voice.Recording:
		return "Listening"
	case m.speech.Phase == voice.Transcribing:
		return "Transcribing"
	case a.Wait != nil:
		return paint.Line(a.Wait.Reason)
	case a.Status == chat.Running && m.state.Draft.Text == "" && m.state.Draft.Reasoning != "":
		return "Thinking"
	case a.Status == chat.Running, m.jobs.cancel != nil:
		return "Working"
	case m.speech.Phase == voice.Speaking:
		return "Speaking"
	}
	return ""
}

// spin wakes the model only while something moves.
func (m *model) spin() tea.Cmd {
	if m.doing() == "" {
		m.busySince = time.Time{}
		return nil
	}
	if m.busySince.IsZero() {
		m.busySince = time.Now()
	}
	if m.spinning {
		return nil
	}
	m.spinning = true
	return after(spinStep, func(m *model) tea.Cmd { m.spinning = false; return nil })
}

func (m *model) activity() []string {
	p, doing, since := m.page, m.doing(), time.Since(m.busySince)
	if doing == "" || m.state.Activity.Status == chat.Idle && since < spinStep { // a quick command does not flash
		return nil
	}
	frames, known := map[string]string{"ascii": `| / - \`, "emoji": "🌑 🌒 🌓 🌔 🌕 🌖 🌗 🌘", "kaomoji": "(o_o) (o_o) (o_O) (o_O) (O_o) (O_o) (-_-)"}[p.Indicator]
	if !known {
		frames = "⠋ ⠙ ⠹ ⠸ ⠼ ⠴ ⠦ ⠧ ⠇ ⠏"
	}
	all := strings.Fields(frames)
	mark := p.Accent.Styled(all[int(since/spinStep)%len(all)] + " ")
	return p.Hang(mark, "", func(p paint.Page) []string {
		return p.Wrap(doing + p.Dim.Styled(fmt.Sprintf(" · %v · Esc stops", since.Truncate(time.Second))))
	})
}

// keepTime renews the clock and the battery of the status bar.
func (m *model) keepTime() tea.Cmd {
	return tea.Batch(m.readBattery(), after(time.Minute, (*model).keepTime))
}

func (m *model) readBattery() tea.Cmd {
	if !m.page.Battery {
		return nil
	}
	return func() tea.Msg {
		status := battery.Read(m.ctx)
		return act(func(m *model) tea.Cmd { m.battery = status; return nil })
	}
}

func contextUse(used, window int) string {
	if window == 0 {
		return paint.Tokens(used) + " tokens"
	}
	return fmt.Sprintf("%s/%s (%d%%)", paint.Tokens(used), paint.Tokens(window), 100*used/window)
}

func (m *model) statusBar() []string {
	p := m.page
	switch {
	case m.hint != "":
		return []string{p.Cut(p.Accent.Styled("  " + m.hint))}
	case m.log.scroll > 0:
		return []string{p.Cut(p.Dim.Styled("  More below · Ctrl+End goes there"))}
	case !p.StatusBar:
		return nil
	}
	// Where there is no room for all, the last go first.
	parts, line := slices.Concat(m.badges(), m.figures()), ""
	for n := len(parts); n > 0 && (line == "" || ansi.StringWidth(line) > p.Width); n-- {
		line = "  " + strings.Join(parts[:n], p.Dim.Styled(" · "))
	}
	return []string{p.Cut(line)}
}

// badges are for the states that the user must not forget.
func (m *model) badges() (parts []string) {
	p := m.page
	show := func(wanted bool, style ansi.Style, text string) {
		if wanted {
			parts = append(parts, style.Styled(text))
		}
	}
	charge := p.Good
	if m.battery.Percent <= 20 {
		charge = p.Bad
	} else if m.battery.Percent <= 50 {
		charge = p.Accent
	}
	show(p.Battery && m.battery.Present, charge, fmt.Sprintf("battery %d%%", m.battery.Percent))
	show(m.state.Activity.Yolo || m.Settings.LastGood().Approvals.Mode == "off", p.Bad, "YOLO")
	show(m.speech.Open, p.Accent, "microphone on")
	show(p.Focus, p.Accent, "◉ focus")
	show(len(m.composer.stash) > 0, p.Accent, english.Plural(len(m.composer.stash), "draft", "")+" put by")
	return parts
}

func (m *model) figures() []string {
	c := m.state.Chat
	parts := []string{strings.TrimSpace(paint.Line(cmp.Or(c.Model, "no model") + " " + c.Effort)), contextUse(c.ContextUsed, c.ContextWindow)}
	if c.Usage.Cost > 0 {
		parts = append(parts, spend.Cost(c.Usage))
	}
	if n := count(m.state.Messages, func(m chat.Message) bool { return m.Kind == chat.Summary }); n > 0 {
		parts = append(parts, english.Plural(n, "summary", "summaries"))
	}
	if n := count(m.Processes(c.ID), func(p *terminal.Process) bool { return p.Status() == terminal.Running }); n > 0 {
		parts = append(parts, fmt.Sprintf("%d in the background", n))
	}
	parts = append(parts, fmt.Sprintf("%d min", int(time.Since(m.began).Minutes())), paint.Line(shortPath(c.Dir)))
	for i, part := range parts {
		parts[i] = m.page.Dim.Styled(part)
	}
	return parts
}

func count[T any](items []T, counts func(T) bool) (n int) {
	for _, item := range items {
		if counts(item) {
			n++
		}
	}
	return n
}
