package discord

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/bwmarrin/discordgo"

	"hermes/backend/platform/wire"
)

const (
	// remembered is how many channels are read in full after an absence, and how many people's direct chats.
	remembered = 40
	// page is the most messages that Discord gives at once.
	page = 100
)

// cursor is what Listen goes on from. The library resumes a session that was
// cut off. A new one reads what was missed.
type cursor struct {
	Bot string
	// Marks are for the channels that were last in use, the latest first.
	Marks []mark
	// Latest is the newest message of any channel, or 0 if none has been seen.
	Latest uint64
	// Began is the start of the last session, as an id. What a direct chat has from before then is not for this gateway.
	Began uint64
}

type mark struct{ Channel, Message string }

// snowflake returns an id as the number that it is. Those grow with time, across all channels.
func snowflake(id string) uint64 {
	n, _ := strconv.ParseUint(id, 10, 64)
	return n
}

func snowflakeAt(t time.Time) uint64 {
	const epoch, timeShift = 1420070400000, 22
	return uint64(max(0, t.UnixMilli()-epoch)) << timeShift
}

func (l *listener) catchUp(ctx context.Context) error {
	began, marks := snowflakeAt(time.Now()), slices.Clone(l.at.Marks)
	for _, from := range marks {
		if err := l.readOn(ctx, from); err != nil {
			return err
		}
	}
	channels, err := l.serverChannels(ctx)
	if err != nil {
		return err
	}
	latest := l.at.Latest
	if len(channels) > 0 { // with no server yet, nothing tells the time
		latest = max(latest, 1)
	}
	for _, c := range channels {
		if latest = max(latest, snowflake(c.LastMessageID)); !unread(c, l.at.Latest, marks) {
			continue
		}
		// Only the last page, since a busy server has more than is worth reading for a mention.
		if _, err := l.read(ctx, c.ID, "", l.at.Latest); err != nil {
			return err
		}
	}
	if err := l.readDirectChats(ctx, marks); err != nil {
		return err
	}
	l.at.Latest, l.at.Began = latest, began
	return nil
}

// unread reports whether a channel has messages since a known time, and no mark from which they have been read.
func unread(c *discordgo.Channel, since uint64, marks []mark) bool {
	return since != 0 && snowflake(c.LastMessageID) > since && !slices.ContainsFunc(marks, func(m mark) bool { return m.Channel == c.ID })
}

// readDirectChats asks for that of each person who is let in, since Discord gives a bot no list of them.
func (l *listener) readDirectChats(ctx context.Context, marks []mark) error {
	if l.at.Began == 0 {
		return nil
	}
	since := max(l.at.Began, l.at.Latest)
	people := slices.DeleteFunc(l.inbox.Admitted(), func(id string) bool { return snowflake(id) == 0 })
	for _, person := range people[:min(len(people), remembered)] {
		var c *discordgo.Channel
		err := wire.Patiently(ctx, func() (err error) {
			c, err = l.api.Session(ctx).UserChannelCreate(person)
			return l.api.Sort(err)
		})
		if err == nil && c != nil && unread(c, since, marks) {
			err = l.readOn(ctx, mark{c.ID, strconv.FormatUint(since, 10)})
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (l *listener) readOn(ctx context.Context, from mark) error {
	for {
		got, err := l.read(ctx, from.Channel, "&after="+from.Message, 0)
		if err != nil || len(got) < page {
			return err
		}
		from.Message = got[page-1].ID
	}
}

// read hears those of a page of messages that are newer than some id. It returns the page, oldest first.
func (l *listener) read(ctx context.Context, channel, query string, newerThan uint64) (got []message, err error) {
	if err := l.get(ctx, fmt.Sprint(discordgo.EndpointChannelMessages(channel), "?limit=", page, query), &got); err != nil {
		return nil, err
	}
	slices.SortFunc(got, func(a, b message) int { return cmp.Compare(snowflake(a.ID), snowflake(b.ID)) })
	for _, m := range got {
		if snowflake(m.ID) <= newerThan {
			continue
		}
		if err := l.hear(ctx, m); err != nil {
			return nil, err
		}
	}
	return got, nil
}

// serverChannels has the open threads too.
func (l *listener) serverChannels(ctx context.Context) (all []*discordgo.Channel, err error) {
	guilds, err := l.api.Session(ctx).UserGuilds(0, "", "", false)
	if err != nil {
		return nil, wire.Optional(l.api.Sort(err))
	}
	for _, guild := range guilds {
		var channels []*discordgo.Channel
		var open struct{ Threads []*discordgo.Channel }
		if err := l.get(ctx, discordgo.EndpointGuildChannels(guild.ID), &channels); err != nil {
			return nil, err
		}
		if err := l.get(ctx, discordgo.EndpointGuildActiveThreads(guild.ID), &open); err != nil {
			return nil, err
		}
		all = slices.Concat(all, slices.DeleteFunc(channels, func(c *discordgo.Channel) bool { return !textOnly(c) }), open.Threads)
	}
	return all, nil
}

// remember moves a channel's mark. Only a message for the bot gives a channel one.
func (l *listener) remember(channel, message string, meant bool) {
	i := slices.IndexFunc(l.at.Marks, func(m mark) bool { return m.Channel == channel })
	if i >= 0 {
		l.at.Marks = slices.Delete(l.at.Marks, i, i+1)
	}
	if i >= 0 || meant {
		l.at.Marks = slices.Insert(l.at.Marks[:min(len(l.at.Marks), remembered-1)], 0, mark{channel, message})
	}
}
