package matrix

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"strings"

	"maunium.net/go/mautrix"
	"maunium.net/go/mautrix/event"
	"maunium.net/go/mautrix/id"

	"hermes/backend/platform"
	"hermes/backend/platform/markup"
	"hermes/backend/platform/wire"
)

// maxContent leaves room in an event's 65,536 bytes for what servers add, and for an edit's own fields.
const maxContent = 48000

func (b *bot) Fits(markdown string) bool {
	return len(markdown) <= maxContent && len(wire.JSON(text(markdown))) <= maxContent
}

// quiet says that it mentions nobody. Older servers look for mentions in the body all the same.
func quiet(kind event.MessageType, body string) *event.MessageEventContent {
	return &event.MessageEventContent{MsgType: kind, Body: markup.Defuse(body), Mentions: &event.Mentions{}}
}

func text(markdown string) *event.MessageEventContent {
	content := quiet(event.MsgText, markup.Plain(markdown))
	content.Format, content.FormattedBody = event.FormatHTML, markup.HTML(markdown)
	return content
}

func (b *bot) Send(ctx context.Context, m platform.Outgoing) (_ string, err error) {
	room := id.RoomID(m.Place.Chat)
	var encryption event.EncryptionEventContent
	if err := b.optional(b.api.StateEvent(ctx, room, event.StateEncryption, "", &encryption)); err != nil {
		return "", err
	}
	if encryption.Algorithm != "" { // its members expect that the server can read nothing there
		return "", fmt.Errorf("%w: the room is encrypted, and Hermes can write only in plain ones", platform.ErrRejected)
	}
	content := text(m.Text)
	if m.File != nil {
		if content, err = b.upload(ctx, m.File); err != nil {
			return "", err
		}
	}
	if m.Place.Thread != "" {
		content.GetRelatesTo().SetThread(id.EventID(m.Place.Thread), id.EventID(cmp.Or(m.ReplyTo, m.Place.Thread)))
	} else if m.ReplyTo != "" {
		content.GetRelatesTo().SetReplyTo(id.EventID(m.ReplyTo))
	}
	return b.put(ctx, room, m.Key, content)
}

// put sends an event. The server takes only the first with each key.
func (b *bot) put(ctx context.Context, room id.RoomID, key string, content *event.MessageEventContent) (string, error) {
	sent, err := b.api.SendMessageEvent(ctx, room, event.EventMessage, content, mautrix.ReqSendEvent{TransactionID: cmp.Or(key, rand.Text())})
	if err != nil {
		return "", b.wire.Sort(err)
	}
	return sent.EventID.String(), nil
}

func (b *bot) Edit(ctx context.Context, message string, m platform.Outgoing) error {
	room := id.RoomID(m.Place.Chat)
	old, err := b.api.GetEvent(ctx, room, id.EventID(message))
	if err := b.optional(err); err != nil { // a server may not find an event that it has only just taken
		return err
	}
	if old != nil && said(old).MsgType == "" { // the server would take the edit, and nobody would see it
		return fmt.Errorf("%w: the message has been removed", platform.ErrRejected)
	}
	content := quiet(event.MsgText, "* "+markup.Cut(markup.Plain(m.Text), 1000))
	content.NewContent = text(m.Text)
	content.GetRelatesTo().SetReplace(id.EventID(message))
	_, err = b.put(ctx, room, "", content)
	return err
}

func (b *bot) upload(ctx context.Context, f *platform.Upload) (*event.MessageEventContent, error) {
	info := &event.FileInfo{MimeType: cmp.Or(f.Type, "application/octet-stream"), Size: len(f.Data)}
	stored, err := b.api.UploadBytesWithName(ctx, f.Data, info.MimeType, f.Name)
	if err != nil {
		return nil, b.wire.Sort(err)
	}
	family, _, _ := strings.Cut(f.Type, "/")
	kinds := map[string]event.MessageType{"image": event.MsgImage, "audio": event.MsgAudio, "video": event.MsgVideo}
	content := quiet(cmp.Or(kinds[family], event.MsgFile), f.Name)
	if content.URL, content.Info = stored.ContentURI.CUString(), info; f.Type == "audio/ogg" {
		content.MSC3245Voice = &event.MSC3245Voice{}
	}
	return content, nil
}
