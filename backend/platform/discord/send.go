package discord

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"

	"github.com/bwmarrin/discordgo"

	"hermes/backend/platform"
	"hermes/backend/platform/markup"
	"hermes/backend/platform/wire"
)

const maxText = 2000

func (b *bot) Fits(markdown string) bool {
	return len(markdown) <= 8*maxText && markup.Length(markup.Discord(markdown)) <= maxText
}

// Nobody is whom a message may ping.
func Nobody() *discordgo.MessageAllowedMentions {
	return &discordgo.MessageAllowedMentions{Parse: []discordgo.AllowedMentionType{}}
}

func (b *bot) body(m platform.Outgoing) discordgo.MessageSend {
	body := discordgo.MessageSend{Content: markup.Discord(m.Text), AllowedMentions: Nobody(), Components: []discordgo.MessageComponent{}}
	var row discordgo.ActionsRow
	for _, button := range m.Buttons {
		row.Components = append(row.Components, discordgo.Button{Style: discordgo.SecondaryButton, Label: markup.Cut(button.Label, 80), CustomID: button.Data})
	}
	if row.Components != nil {
		body.Components = append(body.Components, row)
	}
	if b.settings.On("disable_link_previews", true) && m.File == nil {
		body.Flags = discordgo.MessageFlagsSuppressEmbeds
	}
	return body
}

func (b *bot) Send(ctx context.Context, m platform.Outgoing) (string, error) {
	if strings.Trim(m.Place.Chat+m.Place.Thread, "0123456789") != "" { // the library puts them in a path as they are
		return "", fmt.Errorf("%w: a channel on Discord is a number, and %s has none", platform.ErrRejected, m.Place)
	}
	id, err := b.post(ctx, cmp.Or(m.Place.Thread, m.Place.Chat), m)
	if !unopened(m.Place, err) {
		return id, err
	}
	to, err := b.openThread(ctx, m.Place)
	if err != nil {
		return "", err
	}
	return b.post(ctx, to, m)
}

// post is the library's ChannelMessageSendComplex with a nonce, by which Discord tells a repeat.
func (b *bot) post(ctx context.Context, to string, m platform.Outgoing) (string, error) {
	body := struct {
		discordgo.MessageSend
		Nonce string `json:"nonce,omitempty"`
		Once  bool   `json:"enforce_nonce,omitempty"`
	}{b.body(m), m.Key, m.Key != ""}
	if m.ReplyTo != "" && m.ReplyTo != to { // a thread's first message is not in it
		body.Reference = &discordgo.MessageReference{MessageID: m.ReplyTo, FailIfNotExists: new(false)}
	}
	kind := "application/json"
	data, err := json.Marshal(body)
	if f := m.File; f != nil {
		kind, data, err = discordgo.MultipartBodyWithJSON(body, []*discordgo.File{{Name: f.Name, ContentType: f.Type, Reader: bytes.NewReader(f.Data)}})
	}
	if err != nil {
		return "", err
	}
	s, address := b.api.Session(ctx), discordgo.EndpointChannelMessages(to)
	var sent discordgo.Message
	if data, err = s.RequestWithLockedBucket(http.MethodPost, address, kind, data, s.Ratelimiter.LockBucket(address), 0); err == nil {
		err = json.Unmarshal(data, &sent)
	}
	return sent.ID, b.api.Sort(err)
}

// unopened reports whether a thread is not there. It has the id of its first
// message, and is made only for an answer, so that a stranger's mention makes none.
func unopened(at platform.Place, err error) bool {
	return at.Thread != "" && wire.Says(err, "unknown channel")
}

// openThread returns the channel itself if the bot may not open a thread there.
func (b *bot) openThread(ctx context.Context, at platform.Place) (string, error) {
	first, err := b.api.Session(ctx).ChannelMessage(at.Chat, at.Thread)
	if err != nil {
		return at.Chat, wire.Optional(b.api.Sort(err))
	}
	var words []string
	for word := range strings.FieldsSeq(first.Content) {
		if !strings.HasPrefix(word, "<@") {
			words = append(words, word)
		}
	}
	name := cmp.Or(markup.Cut(markup.Defuse(strings.Join(words, " ")), 80), "Hermes")
	if _, err := b.api.Session(ctx).MessageThreadStartComplex(at.Chat, at.Thread, &discordgo.ThreadStart{Name: name}); err != nil {
		return at.Chat, wire.Optional(b.api.Sort(err))
	}
	return at.Thread, nil
}

func (b *bot) StartThread(ctx context.Context, chat, title string) (string, error) {
	start := &discordgo.ThreadStart{Name: markup.Cut(markup.Defuse(title), 80), Type: discordgo.ChannelTypeGuildPublicThread}
	thread, err := b.api.Session(ctx).ThreadStartComplex(chat, start)
	if err != nil {
		return "", b.api.Sort(err)
	}
	return thread.ID, nil
}

// within acts in a place's thread, or in its channel if there is no such thread.
func (b *bot) within(at platform.Place, act func(channel string) error) error {
	err := b.api.Sort(act(cmp.Or(at.Thread, at.Chat)))
	if unopened(at, err) {
		return b.api.Sort(act(at.Chat))
	}
	return err
}

func (b *bot) Edit(ctx context.Context, id string, m platform.Outgoing) error {
	body := b.body(m)
	return b.within(m.Place, func(channel string) error {
		_, err := b.api.Session(ctx).ChannelMessageEditComplex(&discordgo.MessageEdit{
			ID: id, Channel: channel, Content: &body.Content, Components: &body.Components, AllowedMentions: body.AllowedMentions, Flags: body.Flags,
		})
		return err
	})
}

func (b *bot) Typing(ctx context.Context, at platform.Place) error {
	return b.within(at, func(channel string) error { return b.api.Session(ctx).ChannelTyping(channel) })
}
