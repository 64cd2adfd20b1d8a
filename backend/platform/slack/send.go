package slack

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/slack-go/slack"

	"hermes/backend/platform"
	"hermes/backend/platform/markup"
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

func content(m platform.Outgoing) []slack.MsgOption {
	text := markup.Slack(m.Text)
	options := []slack.MsgOption{slack.MsgOptionText(text, false), slack.MsgOptionParse(false)}
	var buttons []slack.BlockElement
	for i, b := range m.Buttons {
		label := &slack.TextBlockObject{Type: slack.PlainTextType, Text: markup.Cut(b.Label, 75)}
		buttons = append(buttons, slack.NewButtonBlockElement(strconv.Itoa(i), b.Data, label))
	}
	if buttons == nil {
		return options
	}
	section := slack.NewSectionBlock(&slack.TextBlockObject{Type: slack.MarkdownType, Text: text, Verbatim: true}, nil, nil)
	return append(options, slack.MsgOptionBlocks(section, slack.NewActionBlock("", buttons...)))
}

func (b *bot) Send(ctx context.Context, m platform.Outgoing) (string, error) {
	if m.File != nil {
		return b.upload(ctx, m)
	}
	key := slack.SlackMetadata{EventType: "hermes_message", EventPayload: map[string]any{"key": m.Key}}
	options := append(content(m), slack.MsgOptionDisableLinkUnfurl(), slack.MsgOptionMetadata(key))
	if m.Place.Thread != "" {
		options = append(options, slack.MsgOptionTS(m.Place.Thread))
	}
	if b.settings.On("unfurl_links", false) {
		options = append(options, slack.MsgOptionEnableLinkUnfurl())
	}
	if !b.settings.On("unfurl_media", false) {
		options = append(options, slack.MsgOptionDisableMediaUnfurl())
	}
	return b.post(ctx, m.Place.Chat, options...)
}

// Find goes by the metadata that Send adds, which a file cannot have.
func (b *bot) Find(ctx context.Context, m platform.Outgoing) (string, error) {
	if m.File != nil {
		return "", nil
	}
	most := 200
	if m.Place.Thread != "" {
		most = maxMissed
	}
	recent, err := b.history(ctx, m.Place, "", most)
	if i := slices.IndexFunc(recent, func(sent slack.Message) bool { return sent.Metadata.EventPayload["key"] == m.Key }); i >= 0 {
		return recent[i].Timestamp, nil
	}
	return "", err
}

func (b *bot) post(ctx context.Context, chat string, options ...slack.MsgOption) (string, error) {
	_, id, err := b.api.PostMessageContext(ctx, chat, options...)
	if id == "" && err == nil { // the library takes any JSON for a yes
		err = errors.New("the reply names no message")
	}
	return id, b.api.sort(err)
}

// StartThread posts the title, since a thread hangs from a message.
func (b *bot) StartThread(ctx context.Context, chat, title string) (string, error) {
	text := slack.MsgOptionText(markup.Defuse(markup.Cut(title, 200)), true)
	return b.post(ctx, chat, text, slack.MsgOptionDisableMarkdown(), slack.MsgOptionParse(false), slack.MsgOptionDisableLinkUnfurl(), slack.MsgOptionDisableMediaUnfurl())
}

func (b *bot) Edit(ctx context.Context, id string, m platform.Outgoing) error {
	noButtons := []slack.MsgOption{slack.MsgOptionBlocks()} // an edit keeps the old ones unless it is given a list
	_, _, _, err := b.api.UpdateMessageContext(ctx, m.Place.Chat, id, append(noButtons, content(m)...)...)
	return b.api.sort(err)
}

// upload returns the file's id, since Slack makes its message later.
func (b *bot) upload(ctx context.Context, m platform.Outgoing) (string, error) {
	if len(m.File.Data) == 0 {
		return "", fmt.Errorf("%w: Slack takes no empty file", platform.ErrRejected)
	}
	file, err := b.api.UploadFileContext(ctx, slack.UploadFileParameters{
		Filename: m.File.Name, FileSize: len(m.File.Data), Reader: bytes.NewReader(m.File.Data),
		Channel: m.Place.Chat, ThreadTimestamp: m.Place.Thread,
	})
	if err != nil {
		return "", b.api.sort(err)
	}
	return file.ID, nil
}
