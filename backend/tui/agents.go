package tui

import (
	"cmp"
	"fmt"

	tea "charm.land/bubbletea/v2"
	"github.com/dustin/go-humanize/english"

	"hermes/backend/chat"
	"hermes/backend/tui/paint"
)

// unattended draws what goes on without the user: the goal, the heartbeat and the agents.
func (m *model) unattended() (lines []string) {
	const mostAgents = 4
	p := m.page
	show := func(name, detail string) string {
		return p.Cut(p.Accent.Styled("◇ ") + paint.Page{Width: p.Width / 2}.Cut(paint.Line(name)) + p.Dim.Styled(" · "+paint.Line(detail)))
	}
	if g := m.state.Chat.Goal; g.Active() {
		lines = append(lines, show("Goal: "+g.Text, fmt.Sprintf("turn %d of %d", g.Turns+1, g.MaxTurns)))
	}
	if h := m.state.Activity.Heartbeat; h != nil && !h.Paused {
		lines = append(lines, show("Heartbeat: "+h.Prompt, "every "+h.Interval()))
	}
	agents := m.state.Activity.Agents
	for i, a := range agents {
		if rest := len(agents) - i; i == mostAgents && rest > 1 {
			return append(lines, p.Cut(p.Dim.Styled(fmt.Sprintf("… %d more agents · Ctrl+T lists them", rest))))
		}
		lines = append(lines, show(a.Goal, progressOf(a)))
	}
	return lines
}

func progressOf(a chat.Agent) string {
	return english.Plural(a.Steps, "step", "") + " · " + cmp.Or(a.Doing, "thinking")
}

func (m *model) agentItems() (items []item) {
	for _, a := range m.state.Activity.Agents {
		items = append(items, item{a.Goal, progressOf(a), func(m *model) tea.Cmd {
			m.pick(a.Goal, "", []item{
				{label: "Leave it running"},
				{label: "Give it a note", choose: typeIn("/agents steer " + a.ShortID() + " ")},
				{label: "Stop it", choose: func(m *model) tea.Cmd {
					s := m.chat
					return attempt(func() error {
						_, err := m.Commands.Submit(m.ctx, s, chat.Input{Text: "/agents stop " + a.ID})
						return err
					})
				}},
			})
			return nil
		}})
	}
	return items
}
