package tui

import (
	"context"
	"errors"
	"io"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"hermes/backend/chat"
	"hermes/backend/command"
	"hermes/backend/session"
	"hermes/backend/tui/paint"
	"hermes/backend/voice"
)

// A binding is a key with an act.
type binding struct {
	key, does string
	act       act
}

func bindings() []binding {
	do := func(f func(*model)) act { return func(m *model) tea.Cmd { f(m); return nil } }
	scroll := func(pages int) act {
		return do(func(m *model) { m.log.scroll = max(0, m.log.scroll+pages*m.height/2) })
	}
	return []binding{
		{"enter", "Send. Alt+Enter, Ctrl+J and Shift+Enter start a new line", (*model).enter},
		{"tab", "Complete a path", (*model).completePath},
		{"esc", "Stop the turn; deny or skip a question", (*model).escape},
		{"ctrl+c", "Stop the turn, or empty the field. Twice within two seconds leaves", (*model).interrupt},
		{"ctrl+g", "Write the message in your editor", (*model).edit},
		{"ctrl+s", "Put the draft by until you have sent something else, or take it back", do((*model).stash)},
		{"alt+up", "Take back the last queued message", (*model).unqueue},
		{"alt+v", "Attach the clipboard's image", (*model).pasteImage},
		{"ctrl+p", "Search the commands and skills", do((*model).pickCommand)},
		{"ctrl+t", "Look at the agents and background processes", do((*model).pickProcess)},
		{"ctrl+l", "Draw the screen again", (*model).redraw},
		{"ctrl+z", "Suspend Hermes", func(*model) tea.Cmd { return tea.Suspend }},
		{"pgup", "Scroll up, on the full screen", scroll(1)},
		{"pgdown", "Scroll down", scroll(-1)},
		{"ctrl+end", "Scroll to the end", do(func(m *model) { m.log.scroll = 0 })},
	}
}

func (m *model) press(key tea.KeyPressMsg) tea.Cmd {
	name, c := key.String(), &m.composer
	if m.hint = ""; m.speech.Phase == voice.Speaking {
		m.Voice.Cancel()
	}
	if name != "ctrl+c" {
		m.lastInterrupt = time.Time{}
	}
	if m.picker != nil {
		return m.pressInPicker(key)
	}
	if len(c.suggestions.items) > 0 {
		if cmd, taken := m.pressInSuggestions(name); taken {
			return cmd
		}
	}
	switch by := map[string]int{"up": -1, "down": 1}[name]; {
	case by != 0 && (m.moveInQuestion(by) || c.recall(by)):
		return nil
	case name == "ctrl+d" && c.empty():
		return m.quit()
	case name == "backspace" && c.removeAttached():
		return nil
	case m.speech.Available && strings.EqualFold(name, m.Settings.LastGood().Voice.RecordKey):
		m.dictate()
		return nil
	}
	for _, b := range bindings() {
		if b.key == name {
			c.suggestions = list{}
			return b.act(m)
		}
	}
	c.area, _ = c.area.Update(key)
	return m.suggest()
}

func (m *model) pressInSuggestions(name string) (cmd tea.Cmd, taken bool) {
	switch l := &m.composer.suggestions; name {
	case "up", "shift+tab":
		l.move(-1)
	case "down":
		l.move(1)
	case "esc":
		*l = list{}
	case "tab":
		return m.acceptSuggestion(), true
	case "enter":
		typed := m.composer.area.Value()
		return m.acceptSuggestion(), !m.readyToSend(typed)
	default:
		return nil, false
	}
	return nil, true
}

// readyToSend says whether Enter goes on to send what it has completed: a command
// that needs no arguments, or a skill or file whose name had been typed in full.
func (m *model) readyToSend(typed string) bool {
	text := m.composer.area.Value()
	if c, args, _ := m.Commands.Resolve(m.state.Chat.Dir, text); c.Run != nil && args == "" {
		return !strings.HasPrefix(c.Args, "<")
	}
	return text == typed+" "
}

func (m *model) paste(text string) tea.Cmd {
	switch text = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text); {
	case len(text) > session.MaxText:
		m.complain(errors.New("that is over the limit of 4 MiB; save it as a file and give its path instead"))
	case m.picker != nil:
		m.picker.search(m.picker.query + session.OneLine(paint.Line(text), 100))
	default:
		m.composer.suggestions = list{}
		m.composer.insert(text, pastedLines)
	}
	return nil
}

func (m *model) escape() tea.Cmd {
	m.dropChoice()
	switch q := m.asking.question; {
	case q.Approval != nil:
		return m.answer(chat.Answer{Choice: chat.Deny})
	case q.Clarify != nil:
		return m.answer(chat.Answer{})
	}
	return m.stop()
}

// stop ends what the user started last.
func (m *model) stop() tea.Cmd {
	switch phase := m.speech.Phase; {
	case phase == voice.Recording, phase == voice.Transcribing:
		m.Voice.Cancel()
	case m.jobs.cancel != nil:
		m.jobs.cancel()
	case m.state.Activity.Status != chat.Idle:
		return attempt(m.chat.Stop)
	}
	return nil
}

func (m *model) interrupt() tea.Cmd {
	const again = 2 * time.Second
	if time.Since(m.lastInterrupt) < again {
		return m.quit()
	}
	m.lastInterrupt, m.hint = time.Now(), "Ctrl+C again leaves"
	if m.doing() == "" && m.asking.question.ID == "" {
		m.remember(m.composer.take().Text) // Up brings it back
	}
	return tea.Batch(m.stop(), after(again, func(m *model) tea.Cmd { m.hint = ""; return nil }))
}

func (m *model) stash() {
	if m.composer.empty() {
		m.composer.takeBack()
	} else {
		m.composer.putBy()
	}
}

func (m *model) unqueue() tea.Cmd {
	queue := m.state.Activity.Queue
	if len(queue) == 0 {
		return nil
	}
	last := queue[len(queue)-1]
	return m.do(job{run: func(_ context.Context, s *session.Session) (command.Result, error) {
		return command.Result{Compose: &chat.Input{Text: last.Text}}, s.Unqueue(last.ID)
	}})
}

func (m *model) redraw() tea.Cmd {
	m.log.invalidate()
	return m.clearScreen(func(m *model) { m.replay(recentMessages) })
}

// clearScreen goes on only afterwards, or what is printed next might be cleared too.
func (m *model) clearScreen(then func(*model)) tea.Cmd {
	if m.log.keep {
		return tea.ClearScreen
	}
	// Inline, Bubble Tea clears only its frame, and would write this later than what follows.
	_, _ = io.WriteString(m.options.Out, ansi.CursorHomePosition+ansi.EraseEntireScreen)
	cleared := act(func(m *model) tea.Cmd { then(m); return nil })
	return tea.Sequence(tea.ClearScreen, func() tea.Msg { return cleared })
}
