package tui

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"
	"github.com/dustin/go-humanize"

	"hermes/backend/chat"
	"hermes/backend/setup"
	"hermes/backend/terminal"
	"hermes/backend/tui/paint"
)

// A picker takes the keys until something is chosen. Typing narrows its list.
type picker struct {
	title string
	// empty stands in place of a list with nothing in it.
	empty string
	all   []item
	query string
	list  list
}

func (m *model) pick(title, empty string, items []item) *picker {
	m.picker = &picker{title: title, empty: empty, all: items, list: list{items: items}}
	return m.picker
}

func (k *picker) search(query string) {
	k.query, k.list = query, list{items: matching(k.all, query)}
}

func (k *picker) draw(p paint.Page, height int) panel {
	const mostItems = 12
	title, query := p.Text(p.Bold, k.title), p.Cut("  "+k.query)
	field := panel{lines: []string{query}, cursor: tea.NewCursor(ansi.StringWidth(query), 0)}
	if k.query == "" {
		field.lines[0] = p.Cut(p.Dim.Styled("  Type to filter · Enter chooses · Esc closes"))
	}
	items := k.list.draw(p, min(mostItems, height-len(title)-1), (*model).choose)
	if len(k.all) == 0 {
		items = plain(p.Marked("  ", p.Dim, k.empty)...)
	} else if len(items.lines) == 0 {
		items = plain(p.Marked("  ", p.Dim, "Nothing matches.")...)
	}
	return stack(height, plain(title...), field, items)
}

func (m *model) choose(i int) tea.Cmd {
	items := m.picker.list.items
	if len(items) == 0 {
		return nil
	}
	if m.picker = nil; items[i].choose == nil {
		return nil
	}
	return items[i].choose(m)
}

func (m *model) pressInPicker(key tea.KeyPressMsg) tea.Cmd {
	switch k := m.picker; key.String() {
	case "enter":
		return m.choose(k.list.at)
	case "up", "ctrl+p", "shift+tab":
		k.list.move(-1)
	case "down", "ctrl+n", "tab":
		k.list.move(1)
	case "backspace":
		runes := []rune(k.query)
		k.search(string(runes[:max(0, len(runes)-1)]))
	case "esc", "ctrl+c":
		if k.query == "" || key.String() == "ctrl+c" {
			m.picker = nil
		}
		k.search("")
	default:
		if key.Text != "" {
			k.search(k.query + paint.Clean(key.Text))
		}
	}
	return nil
}

// runs makes the act of running a slash command.
func runs(command string) act {
	return func(m *model) tea.Cmd { return m.submit(chat.Input{Text: command}) }
}

func (m *model) pickModel() tea.Cmd {
	k, now := m.pick("Model for this chat", "Asking your providers…", nil), m.state.Chat
	s := setup.Setup{Config: m.Settings.LastGood(), Client: m.Models}
	return func() tea.Msg {
		groups := s.Groups(m.ctx)
		return act(func(m *model) tea.Cmd {
			for _, g := range groups {
				if g.Error != "" {
					m.remark(g.Name + " did not list its models: " + g.Error)
				}
				for _, model := range g.Models {
					it := item{model.ID, g.Name, runs("/model " + model.ID + " --provider " + g.Provider)}
					if model.Window > 0 {
						it.detail += " · " + paint.Tokens(model.Window)
					}
					if g.Provider != now.Provider || model.ID != now.Model {
						k.all = append(k.all, it)
						continue
					}
					it.detail += " · in use"
					k.all = slices.Insert(k.all, 0, it)
				}
			}
			k.empty = "No provider is set up. Run hermes model in a shell."
			k.search(k.query)
			return nil
		})
	}
}

func (m *model) pickChat() {
	const most = 500
	entries, err := m.Sessions.List(most)
	m.complain(err)
	var items []item
	for _, e := range entries {
		c := e.Chat
		detail := humanize.Time(time.UnixMilli(c.Updated))
		if c.ID == m.chat.ID() {
			detail = "open"
		} else if e.Status != chat.Idle {
			detail = string(e.Status)
		}
		label := paint.Page{Width: m.page.Width / 2}.Cut(paint.Line(m.Mask(cmp.Or(c.Title, e.Preview, c.ID))))
		items = append(items, item{label, detail + " · " + shortPath(c.Dir), func(m *model) tea.Cmd { m.complain(m.open(c.ID)); return nil }})
	}
	m.pick("Go to a chat", "There are no chats yet.", items)
}

// pickCommand only types the command, so that nothing runs by a slip.
func (m *model) pickCommand() {
	var items []item
	for _, c := range m.commands() {
		items = append(items, item{"/" + c.Name, c.Summary, typeIn("/" + c.Name + " ")})
	}
	m.pick("Commands and skills", "", items)
}

// typeIn starts a line for the user to finish, and puts by what they were writing.
func typeIn(text string) func(*model) tea.Cmd {
	return func(m *model) tea.Cmd {
		m.composer.putBy()
		m.composer.area.SetValue(text)
		return nil
	}
}

func (m *model) pickProcess() {
	items := m.agentItems()
	for _, p := range slices.Backward(m.Processes(m.chat.ID())) {
		detail := fmt.Sprintf("%s · started %s", p.Status(), humanize.Time(p.Started))
		items = append(items, item{m.Mask(p.Command), detail, func(m *model) tea.Cmd { m.showProcess(p); return nil }})
	}
	m.pick("Agents and background processes", "The agent has started none in this chat.", items)
}

func (m *model) showProcess(process *terminal.Process) {
	const mostBytes, mostLines = 16 << 10, 30
	name, output := m.Mask(process.Command), m.Mask(process.Output().Tail(mostBytes))
	m.note(func(p paint.Page) []string {
		return append(p.Text(p.Bold, name), p.Tail(p.Verbatim(p.Dim, cmp.Or(strings.TrimSpace(output), "It has printed nothing.")), mostLines)...)
	})
	if process.Status() == terminal.Running {
		m.pick(name, "", []item{{label: "Leave it running"}, {label: "End it", choose: func(m *model) tea.Cmd {
			return attempt(func() error { process.Kill(m.ctx); return nil })
		}}})
	}
}
