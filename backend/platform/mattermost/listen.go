package mattermost

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/mattermost/mattermost/server/public/model"

	"hermes/backend/platform"
	"hermes/backend/platform/wire"
)

// byPerson is false for a webhook too, whose posts have the id of whoever set it up, and for the earlier versions of a post that was edited.
func byPerson(p *model.Post) bool {
	flagged := func(name string) bool { return fmt.Sprint(p.GetProp(name)) == "true" }
	written := p.Type == model.PostTypeDefault || p.Type == model.PostTypeMe
	return written && p.DeleteAt == 0 && !flagged(model.PostPropsFromBot) && !flagged(model.PostPropsFromWebhook)
}

type listener struct {
	*bot
	inbox    platform.Inbox
	me       *model.User
	mention  *regexp.Regexp
	channels map[string]*model.Channel
	// since is the cursor: the time of the latest post, by the server's clock.
	since int64
}

// Listen has a socket of our own, since the library's can panic when it is closed during a ping.
func (b *bot) Listen(ctx context.Context, inbox platform.Inbox) error {
	me, _, err := b.client(ctx).GetMe(ctx, "")
	if err != nil {
		return b.api.Sort(err)
	}
	l := &listener{bot: b, inbox: inbox, me: me, channels: map[string]*model.Channel{}}
	// A name may hold dots, but does not end in one.
	l.mention = regexp.MustCompile(`(?i)(^|\W)@` + regexp.QuoteMeta(me.Username) + `(?:[:,]? |(\.*(?:$|[^\w.-])))`)
	socket, err := b.api.Dial(ctx, b.api.URL+"/websocket")
	if err != nil {
		return err
	}
	defer socket.Watch(ctx)()
	for {
		data, err := socket.Read(ctx)
		if err != nil {
			return err
		}
		if e, unknown := model.WebSocketEventFromJSON(bytes.NewReader(data)); unknown == nil { // servers add kinds of event
			if err := l.dispatch(ctx, e); err != nil {
				return err
			}
		}
	}
}

func (l *listener) dispatch(ctx context.Context, e *model.WebSocketEvent) error {
	switch e.EventType() {
	case model.WebsocketEventHello: // from here on nothing is missed
		if err := l.catchUp(ctx); err != nil {
			return err
		}
		l.inbox.Ready("@" + l.me.Username)
	case model.WebsocketEventPosted:
		text, _ := e.GetData()["post"].(string)
		sender, _ := e.GetData()["sender_name"].(string)
		if p := new(model.Post); json.Unmarshal([]byte(text), p) == nil {
			return l.hear(ctx, p, strings.TrimPrefix(sender, "@"))
		}
		platform.Skip(l.inbox, "Mattermost sent a post that cannot be read")
	}
	return nil
}

func (l *listener) advance(to int64) error {
	l.since = max(l.since, to)
	return l.inbox.SetCursor(strconv.FormatInt(l.since, 10))
}

// catchUp passes on what was posted since the cursor. The first time, it only sets that.
func (l *listener) catchUp(ctx context.Context) error {
	channels, err := l.joined(ctx)
	if err != nil {
		return err
	}
	l.since, _ = strconv.ParseInt(l.inbox.Cursor(), 10, 64)
	var missed []*model.Post
	latest := int64(1)
	for _, c := range channels {
		if l.channels[c.Id], latest = c, max(latest, c.LastPostAt); l.since == 0 || c.LastPostAt <= l.since {
			continue
		}
		err := wire.Patiently(ctx, func() error {
			page, _, err := l.client(ctx).GetPostsSince(ctx, c.Id, l.since, false)
			if err == nil {
				missed = slices.AppendSeq(missed, maps.Values(page.Posts))
			}
			return l.api.Sort(err)
		})
		if err != nil {
			return err
		}
	}
	if l.since == 0 {
		return l.advance(latest)
	}
	missed = slices.DeleteFunc(missed, func(p *model.Post) bool { return p == nil || p.CreateAt <= l.since }) // older ones come too, if they have changed
	slices.SortFunc(missed, func(a, b *model.Post) int { return cmp.Compare(a.CreateAt, b.CreateAt) })
	for _, p := range missed {
		if err := l.hear(ctx, p, ""); err != nil {
			return err
		}
	}
	return nil
}

// channel returns an empty one if the bot may not look at it.
func (l *listener) channel(ctx context.Context, id string) (*model.Channel, error) {
	if l.channels[id] == nil {
		c, _, err := l.client(ctx).GetChannel(ctx, id, "")
		if err = wire.Optional(l.api.Sort(err)); err != nil {
			return nil, err
		}
		l.channels[id] = cmp.Or(c, new(model.Channel))
	}
	return l.channels[id], nil
}

func (l *listener) hear(ctx context.Context, p *model.Post, sender string) error {
	if p.UserId == l.me.Id || !byPerson(p) {
		return nil
	}
	c, err := l.channel(ctx, p.ChannelId)
	if err != nil {
		return err
	}
	in := platform.Incoming{
		Key: p.Id, ID: p.Id, Sent: p.CreateAt, Place: platform.Place{Platform: "mattermost", Chat: p.ChannelId, Thread: p.RootId},
		From: platform.User{ID: p.UserId, Name: sender}, Direct: c.Type == model.ChannelTypeDirect, Mentioned: l.mention.MatchString(p.Message),
	}
	if named(c) {
		in.Channel = c.Name
	}
	if in.Say(l.mention.ReplaceAllString(p.Message, "$1$2")); l.threads {
		in.OpenThread()
	}
	for _, f := range cmp.Or(p.Metadata, new(model.PostMetadata)).Files {
		if f != nil {
			in.Files = append(in.Files, platform.File{Ref: f.Id, Name: f.Name, Size: f.Size})
		}
	}
	if err := l.inbox.Take(in); err != nil {
		return err
	}
	return l.advance(p.CreateAt)
}
