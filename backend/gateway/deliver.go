package gateway

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode"

	"hermes/backend/chat"
	"hermes/backend/post"
	"hermes/backend/session"
	"hermes/backend/tui/paint"
)

const (
	// typingTime is a little under how long any platform shows the mark.
	typingTime = 4 * time.Second
	// mostCalls is how many tool calls are listed.
	mostCalls = 8
)

// latestPrompt returns the message that the latest turn began with.
func latestPrompt(messages []chat.Message) (m chat.Message, found bool) {
	for _, m := range slices.Backward(messages) {
		if m.StartsTurn() {
			return m, true
		}
	}
	return m, false
}

// owns reports whether the latest turn is the chat's. One that was typed in the window is answered only there.
func (l *lane) owns(messages []chat.Message) bool {
	prompt, found := latestPrompt(messages)
	return !found || prompt.Arrival != 0 || prompt.ID == l.adopted
}

// outgoing makes the agent's text fit to send: without secrets, and with its files named by their whole paths.
func (l *lane) outgoing(text string) string {
	return post.AnchorMedia(l.session.State().Chat.Dir, l.Mask(text))
}

// letter is plain text for whoever the turn is for.
func (l *lane) letter(text string) post.Letter {
	return post.Letter{Place: l.place(), ReplyTo: l.route.ReplyTo, Text: post.Plain(l.Mask(text))}
}

// answer is plain text in reply to an arrival.
func (l *lane) answer(a *arrival, text string) post.Letter {
	return post.Letter{Place: a.Place, ReplyTo: l.replyTo(a), Text: post.Plain(l.Mask(text))}
}

// replyTo is empty in a direct chat, where quoting each message would only be clutter.
func (l *lane) replyTo(a *arrival) string {
	if a.Direct && !l.line().Adapter.Traits().Slow {
		return ""
	}
	return a.ID
}

func (l *lane) explain(err error) string { return sentence(l.Explain(err)) }

func sentence(f *chat.Failure) string {
	text := []rune(strings.TrimRight(f.Message, ". ") + ". " + f.Hint)
	text[0] = unicode.ToUpper(text[0])
	return strings.TrimSpace(string(text))
}

// deliver posts what the conversation holds that the chat has not had. It goes
// by the state and not by events, so that it does the same after a crash.
func (l *lane) deliver() error {
	if l.session == nil {
		return nil
	}
	state, r := l.session.State(), l.route
	fresh := len(state.Messages)
	for fresh > 0 && state.Messages[fresh-1].ID > r.Delivered {
		fresh--
	}
	var letters []post.Letter
	for i := fresh; i < len(state.Messages); i++ {
		m := state.Messages[i]
		if who, woken := l.wokenFor(state.Messages[:i+1], i == fresh && r.Busy == 0); woken {
			r.Asker, r.ReplyTo = who.id, who.replyTo
		}
		if r.Delivered = m.ID; m.Arrival != 0 {
			if err := l.Store.DealtWith(m.Arrival); err != nil {
				return err
			}
			l.dequeue(m.Arrival)
			l.given = slices.DeleteFunc(l.given, func(id int64) bool { return id == m.Arrival })
		} else if l.owns(state.Messages[:i+1]) {
			letters = append(letters, l.lettersFor(m, state, r.ReplyTo)...)
		}
	}
	if err := l.dropStranded(state.Activity); err != nil {
		return err
	}
	a, ours := state.Activity, l.owns(state.Messages)
	letters = append(letters, l.newsAndFailure(a, ours)...)
	switch {
	case l.resuming:
	case a.Status == chat.Idle:
		r.Busy, letters = 0, append(letters, l.closeDrafts()...)
	case ours && a.Status == chat.Waiting:
		letters = append(letters, l.closeWork()...)
		fallthrough
	case ours:
		r.Busy = max(r.Busy, 1)
	}
	if err := l.save(r, letters...); err != nil {
		return err
	}
	l.failure = a.Failure
	l.claim(a, owner{r.Asker, r.ReplyTo})
	l.working.Store(a.Status != chat.Idle || len(a.Agents) > 0)
	if ours {
		l.speak(state.Messages, fresh)
		for _, q := range a.Questions {
			who := l.askerOf(q)
			if err := l.questions.ask(&question{Question: q, chat: state.Chat.ID, place: l.place(), replyTo: who.replyTo, asker: who.id}); err != nil {
				return err
			}
		}
	}
	return l.questions.keep(state.Chat.ID, a.Questions)
}

// dropStranded takes out what was given to a turn that then stopped or failed. Nobody here
// can see the session's queue, from which it would come back after some later message.
func (l *lane) dropStranded(a chat.Activity) (err error) {
	for _, q := range a.Queue {
		if a.Status == chat.Idle && slices.Contains(l.given, q.Arrival) && l.session.Unqueue(q.ID) == nil {
			l.given = slices.DeleteFunc(l.given, func(id int64) bool { return id == q.Arrival })
			note := l.letter("The turn ended before it could use this: " + session.OneLine(l.Mask(q.Text), 200))
			err = errors.Join(err, l.post(note), l.Store.DealtWith(q.Arrival))
		}
	}
	return err
}

func (l *lane) lettersFor(m chat.Message, state chat.State, replyTo string) (letters []post.Letter) {
	slow, final := l.line().Adapter.Traits().Slow, len(m.Calls) == 0 && m.Kind == ""
	if m.Kind == chat.Summary && m.Label != "" && !slow {
		return []post.Letter{l.letter(m.Label)}
	}
	if m.Role == chat.Assistant && strings.TrimSpace(m.Text) != "" && (final || !slow) {
		reply := post.Compose(l.place(), l.outgoing(m.Text))
		if final && l.Settings.LastGood().Display.Footer.Enabled {
			reply.Text += "\n\n" + post.Plain(footer(state.Chat, m))
		}
		reply.Text, reply.ReplyTo, reply.Draft = l.reasoningOf(m)+reply.Text, replyTo, l.replyDraft()
		letters, l.drafted, l.shown = append(l.closeWork(), reply), false, ""
	}
	for _, call := range m.Calls {
		title := session.OneLine(l.Mask(paint.Title(call)), 100)
		if len(l.calls) == 0 || l.settings().ToolProgress() != "new" || l.calls[len(l.calls)-1] != title {
			l.calls = append(l.calls, title)
		}
	}
	return letters
}

func footer(c chat.Conversation, reply chat.Message) string {
	used := paint.Tokens(reply.Context) + " tokens"
	if c.ContextWindow > 0 {
		used = fmt.Sprintf("%d%% of the context", reply.Context*100/c.ContextWindow)
	}
	return c.Model + " · " + used + " · " + filepath.Base(c.Dir)
}

func (l *lane) newsAndFailure(a chat.Activity, ours bool) (letters []post.Letter) {
	l.gateway.mu.Lock()
	news := l.news
	l.news = nil
	l.gateway.mu.Unlock()
	for _, text := range news {
		if ours || l.commanded {
			letters = append(letters, post.Compose(l.place(), l.outgoing(text)))
		}
	}
	if a.Failure != nil && a.Failure != l.failure && ours {
		letters = append(append(letters, l.closeDrafts()...), l.letter(sentence(a.Failure)))
	}
	return letters
}

func (l *lane) replyDraft() string { return "reply " + l.route.Key }
func (l *lane) workDraft() string  { return "work " + l.route.Key }

// showWork edits the unfinished reply, or the list of tool calls. A turn that is over within a second has neither.
func (l *lane) showWork() error {
	if l.session == nil {
		return nil
	}
	state, line := l.session.State(), l.line()
	if state.Activity.Status != chat.Running || !l.owns(state.Messages) {
		return nil
	}
	if l.showTyping(); !line.Adapter.Traits().Edits || state.Messages[len(state.Messages)-1].ID > l.route.Delivered {
		return nil
	}
	// The last word may be half of a secret, or of a MEDIA: tag.
	text, _ := post.TakeMedia(l.outgoing(state.Draft.Text[:max(0, strings.LastIndexFunc(state.Draft.Text, unicode.IsSpace))]))
	if pieces := post.Split(text, line.Adapter.Fits); len(pieces) > 0 && l.Settings.LastGood().Gateway.Streaming {
		if err := l.post(l.closeWork()...); err != nil || pieces[0] == l.shown {
			return err
		}
		l.drafted, l.shown = true, pieces[0]
		line.Show(post.Draft{Name: l.replyDraft(), Place: l.place(), ReplyTo: l.route.ReplyTo, Text: l.shown})
	} else if list := l.callList(); list != l.listed && l.settings().ToolProgress() != "off" {
		l.listed = list
		line.Show(post.Draft{Name: l.workDraft(), Place: l.place(), Text: list})
	}
	return nil
}

func (l *lane) showTyping() {
	if time.Since(l.typed) >= typingTime {
		l.typed = time.Now()
		l.line().Typing(l.place())
	}
}

func (l *lane) callList() string {
	lines := slices.Clone(l.calls[max(0, len(l.calls)-mostCalls):])
	if hidden := len(l.calls) - len(lines); hidden > 0 {
		lines = slices.Insert(lines, 0, fmt.Sprintf("… and %d before these", hidden))
	}
	if len(lines) == 0 {
		return ""
	}
	return post.Code("", strings.Join(lines, "\n"))
}

// closeWork ends the list of calls, so that the next starts below whatever is said now.
func (l *lane) closeWork() (letters []post.Letter) {
	if l.listed != "" {
		letters = []post.Letter{{Place: l.place(), Draft: l.workDraft(), Text: l.callList()}}
	}
	l.calls, l.listed = nil, ""
	return letters
}

// closeDrafts also leaves as it stands a reply that will not be finished.
func (l *lane) closeDrafts() []post.Letter {
	letters := l.closeWork()
	if l.drafted {
		letters = append(letters, post.Letter{Place: l.place(), Draft: l.replyDraft()})
	}
	l.drafted, l.shown = false, ""
	return letters
}
