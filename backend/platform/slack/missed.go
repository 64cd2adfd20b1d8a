package slack

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/slack-go/slack"

	"hermes/backend/platform"
	"hermes/backend/platform/wire"
)

const (
	// remembered is how many places are read after an absence, and as many other conversations. Slack allows 50 calls a minute.
	remembered = 20
	// maxMissed is the most that is read of one place.
	maxMissed = 1000
)

// cursor is what Listen goes on from. Slack sends an envelope again until it is acknowledged, but for only five minutes.
type cursor struct {
	Bot string
	// Latest is the newest message's time, or else the first start's. Those have a fixed width, and so sort as text.
	Latest string
	// Places are where the bot was last addressed, the latest first.
	Places []platform.Place
}

func (l *listener) advance(to string) error {
	l.at.Latest = max(l.at.Latest, to)
	return l.inbox.SetCursor(wire.JSON(l.at))
}

func (l *listener) remember(in platform.Incoming) {
	i := slices.Index(l.at.Places, in.Place)
	if i >= 0 {
		l.at.Places = slices.Delete(l.at.Places, i, i+1)
	}
	if i >= 0 || in.Direct || in.Mentioned {
		l.at.Places = slices.Insert(l.at.Places[:min(len(l.at.Places), remembered-1)], 0, in.Place)
	}
}

// catchUp passes on what was written since the cursor. The first time, it only sets that.
func (l *listener) catchUp(ctx context.Context) error {
	now := time.Now()
	began := fmt.Sprintf("%d.%06d", now.Unix(), now.Nanosecond()/1000)
	if json.Unmarshal([]byte(l.inbox.Cursor()), &l.at) != nil || l.at.Bot != l.me.UserID {
		l.at = cursor{Bot: l.me.UserID}
		return l.advance(began)
	}
	places, err := l.placesToRead(ctx)
	if err != nil {
		return err
	}
	var missed []slack.Message
	for i := 0; i < len(places); i++ {
		got, err := l.readOn(ctx, places[i])
		if err != nil {
			return err
		}
		for _, m := range got { // a channel's history leaves out the replies
			thread := platform.Place{Platform: "slack", Chat: m.Channel, Thread: m.Timestamp}
			if m.ReplyCount > 0 && len(places) < 4*remembered && !slices.Contains(places, thread) {
				places = append(places, thread)
			}
		}
		missed = append(missed, got...)
	}
	slices.SortFunc(missed, func(a, b slack.Message) int { return strings.Compare(a.Timestamp, b.Timestamp) })
	for _, m := range missed {
		if err := l.hear(ctx, l.message(m.Channel, &m.Msg, nil)); err != nil {
			return err
		}
		l.at.Latest = max(l.at.Latest, min(m.Timestamp, began)) // what came since then in another place is still on the socket
	}
	return l.advance(l.at.Latest)
}

// placesToRead adds the bot's other conversations to those that are remembered, direct chats first.
func (l *listener) placesToRead(ctx context.Context) ([]platform.Place, error) {
	places := slices.Clone(l.at.Places)
	for _, kinds := range [][]string{{"im", "mpim"}, {"public_channel", "private_channel"}} {
		var joined []slack.Channel
		err := wire.Patiently(ctx, func() (err error) {
			joined, _, err = l.api.GetConversationsForUserContext(ctx, &slack.GetConversationsForUserParameters{Types: kinds, ExcludeArchived: true, Limit: 200})
			return l.api.sort(err)
		})
		if err != nil {
			return nil, err
		}
		for _, c := range joined {
			if at := (platform.Place{Platform: "slack", Chat: c.ID}); len(places) < len(l.at.Places)+remembered && !slices.Contains(places, at) {
				places = append(places, at)
			}
		}
	}
	return places, nil
}

// readOn returns nothing of a place that the bot may not read.
func (l *listener) readOn(ctx context.Context, at platform.Place) (all []slack.Message, err error) {
	err = wire.Patiently(ctx, func() (err error) {
		all, err = l.history(ctx, at, l.at.Latest, maxMissed)
		return err
	})
	return slices.DeleteFunc(all, func(m slack.Message) bool { return m.Timestamp <= l.at.Latest }), err // a thread's first message always comes
}

// history returns about so many messages that are newer than some time, which may be empty.
// They are a channel's last ones, and a thread's first.
func (b *bot) history(ctx context.Context, at platform.Place, oldest string, most int) (all []slack.Message, err error) {
	for next := ""; ; {
		var page []slack.Message
		limit := min(most, 200)
		if at.Thread != "" {
			page, _, next, err = b.api.GetConversationRepliesContext(ctx, &slack.GetConversationRepliesParameters{
				ChannelID: at.Chat, Timestamp: at.Thread, Oldest: oldest, Cursor: next, Limit: limit, IncludeAllMetadata: true,
			})
		} else {
			var reply *slack.GetConversationHistoryResponse
			reply, err = b.api.GetConversationHistoryContext(ctx, &slack.GetConversationHistoryParameters{
				ChannelID: at.Chat, Oldest: oldest, Cursor: next, Limit: limit, IncludeAllMetadata: true,
			})
			if err == nil {
				page, next = reply.Messages, reply.ResponseMetaData.NextCursor
			}
		}
		if err != nil {
			return nil, b.api.sort(err)
		}
		for _, m := range page {
			m.Channel = at.Chat
			all = append(all, m)
		}
		if next == "" || len(page) == 0 || len(all) >= most {
			return all, nil
		}
	}
}
