package tui

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	tea "charm.land/bubbletea/v2"

	"hermes/backend/chat"
)

// asking is the question that the agent waits on. It is answered through the
// composer, so that keys meant for a message can never approve anything.
type asking struct {
	question chat.Question
	// replies are to the parts that have been answered.
	replies []chat.Reply
	// settled is the id of the one that was answered last, of which the state may not know yet.
	settled string
}

func (m *model) followQuestion() {
	var q chat.Question
	if i := slices.IndexFunc(m.state.Activity.Questions, func(q chat.Question) bool { return q.ID != m.asking.settled }); i >= 0 {
		q = m.state.Activity.Questions[i]
	}
	if q.ID == m.asking.question.ID {
		return
	}
	m.dropChoice()
	m.asking.question, m.asking.replies = q, nil
	m.tellQuestion()
}

// dropChoice takes out a choice that was typed but not sent, which must not answer the next question.
func (m *model) dropChoice() {
	if m.asking.picked(m.composer.area.Value()) != nil {
		m.composer.setText("")
	}
}

// titleLines is the most of a question that the dock shows.
const titleLines = 5

// tellQuestion puts what the dock has no room for in the transcript, where it can be scrolled to.
func (m *model) tellQuestion() {
	switch q := m.asking.question; {
	case q.Approval != nil:
		m.add(0, func(p page, _ bool) []string { return p.Approval(*q.Approval) })
	case q.Clarify != nil && len(m.asking.title(m.page)) > titleLines:
		a := m.asking
		m.add(0, func(p page, _ bool) []string { return a.title(p) })
	default:
		return
	}
	m.log.scroll = 0
}

type option struct {
	label  string
	choice chat.Choice
}

func (a asking) part() chat.Clarification { return a.question.Clarify[len(a.replies)] }

func (a asking) options() (options []option) {
	switch q := a.question; {
	case q.Approval != nil && q.Approval.OnceOnly:
		return []option{{"Allow once", chat.Once}, {"Deny", chat.Deny}}
	case q.Approval != nil:
		return []option{{"Allow once", chat.Once}, {"Allow in this chat", chat.ForChat}, {"Always allow", chat.Always}, {"Deny", chat.Deny}}
	case q.Clarify != nil:
		for _, choice := range a.part().Choices {
			options = append(options, option{label: choice})
		}
	}
	return options
}

// picked returns the options that text names, by number or in words, or nil if it says anything else.
func (a asking) picked(text string) (indexes []int) {
	options, text := a.options(), strings.ToLower(strings.TrimSpace(text))
	if i := slices.IndexFunc(options, func(o option) bool {
		return strings.ToLower(o.label) == text ||
			o.choice == chat.Once && (text == "y" || text == "yes") || o.choice == chat.Deny && (text == "n" || text == "no")
	}); i >= 0 {
		return []int{i}
	}
	for word := range strings.FieldsSeq(strings.ReplaceAll(text, ",", " ")) {
		n, err := strconv.Atoi(word)
		if err != nil || n < 1 || n > len(options) {
			return nil
		}
		if !slices.Contains(indexes, n-1) {
			indexes = append(indexes, n-1)
		}
	}
	if len(indexes) > 1 && (a.question.Approval != nil || !a.part().Multi) {
		return nil
	}
	return indexes
}

// name returns what to type for an option: its number, unless that is another option's very words.
func (a asking) name(i int) string {
	if number := strconv.Itoa(i + 1); slices.Equal(a.picked(number), []int{i}) {
		return number
	}
	return a.options()[i].label
}

// moveInQuestion types the next option's name, unless the user is writing something else.
func (m *model) moveInQuestion(by int) bool {
	text, n := m.composer.area.Value(), len(m.asking.options())
	picked := m.asking.picked(text)
	if n == 0 || text != "" && len(picked) != 1 {
		return false
	}
	at := min(0, -by)
	if picked != nil {
		at = picked[0]
	}
	m.composer.area.SetValue(m.asking.name((at + by + n) % n))
	return true
}

func (a asking) title(p page) []string {
	title := "Allow it?"
	if n := len(a.question.Clarify); n > 0 {
		if title = a.part().Question; n > 1 {
			title += fmt.Sprintf(" (%d of %d)", len(a.replies)+1, n)
		}
		if a.part().Multi {
			title += "\nSeveral will do, as in 1 3."
		}
	}
	return p.Marked(p.Accent.Styled("? "), p.Bold, title)
}

func (m *model) question() panel {
	a, p := m.asking, m.page
	if a.question.ID == "" {
		return panel{}
	}
	out := panel{lines: a.title(p), hits: map[int]act{}}
	if len(out.lines) > titleLines {
		out.lines = p.Marked(p.Accent.Styled("? "), p.Bold, "The question is above.")
	}
	picked := a.picked(m.composer.area.Value())
	for i, o := range a.options() {
		out.hits[len(out.lines)] = func(m *model) tea.Cmd {
			m.dropChoice()
			m.composer.putBy()
			m.composer.area.SetValue(a.name(i))
			return nil
		}
		if slices.Contains(picked, i) {
			out.lines = append(out.lines, p.Marked(p.Accent.Styled(fmt.Sprintf("› %d ", i+1)), p.Accent, o.label)...)
		} else {
			out.lines = append(out.lines, p.Marked(p.Dim.Styled(fmt.Sprintf("  %d ", i+1)), nil, o.label)...)
		}
	}
	if a.question.Approval != nil && picked == nil && !m.composer.empty() {
		out.lines = append(out.lines, p.Marked("  ", p.Dim, "Ctrl+S puts your draft by, so that you can answer.")...)
	}
	return out
}

// reply takes text as the answer, if it can be one.
func (m *model) reply(text string) (cmd tea.Cmd, taken bool) {
	a := &m.asking
	picked, options := a.picked(text), a.options()
	switch {
	case a.question.Approval != nil && picked != nil:
		return m.answer(chat.Answer{Choice: options[picked[0]].choice}), true
	case a.question.Approval != nil && strings.Trim(text, "0123456789 ") == "": // a slip, which as a message would stop the turn
		m.hint = fmt.Sprintf("Choose one number, from 1 to %d", len(options))
		return nil, true
	case a.question.Clarify == nil:
		return nil, false
	}
	values := []string{strings.TrimSpace(text)}
	if picked != nil {
		values = nil
	}
	for _, i := range picked {
		values = append(values, options[i].label)
	}
	if a.replies = append(a.replies, chat.Reply{Values: values}); len(a.replies) < len(a.question.Clarify) {
		m.tellQuestion()
		return nil, true
	}
	return m.answer(chat.Answer{Replies: a.replies}), true
}

func (m *model) answer(answer chat.Answer) tea.Cmd {
	s, id := m.chat, m.asking.question.ID
	m.asking = asking{settled: id}
	m.followQuestion()
	return func() tea.Msg {
		err := s.Answer(id, answer)
		return act(func(m *model) tea.Cmd {
			if m.complain(err); err != nil {
				m.asking.settled = ""
				m.followQuestion()
			}
			return nil
		})
	}
}
