package telegram

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"strconv"

	tg "github.com/go-telegram/bot"
	"github.com/go-telegram/bot/models"

	"hermes/backend/platform"
	"hermes/backend/platform/markup"
	"hermes/backend/platform/wire"
)

const (
	maxText = 4096
	// maxEntities is where Telegram stops styling a message.
	maxEntities = 100
	// general is a forum's first topic, which is posted to by naming none.
	general = 1
)

func (b *bot) Fits(markdown string) bool {
	if len(markdown) > 8*maxText {
		return false
	}
	text, ranges := markup.Telegram(markdown)
	return markup.Length(text) <= maxText && len(ranges) <= maxEntities
}

func topic(at platform.Place) int {
	if n, _ := strconv.Atoi(at.Thread); n != general {
		return n
	}
	return 0
}

func (b *bot) Send(ctx context.Context, m platform.Outgoing) (string, error) {
	if _, err := strconv.Atoi(m.Place.Thread); err != nil && m.Place.Thread != "" {
		return "", fmt.Errorf("%w: a topic is a number, and not %q", platform.ErrRejected, m.Place.Thread)
	}
	var reply *models.ReplyParameters
	if id, err := strconv.Atoi(m.ReplyTo); err == nil {
		reply = &models.ReplyParameters{MessageID: id, AllowSendingWithoutReply: true}
	}
	var sent *models.Message
	var err error
	if m.File != nil {
		sent, err = b.upload(ctx, m, reply)
	} else {
		err = b.write(m.Text, func(text string, styles []models.MessageEntity) (err error) {
			sent, err = b.api.SendMessage(ctx, &tg.SendMessageParams{
				ChatID: m.Place.Chat, MessageThreadID: topic(m.Place), ReplyParameters: reply,
				Text: text, Entities: styles, LinkPreviewOptions: b.preview(), ReplyMarkup: keyboard(m.Buttons),
			})
			return err
		})
	}
	if err != nil {
		return "", err
	}
	return strconv.Itoa(sent.ID), nil
}

func (b *bot) Edit(ctx context.Context, id string, m platform.Outgoing) error {
	number, _ := strconv.Atoi(id) // Send made it
	err := b.write(m.Text, func(text string, styles []models.MessageEntity) error {
		_, err := b.api.EditMessageText(ctx, &tg.EditMessageTextParams{
			ChatID: m.Place.Chat, MessageID: number,
			Text: text, Entities: styles, LinkPreviewOptions: b.preview(), ReplyMarkup: keyboard(m.Buttons),
		})
		return err
	})
	if wire.Says(err, "message is not modified") {
		return nil
	}
	return err
}

func (b *bot) StartThread(ctx context.Context, chat, title string) (string, error) {
	made, err := b.api.CreateForumTopic(ctx, &tg.CreateForumTopicParams{ChatID: chat, Name: markup.Cut(title, 128)})
	if err != nil {
		return "", b.wire.Sort(err)
	}
	return strconv.Itoa(made.MessageThreadID), nil
}

func (b *bot) preview() *models.LinkPreviewOptions {
	return &models.LinkPreviewOptions{IsDisabled: new(!b.previews)}
}

// write falls back to plain text if the styles are refused.
func (b *bot) write(markdown string, put func(string, []models.MessageEntity) error) error {
	text, ranges := markup.Telegram(markdown)
	err := b.wire.Sort(put(text, entities(ranges)))
	if !errors.Is(err, platform.ErrRejected) || !wire.Says(err, "entit") && !wire.Says(err, "url") {
		return err
	}
	// Without entities, links must be spelled out, and code is searched for mentions.
	for _, plain := range []string{markup.Defuse(markup.Plain(markdown)), markup.Defuse(text)} {
		if markup.Length(plain) <= maxText {
			return b.wire.Sort(put(plain, nil))
		}
	}
	return b.wire.Sort(put(text, nil))
}

func entities(ranges []markup.Range) (all []models.MessageEntity) {
	types := [...]models.MessageEntityType{
		markup.Bold: models.MessageEntityTypeBold, markup.Italic: models.MessageEntityTypeItalic,
		markup.Strike: models.MessageEntityTypeStrikethrough, markup.Code: models.MessageEntityTypeCode,
		markup.Block: models.MessageEntityTypePre, markup.Link: models.MessageEntityTypeTextLink,
		markup.Quote: models.MessageEntityTypeBlockquote,
	}
	for _, r := range ranges {
		e := models.MessageEntity{Type: types[r.Style], Offset: r.Start, Length: r.Length}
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
func keyboard(buttons []platform.Button) models.ReplyMarkup {
	if len(buttons) == 0 {
		return nil
	}
	var rows [][]models.InlineKeyboardButton
	room := false
	for _, b := range buttons {
		key, short := models.InlineKeyboardButton{Text: b.Label, CallbackData: b.Data}, markup.Length(b.Label) <= 18
		if room && short {
			rows[len(rows)-1], room = append(rows[len(rows)-1], key), false
		} else {
			rows, room = append(rows, []models.InlineKeyboardButton{key}), short
		}
	}
	return &models.InlineKeyboardMarkup{InlineKeyboard: rows}
}

func (b *bot) upload(ctx context.Context, m platform.Outgoing, reply *models.ReplyParameters) (sent *models.Message, err error) {
	chat, thread := m.Place.Chat, topic(m.Place)
	file := func() models.InputFile {
		return &models.InputFileUpload{Filename: m.File.Name, Data: bytes.NewReader(m.File.Data)}
	}
	document := func() (*models.Message, error) {
		sent, err := b.api.SendDocument(ctx, &tg.SendDocumentParams{ChatID: chat, MessageThreadID: thread, ReplyParameters: reply, Document: file()})
		return sent, b.wire.Sort(err)
	}
	switch m.File.Type {
	case "image/png", "image/jpeg", "image/webp":
		sent, err = b.api.SendPhoto(ctx, &tg.SendPhotoParams{ChatID: chat, MessageThreadID: thread, ReplyParameters: reply, Photo: file()})
	case "audio/ogg":
		sent, err = b.api.SendVoice(ctx, &tg.SendVoiceParams{ChatID: chat, MessageThreadID: thread, ReplyParameters: reply, Voice: file()})
	case "audio/mpeg", "audio/mp4":
		sent, err = b.api.SendAudio(ctx, &tg.SendAudioParams{ChatID: chat, MessageThreadID: thread, ReplyParameters: reply, Audio: file()})
	case "video/mp4":
		sent, err = b.api.SendVideo(ctx, &tg.SendVideoParams{ChatID: chat, MessageThreadID: thread, ReplyParameters: reply, Video: file()})
	default:
		return document()
	}
	if errors.Is(err, platform.ErrRejected) { // a photo can be too large or too narrow, and a user can forbid voice notes
		return document()
	}
	return sent, b.wire.Sort(err)
}
