package telegram

import (
	"context"
	"errors"
	"strconv"

	"hermes/backend/platform"
	"hermes/backend/platform/markup"
	"hermes/backend/platform/wire"
)

const (
	maxText = 4096
	// maxEntities is where Telegram stops styling a message.
	maxEntities = 100
	// general is a forum's first topic, which is posted to by naming none.
	general = "1"
)

func (b *bot) Fits(markdown string) bool {
	if len(markdown) > 8*maxText {
		return false
	}
	text, ranges := markup.Telegram(markdown)
	return markup.Length(text) <= maxText && len(ranges) <= maxEntities
}

func address(at platform.Place) wire.Object {
	fields := wire.Object{"chat_id": at.Chat}
	if at.Thread != "" && at.Thread != general {
		fields["message_thread_id"] = number(at.Thread)
	}
	return fields
}

// number leaves it to Telegram to refuse an id that is none.
func number(id string) any {
	if n, err := strconv.ParseInt(id, 10, 64); err == nil {
		return n
	}
	return id
}

func (b *bot) Send(ctx context.Context, m platform.Outgoing) (string, error) {
	fields := address(m.Place)
	if m.ReplyTo != "" {
		fields["reply_parameters"] = wire.Object{"message_id": number(m.ReplyTo), "allow_sending_without_reply": true}
	}
	var sent message
	var err error
	if m.File != nil {
		err = b.upload(ctx, fields, m.File, &sent)
	} else {
		err = b.write(ctx, "sendMessage", fields, m, &sent)
	}
	if err != nil {
		return "", err
	}
	return decimal(sent.ID), nil
}

func (b *bot) Edit(ctx context.Context, id string, m platform.Outgoing) error {
	err := b.write(ctx, "editMessageText", wire.Object{"chat_id": m.Place.Chat, "message_id": number(id)}, m, nil)
	if wire.Says(err, "message is not modified") {
		return nil
	}
	return err
}

func (b *bot) write(ctx context.Context, method string, fields wire.Object, m platform.Outgoing, result any) error {
	text, ranges := markup.Telegram(m.Text)
	fields["text"], fields["entities"] = text, entities(ranges)
	fields["link_preview_options"] = wire.Object{"is_disabled": !b.previews}
	if len(m.Buttons) > 0 {
		fields["reply_markup"] = wire.Object{"inline_keyboard": keyboard(m.Buttons)}
	}
	err := b.call(ctx, method, fields, result)
	if !errors.Is(err, platform.ErrRejected) || !wire.Says(err, "entit") && !wire.Says(err, "url") {
		return err
	}
	// Without entities, links must be spelled out, and code is searched for mentions.
	for _, plain := range []string{markup.Defuse(markup.Plain(m.Text)), markup.Defuse(text), text} {
		if fields["text"] = plain; markup.Length(plain) <= maxText {
			break
		}
	}
	delete(fields, "entities")
	return b.call(ctx, method, fields, result)
}

func entities(ranges []markup.Range) []entity {
	types := [...]string{
		markup.Bold: "bold", markup.Italic: "italic", markup.Strike: "strikethrough", markup.Code: "code",
		markup.Block: "pre", markup.Link: "text_link", markup.Quote: "blockquote",
	}
	all := []entity{}
	for _, r := range ranges {
		e := entity{Type: types[r.Style], Offset: r.Start, Length: r.Length}
		if r.Style == markup.Link {
			e.URL = r.Detail
		} else {
			e.Language = r.Detail
		}
		all = append(all, e)
	}
	return all
}

// keyboard puts two short labels in a row, since a phone cuts off what is wider.
func keyboard(buttons []platform.Button) (rows [][]wire.Object) {
	room := false
	for _, b := range buttons {
		key, short := wire.Object{"text": b.Label, "callback_data": b.Data}, markup.Length(b.Label) <= 18
		if room && short {
			rows[len(rows)-1], room = append(rows[len(rows)-1], key), false
		} else {
			rows, room = append(rows, []wire.Object{key}), short
		}
	}
	return rows
}

func (b *bot) upload(ctx context.Context, fields wire.Object, file *platform.Upload, result any) error {
	method, field := "", ""
	switch file.Type {
	case "image/png", "image/jpeg", "image/webp":
		method, field = "sendPhoto", "photo"
	case "audio/ogg":
		method, field = "sendVoice", "voice"
	case "audio/mpeg", "audio/mp4":
		method, field = "sendAudio", "audio"
	case "video/mp4":
		method, field = "sendVideo", "video"
	}
	if method != "" {
		// A photo can be too large or too narrow, and a user can forbid voice notes.
		if err := b.call(ctx, method, wire.Form(fields, field, file), result); !errors.Is(err, platform.ErrRejected) {
			return err
		}
	}
	return b.call(ctx, "sendDocument", wire.Form(fields, "document", file), result)
}
