// Package tui is the chat in a terminal: a view on the same engine and slash
// commands as the window. What is finished goes to a transcript, which is the
// terminal's own scrollback unless the screen is full, and only the dock below
// it is ever redrawn.
package tui

import (
	"context"
	"errors"
	"io"
	"math"
	"os"
	"sync"
	"time"

	tea "charm.land/bubbletea/v2"

	"hermes/backend/battery"
	"hermes/backend/chat"
	"hermes/backend/engine"
	"hermes/backend/session"
	"hermes/backend/tui/paint"
	"hermes/backend/voice"
)

// Options are the choices of one run.
type Options struct {
	In  io.Reader
	Out io.Writer
	// First is sent at once, literally. Images alone wait for a message.
	First      chat.Input
	FullScreen bool
	// Verbose shows all that tools return, and Yolo turns approvals off in every chat that is opened.
	Verbose, Yolo bool
	Warnings      []string
}

// Run shows a chat until the user leaves or ctx ends. It returns the id of the
// chat that was open then, unless there is nothing in it to go back to.
func Run(ctx context.Context, e *engine.Engine, id string, o Options) (last string, err error) {
	AddCommands(e.Commands)
	m := &model{Engine: e, options: o, began: time.Now(), height: 24, noColour: os.Getenv("NO_COLOR") != ""}
	m.page.Width, m.log.keep = 80, o.FullScreen
	m.composer = newComposer(readHistory(e.Home.Path(".hermes_history")))
	var stop context.CancelFunc
	m.ctx, stop = context.WithCancel(ctx)
	program := tea.NewProgram(m, tea.WithInput(o.In), tea.WithOutput(o.Out), tea.WithoutSignalHandler())
	m.post = program.Send
	defer m.watchers.Wait()
	defer stop()
	m.readSettings()
	m.greet()
	if err := m.open(id); err != nil {
		return "", err
	}
	m.watchers.Go(func() {
		for state := range e.Voice.States(m.ctx) {
			m.post(state)
		}
	})
	defer context.AfterFunc(ctx, func() { m.post(act((*model).quit)) })()
	if _, err = program.Run(); len(m.state.Messages) > 0 && !m.deleted() {
		last = m.chat.ID()
	}
	return last, errors.Join(err, ctx.Err())
}

// model is touched only by Bubble Tea's goroutine. Whatever may wait runs elsewhere, and posts an act.
type model struct {
	*engine.Engine
	ctx      context.Context
	options  Options
	post     func(tea.Msg)
	watchers sync.WaitGroup

	page     page
	height   int
	noColour bool
	// sized is set once the terminal's size is known, before which nothing is drawn.
	sized, leaving bool
	frame          tea.View
	// hits has what a click on a line of the frame does.
	hits map[int]act

	chat    *session.Session
	unwatch context.CancelFunc
	state   chat.State
	log     transcript
	told    told

	composer composer
	files    files
	asking   asking
	picker   *picker
	jobs     jobs

	began, busySince, lastInterrupt time.Time
	spinning                        bool
	// hint stands in the status bar until the next key.
	hint    string
	speech  voice.State
	battery battery.Status
}

// An act is a message that says itself what to do.
type act func(*model) tea.Cmd

func (m *model) Init() tea.Cmd { return m.keepTime() }

func (m *model) View() tea.View { return m.frame }

func (m *model) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	m.readSettings()
	cmd := m.handle(msg)
	if !m.sized {
		return m, cmd
	}
	return m, tea.Batch(cmd, m.spin(), m.draw())
}

func (m *model) handle(msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case act:
		return msg(m)
	case tea.WindowSizeMsg:
		return m.resize(msg)
	case tea.KeyPressMsg:
		return m.press(msg)
	case tea.PasteMsg:
		return m.paste(msg.Content)
	case tea.MouseWheelMsg:
		m.wheel(map[tea.MouseButton]int{tea.MouseWheelUp: -1, tea.MouseWheelDown: 1}[msg.Button])
	case tea.MouseClickMsg:
		if hit := m.hits[msg.Y]; hit != nil && msg.Button == tea.MouseLeft {
			return hit(m)
		}
	case voice.State:
		return m.hear(msg)
	}
	return nil
}

func (m *model) resize(size tea.WindowSizeMsg) tea.Cmd {
	if size.Width > 0 && size.Height > 0 { // a serial line has no size
		m.page.Width, m.height = size.Width, size.Height
	}
	m.composer.resize(m.page.Width, m.height/3)
	m.log.invalidate()
	if m.sized {
		return nil
	}
	m.sized = true
	first := m.options.First
	if first.Text == "" {
		m.composer.images = first.Images
		return nil
	}
	return m.say(first)
}

// readSettings lets an edit of config.yaml show at once, whoever made it.
func (m *model) readSettings() {
	display := m.Settings.LastGood().Display
	if m.options.Verbose {
		display.ToolProgress = "verbose"
	}
	if m.noColour {
		display.Skin = "mono"
	}
	if before := m.page.Display; display != before {
		m.page.Display, m.page.Theme = display, paint.NewTheme(display.Skin)
		m.composer.restyle(m.page.Theme)
		if m.log.invalidate(); before.Focus && !display.Focus && !m.log.keep {
			m.replay(recentMessages)
		}
	}
}

// quit waits for the transcript to be printed, with what was still going on. A draft goes to the history.
func (m *model) quit() tea.Cmd {
	if lines := m.live(math.MaxInt); lines != nil && !m.leaving {
		m.add(0, func(page, bool) []string { return lines[1:] })
	}
	m.remember(m.composer.text())
	m.leaving = true
	if !m.sized {
		return tea.Quit
	}
	return nil
}

// after posts an act when some time has passed.
func after(wait time.Duration, do act) tea.Cmd {
	return tea.Tick(wait, func(time.Time) tea.Msg { return do })
}

// attempt does something that may wait, and reports its failure.
func attempt(do func() error) tea.Cmd {
	return func() tea.Msg {
		err := do()
		return act(func(m *model) tea.Cmd { m.complain(err); return nil })
	}
}
