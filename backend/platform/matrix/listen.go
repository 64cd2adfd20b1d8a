package matrix

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"

	"maunium.net/go/mautrix"
	"maunium.net/go/mautrix/event"
	"maunium.net/go/mautrix/id"

	"hermes/backend/platform"
	"hermes/backend/platform/wire"
)

func timelineFilter() *mautrix.FilterPart {
	return &mautrix.FilterPart{Limit: 50, Types: []event.Type{event.EventMessage, event.EventEncrypted, event.StateMember}}
}

func syncFilter() string {
	none := &mautrix.FilterPart{NotTypes: []event.Type{{Type: "*"}}}
	return wire.JSON(&mautrix.Filter{
		Presence: none, AccountData: none,
		Room: &mautrix.RoomFilter{State: none, Ephemeral: none, AccountData: none, Timeline: timelineFilter()},
	})
}

// Listen keeps the token of the latest sync as its cursor, with the account that it is for.
// The library's own loop would save that token before the events are stored.
func (b *bot) Listen(ctx context.Context, inbox platform.Inbox) error {
	me, err := b.me(ctx)
	if err != nil {
		return err
	}
	since, ours := strings.CutPrefix(inbox.Cursor(), me.String()+" ")
	if !ours {
		since = ""
	}
	for wait := 0; ; wait = 30000 {
		news, err := b.api.FullSyncRequest(ctx, mautrix.ReqSync{Timeout: wait, Since: since, FilterID: syncFilter()})
		err = b.wire.Sort(err)
		if r, ok := errors.AsType[*wire.Refusal](err); ok && r.Status == http.StatusBadRequest && wire.Says(err, "(m_") {
			return errors.Join(err, inbox.SetCursor("")) // the server has forgotten the token
		} else if err != nil {
			return err
		}
		if err := b.work(ctx, inbox, me, since, news); err != nil {
			return err
		}
		if news.NextBatch != since {
			if err := inbox.SetCursor(me.String() + " " + news.NextBatch); err != nil {
				return err
			}
		}
		if since = news.NextBatch; wait == 0 {
			inbox.Ready(me.String())
		}
	}
}

func (b *bot) work(ctx context.Context, inbox platform.Inbox, me id.UserID, since string, news *mautrix.RespSync) error {
	for invited := range news.Rooms.Invite {
		// A room that cannot be joined, as when its server is down, must not hold up the others.
		_, err := b.api.JoinRoomByID(ctx, invited)
		if _, limited := errors.AsType[*platform.RateLimit](err); limited || ctx.Err() != nil {
			return b.wire.Sort(err)
		}
	}
	if since == "" { // what was said before the first start is not for Hermes
		return nil
	}
	for key, joined := range news.Rooms.Join {
		r := &room{bot: b, id: key, me: me}
		events, err := r.fresh(ctx, since, joined.Timeline)
		if err != nil {
			return err
		}
		for _, e := range events {
			if err := r.hear(ctx, inbox, e); err != nil {
				return err
			}
		}
	}
	return nil
}

// fresh returns a room's events without the history that comes with joining it, and with those that a sync left out.
func (r *room) fresh(ctx context.Context, since string, t mautrix.SyncTimeline) ([]*event.Event, error) {
	events := t.Events
	for from := t.PrevBatch; t.Limited && from != ""; {
		to := since
		if at := r.arrival(events); at >= 0 {
			if membership(&events[at].Content) == event.MembershipInvite || len(events) > 500 {
				break
			}
			to = "" // the invitation came in an earlier sync
		}
		page, err := r.api.Messages(ctx, r.id, from, to, mautrix.DirectionBackward, timelineFilter(), 100)
		if err := r.optional(err); err != nil {
			return nil, err
		}
		if page == nil || len(page.Chunk) == 0 {
			break
		}
		slices.Reverse(page.Chunk)
		events, from = append(page.Chunk, events...), page.End
	}
	return events[r.arrival(events)+1:], nil
}

func membership(c *event.Content) event.Membership {
	if c == nil {
		return ""
	}
	_ = c.ParseRaw(event.StateMember) // what is of a wrong form stays empty
	return c.AsMember().Membership
}

// arrival finds the account's invitation, or else its joining, or returns -1.
func (r *room) arrival(events []*event.Event) int {
	at := -1
	for i, e := range slices.Backward(events) {
		if e.Type != event.StateMember || e.GetStateKey() != r.me.String() {
			continue
		}
		now := membership(&e.Content)
		if now == event.MembershipInvite {
			return i
		}
		if at < 0 && now == event.MembershipJoin && membership(e.Unsigned.PrevContent) != event.MembershipJoin { // which is a change of name
			at = i
		}
	}
	return at
}
