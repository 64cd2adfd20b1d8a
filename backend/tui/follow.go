package tui

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/dustin/go-humanize/english"

	"hermes/backend/chat"
	"hermes/backend/tui/paint"
)

// recentMessages is how much of a chat is printed when it is opened.
const recentMessages = 40

// pace lets the words of a fast model gather, since drawing after each would fill a core.
const pace = 30 * time.Millisecond

// told is how much of the chat the transcript has.
type told struct {
	messages []int64
	// draft is the start of the reply that is streaming.
	draft   string
	failure *chat.Failure
}

// open switches to a chat. A turn in the one before goes on.
func (m *model) open(id string) error {
	s, err := m.Sessions.Open(id)
	if err != nil {
		return err
	}
	if m.chat != nil {
		m.unwatch()
		m.log.remove(func(int64) bool { return m.log.keep })
	}
	if m.options.Yolo {
		m.complain(s.SetYolo(true))
	}
	ctx, cancel := context.WithCancel(m.ctx)
	switched := m.chat != nil
	m.chat, m.unwatch, m.state, m.told, m.asking, m.log.scroll = s, cancel, s.State(), told{}, asking{}, 0
	if name := m.state.Chat.Title; switched || len(m.state.Messages) > 0 {
		if len(m.state.Messages) == 0 {
			name = cmp.Or(name, "New chat")
		}
		m.add(0, func(p page, _ bool) []string {
			return []string{p.Cut(p.Dim.Styled("── ") + p.Bold.Styled(paint.Line(cmp.Or(name, id))) + p.Dim.Styled(" ──"))}
		})
	}
	m.replay(recentMessages)
	m.Voice.Show(id)
	m.watchers.Go(func() {
		defer s.Release()
		for batch := range s.Attend(ctx) {
			m.post(act(func(m *model) tea.Cmd {
				if ctx.Err() == nil {
					m.follow(batch)
				}
				return nil
			}))
			time.Sleep(pace)
		}
	})
	return nil
}

// replay shows the latest messages afresh. A full screen has them all, since it draws only what is scrolled to.
func (m *model) replay(most int) {
	m.log.remove(func(message int64) bool { return message != 0 })
	m.told.messages, m.told.draft = nil, ""
	if skipped := len(m.state.Messages) - most; skipped > 0 && !m.log.keep {
		m.remark(fmt.Sprintf("/history shows %s.", english.Plural(skipped, "earlier message", "")))
		for _, message := range m.state.Messages[:skipped] {
			m.told.messages = append(m.told.messages, message.ID)
		}
	}
	m.tellMessages()
	m.tellQuestion()
}

func (m *model) follow(batch []chat.Event) {
	for _, e := range batch {
		if m.state.Apply(e); e.News != "" {
			m.note(func(p paint.Page) []string {
				return p.Hang(p.Accent.Styled("│ "), p.Accent.Styled("│ "), func(p paint.Page) []string { return p.Markdown(e.News) })
			})
		}
		m.tellMessages()
		m.tellFailure()
	}
	m.tellDraft()
	m.followQuestion()
}

func (m *model) tellFailure() {
	if f := m.state.Activity.Failure; f != nil && (m.told.failure == nil || *f != *m.told.failure) {
		m.report(strings.TrimSpace(f.Message + "\n" + f.Hint))
		m.hint = "Enter tries again"
	}
	m.told.failure = m.state.Activity.Failure
}

// tellMessages brings the transcript up to the state, whichever process changed that and how.
func (m *model) tellMessages() {
	messages, told := m.state.Messages, m.told.messages
	n := min(len(messages), len(told))
	for n > 0 && told[n-1] != messages[n-1].ID {
		n--
	}
	if n < len(told) {
		m.log.remove(func(message int64) bool { return slices.Contains(told[n:], message) })
		m.remark(english.Plural(len(told)-n, "message was", "messages were") + " taken back.")
	}
	m.told.messages = told[:n]
	for i := n; i < len(messages); i++ {
		m.told.messages = append(m.told.messages, messages[i].ID)
		m.tell(messages[:i], messages[i])
	}
}

// tellDraft moves the paragraphs of a streaming reply that are complete out of the dock.
func (m *model) tellDraft() {
	draft := m.state.Draft
	if !strings.HasPrefix(draft.Text, m.told.draft) {
		m.dropDraft()
	}
	rest := draft.Text[len(m.told.draft):]
	settled := rest[:paint.Settled(rest)]
	if strings.TrimSpace(settled) == "" || m.page.Focus { // it may not be the final reply
		return
	}
	m.tellReply(chat.Message{ID: streaming, Text: settled, Reasoning: draft.Reasoning, Time: time.Now().UnixMilli()}, m.told.draft == "")
	m.told.draft += settled
}

func (m *model) dropDraft() {
	m.log.remove(func(message int64) bool { return message == streaming })
	m.told.draft = ""
	m.remark("That reply broke off.")
}
