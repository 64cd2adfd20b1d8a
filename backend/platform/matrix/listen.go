package matrix

import (
	"context"
	"encoding/json"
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

// batch is the library's RespSync, less what would let one event of a wrong form, from any server, stop all syncing.
type batch struct {
	NextBatch string `json:"next_batch"`
	Rooms     struct {
		Invite map[id.RoomID]struct{}
		Join   map[id.RoomID]struct{ Timeline timeline }
	}
}

type timeline struct {
	Events    []json.RawMessage
	Limited   bool
	PrevBatch string `json:"prev_batch"`
}

func decode(raw []json.RawMessage) (events []*event.Event) {
	for _, data := range raw {
		if e := new(event.Event); json.Unmarshal(data, e) == nil {
			events = append(events, e)
		}
	}
	return events
}

func (b *bot) get(ctx context.Context, path mautrix.ClientURLPath, query map[string]string, into any) error {
	_, err := b.api.MakeRequest(ctx, http.MethodGet, b.api.BuildURLWithQuery(path, query), nil, into)
	return b.wire.Sort(err)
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
		var news batch
		ask := mautrix.ReqSync{Timeout: wait, Since: since, FilterID: syncFilter()}
		err := b.get(ctx, mautrix.ClientURLPath{"v3", "sync"}, ask.BuildQuery(), &news)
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

func (b *bot) work(ctx context.Context, inbox platform.Inbox, me id.UserID, since string, news batch) error {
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
func (r *room) fresh(ctx context.Context, since string, t timeline) ([]*event.Event, error) {
	events := decode(t.Events)
	for from := t.PrevBatch; t.Limited && from != ""; {
		ask := map[string]string{"dir": "b", "from": from, "to": since, "limit": "100", "filter": wire.JSON(timelineFilter())}
		if at := r.arrival(events); at >= 0 {
			if membership(&events[at].Content) == event.MembershipInvite || len(events) > 500 {
				break
			}
			delete(ask, "to") // the invitation came in an earlier sync
		}
		var page struct {
			Chunk []json.RawMessage
			End   string
		}
		if err := wire.Optional(r.get(ctx, mautrix.ClientURLPath{"v3", "rooms", r.id, "messages"}, ask, &page)); err != nil {
			return nil, err
		}
		if len(page.Chunk) == 0 {
			break
		}
		slices.Reverse(page.Chunk)
		events, from = append(decode(page.Chunk), events...), page.End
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
