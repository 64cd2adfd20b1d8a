package mattermost

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"hermes/backend/platform"
	"hermes/backend/platform/wire"
)

type post struct {
	ID, Message, Type string

	Channel string `json:"channel_id"`
	User    string `json:"user_id"`
	Root    string `json:"root_id"`
	Created int64  `json:"create_at"`
	// Deleted is also set on the earlier versions of a post that was edited.
	Deleted  int64 `json:"delete_at"`
	Props    map[string]any
	Metadata struct {
		Files []struct {
			ID, Name string
			Size     int64
		}
	}
}

// byPerson is false for a webhook too, whose posts have the id of whoever set it up.
func (p post) byPerson() bool {
	flagged := func(name string) bool { return fmt.Sprint(p.Props[name]) == "true" }
	return (p.Type == "" || p.Type == "me") && p.Deleted == 0 && !flagged("from_bot") && !flagged("from_webhook")
}

type listener struct {
	*bot
	inbox    platform.Inbox
	me       struct{ ID, Username string }
	mention  *regexp.Regexp
	channels map[string]channel
	// since is the cursor: the time of the latest post, by the server's clock.
	since int64
}

func (b *bot) Listen(ctx context.Context, inbox platform.Inbox) error {
	l := &listener{bot: b, inbox: inbox, channels: map[string]channel{}}
	if err := b.api.Get(ctx, "/users/me", &l.me); err != nil {
		return err
	}
	// A name may hold dots, but does not end in one.
	l.mention = regexp.MustCompile(`(?i)(^|\W)@` + regexp.QuoteMeta(l.me.Username) + `(?:[:,]? |(\.*(?:$|[^\w.-])))`)
	socket, err := b.api.Dial(ctx, b.api.URL+"/websocket")
	if err != nil {
		return err
	}
	defer socket.Watch(ctx)()
	for err == nil {
		var e struct {
			Event string
			Data  struct {
				Post   string
				Sender string `json:"sender_name"`
			}
		}
		var p post
		if err = socket.Read(ctx, &e); e.Event == "hello" { // from here on nothing is missed
			if err = l.catchUp(ctx); err == nil {
				inbox.Ready("@" + l.me.Username)
			}
		} else if e.Event == "posted" && json.Unmarshal([]byte(e.Data.Post), &p) == nil {
			err = l.hear(ctx, p, strings.TrimPrefix(e.Data.Sender, "@"))
		}
	}
	return err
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
	var missed []post
	latest := int64(1)
	for _, c := range channels {
		if l.channels[c.ID], latest = c, max(latest, c.LastPost); l.since == 0 || c.LastPost <= l.since {
			continue
		}
		var page struct{ Posts map[string]post }
		if err := wire.Optional(l.api.Get(ctx, fmt.Sprint(wire.Path("channels", c.ID, "posts"), "?since=", l.since), &page)); err != nil {
			return err
		}
		for _, p := range page.Posts {
			if p.Created > l.since { // older ones come too, if they have changed
				missed = append(missed, p)
			}
		}
	}
	if l.since == 0 {
		return l.advance(latest)
	}
	slices.SortFunc(missed, func(a, b post) int { return cmp.Compare(a.Created, b.Created) })
	for _, p := range missed {
		if err := l.hear(ctx, p, ""); err != nil {
			return err
		}
	}
	return nil
}

func (l *listener) hear(ctx context.Context, p post, sender string) error {
	if p.User == l.me.ID || !p.byPerson() {
		return nil
	}
	c, known := l.channels[p.Channel]
	if !known {
		if err := wire.Optional(l.api.Get(ctx, wire.Path("channels", p.Channel), &c)); err != nil {
			return err
		}
		l.channels[p.Channel] = c
	}
	in := platform.Incoming{
		Key: p.ID, ID: p.ID, Place: platform.Place{Platform: "mattermost", Chat: p.Channel, Thread: p.Root},
		From: platform.User{ID: p.User, Name: sender}, Direct: c.Type == "D", Mentioned: l.mention.MatchString(p.Message),
	}
	if c.named() {
		in.Channel = c.Name
	}
	if in.Say(l.mention.ReplaceAllString(p.Message, "$1$2")); l.threads {
		in.OpenThread()
	}
	for _, f := range p.Metadata.Files {
		in.Files = append(in.Files, platform.File{Ref: f.ID, Name: f.Name, Size: f.Size})
	}
	if err := l.inbox.Take(in); err != nil {
		return err
	}
	return l.advance(p.Created)
}
