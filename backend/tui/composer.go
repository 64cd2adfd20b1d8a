package tui

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"charm.land/bubbles/v2/textarea"
	tea "charm.land/bubbletea/v2"
	"charm.land/lipgloss/v2"
	"github.com/dustin/go-humanize/english"

	"hermes/backend/chat"
	"hermes/backend/tui/paint"
)

// pastedLines is the most that a paste may have and still be shown in the field.
const pastedLines = 5

// composer is the message that is being written.
type composer struct {
	area   textarea.Model
	images []chat.Image
	// pastes alternates the marks that stand in the text with what each stands for.
	pastes      []string
	stash       []chat.Input
	history     history
	suggestions list
}

func newComposer(h history) composer {
	const mostRows = 10_000
	area := textarea.New()
	area.ShowLineNumbers, area.DynamicHeight, area.MaxContentHeight, area.MaxWidth = false, true, mostRows, 0
	area.KeyMap.InsertNewline.SetKeys("alt+enter", "ctrl+j", "shift+enter")
	area.KeyMap.Paste.SetEnabled(false)
	area.SetVirtualCursor(false)
	area.Focus()
	return composer{area: area, history: h}
}

func (c *composer) restyle(t paint.Theme) {
	state := textarea.StyleState{Placeholder: lipgloss.NewStyle().Faint(true), Selection: lipgloss.NewStyle().Reverse(true)}
	c.area.SetStyles(textarea.Styles{Focused: state, Blurred: state})
	c.area.SetPromptFunc(2, func(line textarea.PromptInfo) string {
		if line.LineNumber > 0 {
			return "  "
		}
		return t.Accent.Styled("› ")
	})
}

func (c *composer) resize(width, mostRows int) {
	c.area.MaxHeight = max(1, mostRows)
	c.area.SetWidth(width)
}

func (c *composer) draw(placeholder string) panel {
	c.area.Placeholder = paint.Page{Width: c.area.Width()}.Cut(placeholder)
	return panel{lines: strings.Split(c.area.View(), "\n"), cursor: c.area.Cursor()}
}

// insert puts text at the cursor. The field would turn tabs into spaces, so text
// with any, or with more than so many lines, is kept aside and a mark stands for it.
func (c *composer) insert(text string, mostLines int) {
	const bytesPerLine = 200
	lines := strings.Count(strings.TrimRight(text, "\n"), "\n") + 1
	if lines > mostLines || len(text) > mostLines*bytesPerLine || paint.Clean(text) != text {
		mark := fmt.Sprintf("[Text %d: %s]", len(c.pastes)/2+1, english.Plural(lines, "line", ""))
		c.pastes, text = append(c.pastes, mark, text), mark
	}
	c.area.InsertString(text)
	c.area, _ = c.area.Update(tea.PasteMsg{}) // scrolls to the cursor
}

func (c *composer) text() string { return strings.NewReplacer(c.pastes...).Replace(c.area.Value()) }

func (c *composer) empty() bool { return c.area.Value() == "" && len(c.images) == 0 }

func (c *composer) setText(text string) {
	mostLines := 200
	if strings.HasPrefix(strings.TrimSpace(text), "!") { // a paste that comes back must not turn into a command
		mostLines = pastedLines
	}
	c.area.Reset()
	c.pastes, c.suggestions = nil, list{}
	c.insert(text, mostLines)
}

// beforeCursor returns the start of the cursor's line.
func (c *composer) beforeCursor() string {
	line := []rune(strings.Split(c.area.Value(), "\n")[c.area.Line()])
	return string(line[:min(len(line), c.area.Column())])
}

// replace changes the text that ends at the cursor.
func (c *composer) replace(old, with string) {
	for keep := c.area.Column() - utf8.RuneCountInString(old); c.area.Column() > max(0, keep); {
		c.area, _ = c.area.Update(tea.KeyPressMsg{Code: tea.KeyBackspace})
	}
	c.area.InsertString(with)
}

// removeAttached takes out the whole mark before the cursor, since a part would stand for nothing, or an image from an empty field.
func (c *composer) removeAttached() bool {
	if n := len(c.images); n > 0 && c.area.Value() == "" {
		c.images = c.images[:n-1]
		return true
	}
	for paste := range slices.Chunk(c.pastes, 2) {
		if mark := paste[0]; strings.HasSuffix(c.beforeCursor(), mark) {
			c.replace(mark, "")
			return true
		}
	}
	return false
}

// take empties the composer.
func (c *composer) take() chat.Input {
	in := chat.Input{Text: c.text(), Images: c.images}
	c.images = nil
	c.setText("")
	return in
}

// restore puts input above whatever has been typed.
func (c *composer) restore(in chat.Input) {
	c.images = append(c.images, in.Images...)
	if in.Text != "" {
		c.setText(strings.TrimSuffix(in.Text+"\n"+c.text(), "\n"))
	}
}

// putBy keeps the draft until something else has been sent.
func (c *composer) putBy() {
	if !c.empty() {
		c.stash = append(c.stash, c.take())
	}
}

func (c *composer) takeBack() {
	if n := len(c.stash); n > 0 {
		c.restore(c.stash[n-1])
		c.stash = c.stash[:n-1]
	}
}

// recall steps through the history, if the cursor has no further line to go to.
func (c *composer) recall(by int) bool {
	row := c.area.LineInfo()
	atTop := c.area.Line() == 0 && row.RowOffset == 0
	atBottom := c.area.Line() == c.area.LineCount()-1 && row.RowOffset == row.Height-1
	if by < 0 && !atTop || by > 0 && !atBottom {
		return false
	}
	text, ok := c.history.step(by, c.text())
	if ok {
		c.setText(text)
	}
	return ok
}
