package tui

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize/english"

	"hermes/backend/chat"
	"hermes/backend/tui/paint"
)

// tell adds the entries for a message.
func (m *model) tell(before []chat.Message, message chat.Message) {
	switch {
	case message.Role == chat.Tool:
		m.tellResult(before, message)
	case message.Role == chat.Assistant:
		m.finishReply(before, message)
	case message.StartsTurn(), message.Kind == chat.Steer:
		m.add(message.ID, func(p page, open bool) []string { return p.prompt(message, open) })
	default:
		first, _, _ := strings.Cut(message.Text, "\n")
		m.add(message.ID, func(p page, open bool) []string {
			if open {
				return p.Marked("  ", p.Dim, message.Text)
			}
			return p.Head(p.Marked(p.Dim.Styled("· "), p.Dim, cmp.Or(message.Label, first)), 2)
		})
	}
}

func (p page) stamp(message chat.Message) []string {
	if !p.Timestamps {
		return nil
	}
	return []string{p.Dim.Styled(time.UnixMilli(message.Time).Format("[15:04]"))}
}

func (p page) prompt(message chat.Message, whole bool) []string {
	const shown = 20
	mark, text := "› ", message.Text
	if message.Kind == chat.Steer {
		mark = "↳ "
	}
	if n := len(message.Images); n > 0 {
		text = strings.TrimSpace(text + "\n[" + english.Plural(n, "image", "") + "]")
	}
	lines := p.Marked(p.Accent.Styled(mark), p.Bold, text)
	if !whole {
		lines = p.Head(lines, shown)
	}
	return append(p.stamp(message), lines...)
}

// finishReply adds what has not been told of a reply while it streamed.
func (m *model) finishReply(before []chat.Message, reply chat.Message) {
	start := strings.TrimSpace(m.told.draft)
	rest, follows := strings.CutPrefix(strings.TrimLeft(reply.Text, " \r\n"), start)
	if !follows { // a second try came whole, before the first was seen to fail
		m.dropDraft()
	}
	for _, e := range slices.Backward(m.log.entries) {
		if e.message > 0 {
			break
		} else if e.message == streaming {
			e.message = reply.ID
		}
	}
	reply.Text, m.told.draft = rest, ""
	m.tellReply(reply, start == "" || !follows)
	if reply.Kind == chat.Interrupted {
		m.add(reply.ID, func(p page, _ bool) []string { return p.Marked("  ", p.Dim, "Stopped.") })
	}
	if len(reply.Calls) == 0 {
		m.tellEnding(before, reply)
	}
}

func (m *model) tellReply(part chat.Message, first bool) {
	if first && strings.TrimSpace(part.Reasoning) != "" {
		m.add(part.ID, func(p page, open bool) []string {
			if !p.ShowReasoning || p.Focus {
				return nil
			}
			return p.Hang(p.Dim.Styled("∴ "), "", func(narrow paint.Page) []string {
				lines := narrow.Text(p.Dim, strings.TrimSpace(part.Reasoning))
				if open != p.ReasoningFull {
					return lines
				}
				return narrow.Head(lines, 2)
			})
		})
	}
	m.add(part.ID, func(p page, _ bool) []string {
		if p.Focus && len(part.Calls) > 0 {
			return nil
		}
		lines := p.reply(part.Text)
		if first && lines != nil {
			return append(p.stamp(part), lines...)
		}
		return lines
	})
}

func (p page) reply(markdown string) []string {
	return p.Hang("  ", "", func(p paint.Page) []string { return p.Markdown(markdown) })
}

// tellEnding adds the lines that settings can put under a turn's last reply.
func (m *model) tellEnding(before []chat.Message, reply chat.Message) {
	calls, c := 0, m.state.Chat
	for _, earlier := range slices.Backward(before) {
		if earlier.StartsTurn() {
			break
		}
		calls += len(earlier.Calls)
	}
	m.add(reply.ID, func(p page, _ bool) (lines []string) {
		if p.Focus && calls > 0 {
			lines = p.Marked("  ", p.Dim, fmt.Sprintf("⋯ %s hidden · /focus off shows them", english.Plural(calls, "tool call", "")))
		}
		if p.Footer.Enabled {
			lines = append(lines, p.Marked("  ", p.Dim, c.Model+" · "+contextUse(reply.Context, c.ContextWindow)+" · "+shortPath(c.Dir))...)
		}
		return lines
	})
}

func (m *model) tellResult(before []chat.Message, result chat.Message) {
	var (
		call     chat.ToolCall
		previous string
	)
	for _, earlier := range slices.Backward(before) {
		if i := slices.IndexFunc(earlier.Calls, func(c chat.ToolCall) bool { return c.ID == result.CallID }); i >= 0 && call.ID == "" {
			call = earlier.Calls[i]
		}
		if previous = cmp.Or(previous, earlier.Tool); earlier.StartsTurn() || previous != "" && call.ID != "" {
			break
		}
	}
	m.add(result.ID, func(p page, open bool) []string {
		if p.hidesTools() || p.ToolProgress == "new" && previous == result.Tool {
			return nil
		}
		return p.Call(call, result, open != (p.ToolProgress == "verbose"))
	})
}

func (p page) hidesTools() bool { return p.Focus || p.ToolProgress == "off" }
