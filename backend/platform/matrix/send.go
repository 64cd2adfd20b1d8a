package matrix

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"net/http"
	"net/url"
	"strings"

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
func quiet(kind, body string) wire.Object {
	return wire.Object{"msgtype": kind, "body": markup.Defuse(body), "m.mentions": wire.Object{}}
}

func text(markdown string) wire.Object {
	content := quiet("m.text", markup.Plain(markdown))
	content["format"], content["formatted_body"] = "org.matrix.custom.html", markup.HTML(markdown)
	return content
}

func (b *bot) Send(ctx context.Context, m platform.Outgoing) (id string, err error) {
	var encryption struct{ Algorithm string }
	if err := wire.Optional(b.api.Get(ctx, inRoom(m.Place.Chat, "state", "m.room.encryption"), &encryption)); err != nil {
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
	if to := cmp.Or(m.ReplyTo, m.Place.Thread); to != "" {
		relation := wire.Object{"m.in_reply_to": wire.Object{"event_id": to}}
		if content["m.relates_to"] = relation; m.Place.Thread != "" {
			relation["rel_type"], relation["event_id"], relation["is_falling_back"] = "m.thread", m.Place.Thread, true
		}
	}
	return b.put(ctx, m.Place.Chat, m.Key, content)
}

// put sends an event. The server takes only the first with each key.
func (b *bot) put(ctx context.Context, room, key string, content wire.Object) (string, error) {
	var sent event
	err := b.api.Call(ctx, http.MethodPut, inRoom(room, "send", "m.room.message", cmp.Or(key, rand.Text())), content, &sent)
	return sent.ID, err
}

func (b *bot) Edit(ctx context.Context, id string, m platform.Outgoing) error {
	var old event
	// A server may not find an event that it has only just taken.
	if err := wire.Optional(b.api.Get(ctx, inRoom(m.Place.Chat, "event", id), &old)); err != nil {
		return err
	}
	if old.ID != "" && old.Content.Kind == "" { // the server would take the edit, and nobody would see it
		return fmt.Errorf("%w: the message has been removed", platform.ErrRejected)
	}
	content := quiet("m.text", "* "+markup.Cut(markup.Plain(m.Text), 1000))
	content["m.new_content"], content["m.relates_to"] = text(m.Text), wire.Object{"rel_type": "m.replace", "event_id": id}
	_, err := b.put(ctx, m.Place.Chat, "", content)
	return err
}

func (b *bot) upload(ctx context.Context, f *platform.Upload) (wire.Object, error) {
	var stored struct {
		URI string `json:"content_uri"`
	}
	body := wire.Body{Type: cmp.Or(f.Type, "application/octet-stream"), Data: f.Data}
	if err := b.api.Call(ctx, http.MethodPost, "/_matrix/media/v3/upload?filename="+url.QueryEscape(f.Name), body, &stored); err != nil {
		return nil, err
	}
	kind, _, _ := strings.Cut(f.Type, "/")
	if kind != "image" && kind != "audio" && kind != "video" {
		kind = "file"
	}
	content := quiet("m."+kind, f.Name)
	content["url"], content["info"] = stored.URI, wire.Object{"mimetype": body.Type, "size": len(f.Data)}
	if f.Type == "audio/ogg" {
		content["org.matrix.msc3245.voice"] = wire.Object{}
	}
	return content, nil
}
