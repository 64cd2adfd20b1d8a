package gateway

import (
	"cmp"
	"context"
	"maps"
	"time"

	"hermes/backend/chat"
	"hermes/backend/platform"
	"hermes/backend/post"
)

// forwardApprovals asks in the home channel what has waited too long in a window or a terminal.
func (g *gateway) forwardApprovals() {
	f := forwarder{gateway: g, since: map[string]time.Time{}, chats: map[string]bool{}}
	for g.ctx.Err() == nil {
		ctx, cancel := context.WithCancel(g.ctx)
		due := time.AfterFunc(time.Hour, cancel)
		for range g.Sessions.Changes(ctx) {
			due.Reset(f.look())
		}
		due.Stop()
		cancel()
	}
}

type forwarder struct {
	*gateway
	// since holds when each approval was first seen, and chats the conversations that have one forwarded.
	since map[string]time.Time
	chats map[string]bool
}

// look returns how soon the next approval is due.
func (f forwarder) look() (next time.Duration) {
	next, after := time.Hour, f.Settings.LastGood().Gateway.ForwardAfter
	if after == 0 && len(f.chats) == 0 {
		return next
	}
	before, open := maps.Clone(f.since), map[string][]chat.Question{}
	clear(f.since)
	for _, s := range f.Sessions.Snapshots() {
		open[s.Chat.ID] = s.Activity.Questions
		for _, q := range s.Activity.Questions {
			if q.Approval == nil || after == 0 {
				continue
			}
			f.since[q.ID] = cmp.Or(before[q.ID], time.Now())
			if left := after - time.Since(f.since[q.ID]); left > 0 {
				next = min(next, left)
			} else if home, ok := f.home(); ok {
				f.chats[s.Chat.ID] = true
				f.check(f.questions.ask(&question{Question: q, chat: s.Chat.ID, place: home, from: cmp.Or(s.Chat.Title, "a new chat")}))
			}
		}
	}
	for id := range f.chats {
		if f.check(f.questions.keep(id, open[id])); len(open[id]) == 0 {
			delete(f.chats, id)
		}
	}
	return next
}

// home returns the home channel of the first platform that has one.
func (f forwarder) home() (platform.Place, bool) {
	for _, l := range f.links {
		if home, err := post.Home(f.Settings.LastGood(), l.kind.Name); err == nil && l.connection() != nil {
			return home, true
		}
	}
	return platform.Place{}, false
}
