package slack

import (
	"context"
	"net/http"
	"strconv"

	"hermes/backend/platform"
	"hermes/backend/platform/markup"
	"hermes/backend/platform/wire"
)

const (
	// maxText is what a section holds, as the text above buttons is one.
	maxText = 3000
	// maxBytes is what an edit holds.
	maxBytes = 4000
)

func (b *bot) Fits(markdown string) bool {
	if len(markdown) > 8*maxText {
		return false
	}
	text := markup.Slack(markdown)
	return markup.Length(text) <= maxText && len(text) <= maxBytes
}

func fields(m platform.Outgoing) wire.Object {
	text := markup.Slack(m.Text)
	blocks := []wire.Object{}
	var buttons []wire.Object
	for i, b := range m.Buttons {
		label := wire.Object{"type": "plain_text", "text": markup.Cut(b.Label, 75)}
		buttons = append(buttons, wire.Object{"type": "button", "action_id": strconv.Itoa(i), "text": label, "value": b.Data})
	}
	if buttons != nil {
		blocks = append(blocks,
			wire.Object{"type": "section", "text": wire.Object{"type": "mrkdwn", "text": text, "verbatim": true}},
			wire.Object{"type": "actions", "elements": buttons})
	}
	return wire.Object{"channel": m.Place.Chat, "text": text, "blocks": blocks, "parse": "none"}
}

func (b *bot) Send(ctx context.Context, m platform.Outgoing) (string, error) {
	if m.File != nil {
		return b.upload(ctx, m)
	}
	ask := fields(m)
	if m.Place.Thread != "" {
		ask["thread_ts"] = m.Place.Thread
	}
	if len(m.Buttons) == 0 { // only an edit needs the empty list
		delete(ask, "blocks")
	}
	for _, key := range []string{"unfurl_links", "unfurl_media"} {
		ask[key] = b.settings.On(key, false)
	}
	var sent struct{ TS string }
	err := call(ctx, b.api, "chat.postMessage", ask, &sent)
	return sent.TS, err
}

func (b *bot) Edit(ctx context.Context, id string, m platform.Outgoing) error {
	ask := fields(m)
	ask["ts"] = id
	return call(ctx, b.api, "chat.update", ask, nil)
}

// upload returns the file's id, since Slack makes its message later.
func (b *bot) upload(ctx context.Context, m platform.Outgoing) (string, error) {
	var slot struct {
		URL string `json:"upload_url"`
		ID  string `json:"file_id"`
	}
	if err := call(ctx, b.api, "files.getUploadURLExternal", wire.Object{"filename": m.File.Name, "length": len(m.File.Data)}, &slot); err != nil {
		return "", err
	}
	if err := b.files.CallURL(ctx, http.MethodPost, slot.URL, wire.Body{Type: "application/octet-stream", Data: m.File.Data}, nil); err != nil {
		return "", err
	}
	ask := wire.Object{"files": []wire.Object{{"id": slot.ID}}, "channel_id": m.Place.Chat}
	if m.Place.Thread != "" {
		ask["thread_ts"] = m.Place.Thread
	}
	return slot.ID, call(ctx, b.api, "files.completeUploadExternal", ask, nil)
}
