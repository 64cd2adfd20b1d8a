package matrix

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"hermes/backend/platform"
	"hermes/backend/platform/wire"
)

const (
	timelineFilter = `{"limit":50,"types":["m.room.message","m.room.encrypted","m.room.member"]}`
	syncFilter     = `{"presence":{"types":[]},"account_data":{"types":[]},"room":{"state":{"types":[]},"ephemeral":{"types":[]},"account_data":{"types":[]},"timeline":` + timelineFilter + `}}`

	encryptedNotice = "This room is encrypted, and Hermes cannot read encrypted messages. Make a room with encryption switched off, and invite Hermes to that."
)

type batch struct {
	Next  string `json:"next_batch"`
	Rooms struct {
		Invite map[string]struct{}
		Join   map[string]struct{ Timeline timeline }
	}
}

type timeline struct {
	// Events are decoded one by one, since any member of a room can send one of a wrong form.
	Events  []json.RawMessage
	Limited bool
	Before  string `json:"prev_batch"`
}

// Listen keeps the token of the latest sync as its cursor, with the account that it is for.
func (b *bot) Listen(ctx context.Context, inbox platform.Inbox) error {
	me, err := b.me(ctx)
	if err != nil {
		return err
	}
	since, ours := strings.CutPrefix(inbox.Cursor(), me+" ")
	if !ours {
		since = ""
	}
	for wait := "0"; ; wait = "30000" {
		ask := url.Values{"filter": {syncFilter}, "timeout": {wait}}
		if since != "" {
			ask.Set("since", since)
		}
		var news batch
		err := b.api.Get(ctx, v3+"/sync?"+ask.Encode(), &news)
		if r, ok := errors.AsType[*wire.Refusal](err); ok && r.Status == http.StatusBadRequest && wire.Says(err, "(m_") {
			return errors.Join(err, inbox.SetCursor("")) // the server has forgotten the token
		} else if err != nil {
			return err
		}
		if err := b.work(ctx, inbox, me, since, news); err != nil {
			return err
		}
		if news.Next != since {
			if err := inbox.SetCursor(me + " " + news.Next); err != nil {
				return err
			}
		}
		if since = news.Next; wait == "0" {
			inbox.Ready(me)
		}
	}
}

func (b *bot) work(ctx context.Context, inbox platform.Inbox, me, since string, news batch) error {
	for id := range news.Rooms.Invite {
		// A room that cannot be joined, as when its server is down, must not hold up the others.
		err := b.api.Call(ctx, http.MethodPost, inRoom(id, "join"), wire.Object{}, nil)
		if _, limited := errors.AsType[*platform.RateLimit](err); limited || ctx.Err() != nil {
			return err
		}
	}
	if since == "" { // what was said before the first start is not for Hermes
		return nil
	}
	for id, joined := range news.Rooms.Join {
		r := &room{bot: b, id: id, me: me}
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

func decode(raw []json.RawMessage) (events []event) {
	for _, data := range raw {
		var e event
		if json.Unmarshal(data, &e) == nil {
			events = append(events, e)
		}
	}
	return events
}

// fresh returns a room's events without the history that comes with joining it, and with those that a sync left out.
func (r *room) fresh(ctx context.Context, since string, t timeline) ([]event, error) {
	events := decode(t.Events)
	for from := t.Before; t.Limited && from != ""; {
		var page struct {
			Chunk []json.RawMessage
			End   string
		}
		ask := url.Values{"dir": {"b"}, "from": {from}, "to": {since}, "limit": {"100"}, "filter": {timelineFilter}}
		if at := r.arrival(events); at >= 0 {
			if events[at].Content.Membership == "invite" || len(events) > 500 {
				break
			}
			ask.Del("to") // the invitation came in an earlier sync
		}
		if err := wire.Optional(r.api.Get(ctx, inRoom(r.id, "messages")+"?"+ask.Encode(), &page)); err != nil {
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

// arrival finds the account's invitation, or else its joining, or returns -1.
func (r *room) arrival(events []event) int {
	at := -1
	for i, e := range slices.Backward(events) {
		if e.Type != "m.room.member" || e.StateKey != r.me {
			continue
		}
		if e.Content.Membership == "invite" {
			return i
		}
		if at < 0 && e.Content.Membership == "join" && e.Unsigned.Before.Membership != "join" { // which is a change of name
			at = i
		}
	}
	return at
}
