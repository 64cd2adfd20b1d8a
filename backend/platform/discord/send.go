package discord

import (
	"cmp"
	"context"
	"net/http"
	"strings"

	"hermes/backend/platform"
	"hermes/backend/platform/markup"
	"hermes/backend/platform/wire"
)

const (
	maxText = 2000
	// noEmbeds is a message's flag against previews of its links.
	noEmbeds = 1 << 2
)

func (b *bot) Fits(markdown string) bool {
	return len(markdown) <= 8*maxText && markup.Length(markup.Discord(markdown)) <= maxText
}

// Quiet returns the body of a message that pings nobody.
func Quiet(content string) wire.Object {
	return wire.Object{"content": content, "allowed_mentions": wire.Object{"parse": []string{}}}
}

func (b *bot) body(m platform.Outgoing) wire.Object {
	body := Quiet(markup.Discord(m.Text))
	var buttons []wire.Object
	for _, button := range m.Buttons {
		buttons = append(buttons, wire.Object{"type": 2, "style": 2, "label": markup.Cut(button.Label, 80), "custom_id": button.Data})
	}
	if body["components"] = []wire.Object{}; buttons != nil {
		body["components"] = []wire.Object{{"type": 1, "components": buttons}}
	}
	if b.settings.On("disable_link_previews", true) && m.File == nil {
		body["flags"] = noEmbeds
	}
	return body
}

func (b *bot) Send(ctx context.Context, m platform.Outgoing) (string, error) {
	var sent message
	post := func(to string) error {
		body := b.body(m)
		if m.Key != "" {
			body["nonce"], body["enforce_nonce"] = m.Key, true
		}
		if m.ReplyTo != "" && m.ReplyTo != to { // a thread's first message is not in it
			body["message_reference"] = wire.Object{"message_id": m.ReplyTo, "fail_if_not_exists": false}
		}
		var payload any = body
		if m.File != nil {
			payload = wire.Form(wire.Object{"payload_json": body}, "files[0]", m.File)
		}
		return b.api.Call(ctx, http.MethodPost, wire.Path("channels", to, "messages"), payload, &sent)
	}
	err := post(cmp.Or(m.Place.Thread, m.Place.Chat))
	if unopened(m.Place, err) {
		var to string
		if to, err = b.openThread(ctx, m.Place); err == nil {
			err = post(to)
		}
	}
	return sent.ID, err
}

// unopened reports whether a thread is not there. It has the id of its first
// message, and is made only for an answer, so that a stranger's mention makes none.
func unopened(at platform.Place, err error) bool {
	return at.Thread != "" && wire.Says(err, "unknown channel")
}

// openThread returns the channel itself if the bot may not open a thread there.
func (b *bot) openThread(ctx context.Context, at platform.Place) (string, error) {
	var first message
	path := wire.Path("channels", at.Chat, "messages", at.Thread)
	if err := b.api.Get(ctx, path, &first); err != nil {
		return at.Chat, wire.Optional(err)
	}
	var words []string
	for word := range strings.FieldsSeq(first.Content) {
		if !strings.HasPrefix(word, "<@") {
			words = append(words, word)
		}
	}
	name := cmp.Or(markup.Cut(markup.Defuse(strings.Join(words, " ")), 80), "Hermes")
	if err := b.api.Call(ctx, http.MethodPost, path+"/threads", wire.Object{"name": name}, nil); err != nil {
		return at.Chat, wire.Optional(err)
	}
	return at.Thread, nil
}

// within calls a path below a place's thread, or below its channel if there is no such thread.
func (b *bot) within(ctx context.Context, at platform.Place, method, path string, body any) error {
	err := b.api.Call(ctx, method, wire.Path("channels", cmp.Or(at.Thread, at.Chat))+path, body, nil)
	if unopened(at, err) {
		return b.api.Call(ctx, method, wire.Path("channels", at.Chat)+path, body, nil)
	}
	return err
}

func (b *bot) Edit(ctx context.Context, id string, m platform.Outgoing) error {
	return b.within(ctx, m.Place, http.MethodPatch, wire.Path("messages", id), b.body(m))
}

func (b *bot) Typing(ctx context.Context, at platform.Place) error {
	return b.within(ctx, at, http.MethodPost, "/typing", nil)
}
