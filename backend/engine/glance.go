package engine

import (
	"cmp"
	"context"
	"iter"
	"slices"
	"strings"
	"time"
	"unicode"

	"hermes/backend/chat"
	"hermes/backend/session"
)

const (
	// The recent chats are picked from so many, since the list starts with the pinned ones.
	recentChats, recentAmong = 6, 50
	// The most characters in a glance's texts.
	titleLength, newsLength = 48, 200
)

// Glances yields how the conversations stand, now and on each change, until
// ctx ends. Turns that ended before it was called are no news.
func (e *Engine) Glances(ctx context.Context) iter.Seq[chat.Glance] {
	since := time.Now()
	return func(yield func(chat.Glance) bool) {
		for range e.Sessions.Changes(ctx) {
			if !yield(e.glance(since)) {
				return
			}
		}
	}
}

func (e *Engine) glance(since time.Time) chat.Glance {
	g := chat.Glance{Status: chat.Idle, News: e.jobNews(since)}
	for _, s := range e.Sessions.Snapshots() {
		if g.Status != chat.Waiting && s.Activity.Status != chat.Idle {
			g.Status = s.Activity.Status
		}
		if key, text := newsOf(s, since); key != "" && s.Chat.Parent == "" && (s.Chat.Source != chat.FromCron || s.Activity.Status == chat.Waiting) {
			entry := chat.Entry{Chat: s.Chat, Status: s.Activity.Status}
			if len(s.Messages) > 0 {
				entry.Preview = s.Messages[0].Text
			}
			g.News = append(g.News, chat.News{Chat: e.heading(entry), Key: key, Text: e.line(text, newsLength)})
		}
	}

	entries, err := e.Sessions.List(recentAmong)
	if err != nil {
		e.Log.Warn("the recent chats could not be listed", "error", err)
	}
	rank := map[chat.Status]int{chat.Waiting: 1}
	slices.SortStableFunc(entries, func(a, b chat.Entry) int {
		return cmp.Or(rank[b.Status]-rank[a.Status], cmp.Compare(b.Chat.Updated, a.Chat.Updated))
	})
	for _, entry := range entries[:min(len(entries), recentChats)] {
		g.Recent = append(g.Recent, e.heading(entry))
	}
	return g
}

// newsOf gives no key if there is nothing to tell.
func newsOf(s session.Snapshot, since time.Time) (key, text string) {
	if len(s.Activity.Questions) > 0 {
		q := s.Activity.Questions[0]
		if a := q.Approval; a != nil {
			return q.ID, "Needs your approval: " + cmp.Or(a.Command, strings.Join(a.Paths, ", "), a.Tool)
		}
		for _, asked := range q.Clarify {
			text += " " + asked.Question
		}
		return q.ID, "Asks:" + text
	}
	if s.Finished.Before(since) || len(s.Messages) == 0 {
		return "", ""
	}
	key = s.Finished.Format(time.RFC3339Nano)
	if f := s.Activity.Failure; f != nil {
		return key, "Failed: " + f.Message
	}
	if last := s.Messages[len(s.Messages)-1]; last.Role == chat.Assistant {
		text = strings.TrimSpace(last.Text)
	}
	return key, cmp.Or(text, "Finished.")
}

func (e *Engine) heading(entry chat.Entry) chat.Heading {
	title := e.line(cmp.Or(entry.Chat.Title, entry.Preview), titleLength)
	return chat.Heading{ID: entry.Chat.ID, Title: cmp.Or(title, "New chat"), Waiting: entry.Status == chat.Waiting}
}

// line masks before it cuts, since half of a secret would not be recognised.
func (e *Engine) line(text string, length int) string {
	const enough = 16 << 10
	shown := strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && !unicode.IsSpace(r) || unicode.Is(unicode.Bidi_Control, r) {
			return -1
		}
		return r
	}, text[:min(len(text), enough)])
	return session.OneLine(e.secrets.Mask(shown), length)
}
