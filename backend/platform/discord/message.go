package discord

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/bwmarrin/discordgo"

	"hermes/backend/platform"
	"hermes/backend/platform/markup"
	"hermes/backend/platform/wire"
)

// message adds what was forwarded, which is newer than the library.
type message struct {
	discordgo.Message
	forwarded []struct{ Message discordgo.Message }
}

func (m *message) UnmarshalJSON(data []byte) error {
	return errors.Join(m.Message.UnmarshalJSON(data), json.Unmarshal(data, &struct {
		Forwarded any `json:"message_snapshots"`
	}{&m.forwarded}))
}

// envelope says who speaks where. A thread is a channel to Discord, and a part of its channel to the gateway.
func (l *listener) envelope(ctx context.Context, id string, from *discordgo.User) (platform.Incoming, error) {
	c, err := l.channel(ctx, id)
	in := platform.Incoming{
		Place: platform.Place{Platform: "discord", Chat: id}, Direct: c.Type == discordgo.ChannelTypeDM,
		From: platform.User{ID: from.ID, Name: cmp.Or(from.GlobalName, from.Username)},
	}
	if c.IsThread() {
		in.Place.Chat, in.Place.Thread = c.ParentID, id
		c, err = l.channel(ctx, c.ParentID)
	}
	in.Channel = c.Name
	return in, err
}

// channel returns one of no known type if the bot may not look at it.
func (l *listener) channel(ctx context.Context, id string) (*discordgo.Channel, error) {
	if c := l.channels[id]; c != nil {
		return c, nil
	}
	c, err := l.api.Session(ctx).Channel(id)
	if err != nil {
		return &discordgo.Channel{Type: -1}, wire.Optional(l.api.Sort(err))
	}
	l.channels[id] = c
	return c, nil
}

func (l *listener) hear(ctx context.Context, m message) error {
	if m.Author == nil || m.Author.Bot || m.Author.ID == l.me.ID || m.Type != discordgo.MessageTypeDefault && m.Type != discordgo.MessageTypeReply {
		l.remember(m.ChannelID, m.ID, false)
		return nil
	}
	err := l.take(ctx, m)
	if err != nil { // the next session reads it again, even in a channel that had no mark
		l.remember(m.ChannelID, strconv.FormatUint(snowflake(m.ID)-1, 10), true)
	}
	return err
}

func (l *listener) take(ctx context.Context, m message) error {
	in, err := l.envelope(ctx, m.ChannelID, m.Author)
	if err != nil {
		return err
	}
	text, err := l.withoutMention(ctx, m)
	if err != nil {
		return err
	}
	in.Key, in.ID, in.Mentioned = m.ID, m.ID, text != m.Content
	if sent, err := discordgo.SnowflakeTimestamp(m.ID); err == nil {
		in.Sent = sent.UnixMilli()
	}
	in.Say(text)
	if l.opensThreads(m.ChannelID) {
		in.OpenThread()
	}
	if to := m.ReferencedMessage; to != nil {
		in.Quoted, in.Mentioned = to.Content, in.Mentioned || to.Author != nil && to.Author.ID == l.me.ID
	}
	for _, forwarded := range m.forwarded {
		in.Quoted, m.Attachments = forwarded.Message.Content, append(m.Attachments, forwarded.Message.Attachments...)
	}
	for _, a := range m.Attachments {
		in.Files = append(in.Files, platform.File{Ref: a.URL, Name: a.Filename, Size: int64(a.Size), Voice: m.Flags&discordgo.MessageFlagsIsVoiceMessage != 0})
	}
	if m.Content != "" || in.Quoted != "" || in.Files != nil {
		if err := l.inbox.Take(in); err != nil {
			return err
		}
	}
	l.remember(m.ChannelID, m.ID, in.Direct || in.Mentioned)
	if in.Place.Thread == m.ID {
		l.remember(m.ID, m.ID, true)
	}
	return nil
}

func (l *listener) opensThreads(id string) bool {
	flat := slices.Concat(l.settings.List("no_thread_channels"), l.settings.List("free_response_channels"))
	return l.settings.On("auto_thread", true) && l.channels[id] != nil && textOnly(l.channels[id]) && !slices.Contains(flat, id)
}

// withoutMention also knows the role that comes with a bot, which has its name and is often picked for it.
func (l *listener) withoutMention(ctx context.Context, m message) (string, error) {
	text := strings.NewReplacer("<@"+l.me.ID+">", "", "<@!"+l.me.ID+">", "").Replace(m.Content)
	for _, id := range m.MentionRoles {
		var role struct {
			Tags struct {
				Bot string `json:"bot_id"`
			}
		}
		c, err := l.channel(ctx, m.ChannelID) // a message that is read later does not name its server
		if err == nil {
			err = l.get(ctx, discordgo.EndpointGuildRole(c.GuildID, id), &role)
		}
		if err != nil {
			return "", err
		}
		if role.Tags.Bot == l.me.ID {
			text = strings.ReplaceAll(text, "<@&"+id+">", "")
		}
	}
	return text, nil
}

// interact takes a command from the menu, or the press of a button.
func (l *listener) interact(ctx context.Context, i *discordgo.Interaction) error {
	from := i.User
	if i.Member != nil {
		from = i.Member.User
	}
	if from == nil {
		return nil
	}
	in, err := l.envelope(ctx, i.ChannelID, from)
	if err != nil {
		return err
	}
	in.Key, in.Mentioned = i.ID, true
	answer := &discordgo.InteractionResponse{Type: discordgo.InteractionResponseDeferredMessageUpdate}
	switch data := i.Data.(type) {
	case discordgo.MessageComponentInteractionData:
		if in.Pressed = data.CustomID; i.Message != nil {
			in.ID = i.Message.ID
		}
	case discordgo.ApplicationCommandInteractionData:
		in.Text = "/" + data.Name
		for _, option := range data.Options {
			in.Text += fmt.Sprint(" ", option.Value)
		}
		answer.Type = discordgo.InteractionResponseChannelMessageWithSource
		answer.Data = &discordgo.InteractionResponseData{Content: markup.Cut(in.Text, maxText), AllowedMentions: Nobody(), Flags: discordgo.MessageFlagsEphemeral}
	default:
		return nil
	}
	if err := l.inbox.Take(in); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, 3*time.Second) // after which Discord takes no answer
	defer cancel()
	_ = l.api.Session(ctx).InteractionRespond(i, answer)
	return nil
}
