package signal

import (
	"cmp"
	"context"
	"encoding/base64"
	"fmt"
	"net/url"
	"strconv"
	"strings"

	"hermes/backend/platform"
	"hermes/backend/platform/markup"
)

const (
	maxText = 8000
	// maxStyles is where Signal's apps stop styling a message.
	maxStyles = 250
)

func (b *bot) Fits(markdown string) bool {
	if len(markdown) > 8*maxText {
		return false
	}
	text, ranges := markup.Signal(markdown)
	return markup.Length(text) <= maxText && len(ranges) <= maxStyles
}

func (b *bot) Send(ctx context.Context, m platform.Outgoing) (string, error) {
	params := to(m.Place.Chat)
	text, ranges := markup.Signal(m.Text)
	names := [...]string{markup.Bold: "BOLD", markup.Italic: "ITALIC", markup.Strike: "STRIKETHROUGH", markup.Code: "MONOSPACE", markup.Block: "MONOSPACE"}
	styles := []string{}
	for _, r := range ranges {
		styles = append(styles, fmt.Sprintf("%d:%d:%s", r.Start, r.Length, names[r.Style]))
	}
	params["message"], params["textStyle"] = text, styles
	if f := m.File; f != nil { // a path would be read on the daemon's machine
		kind, _, _ := strings.Cut(cmp.Or(f.Type, "application/octet-stream"), ";")
		name := strings.ReplaceAll(url.QueryEscape(f.Name), "+", "%20")
		params["attachments"] = []string{"data:" + kind + ";filename=" + name + ";base64," + base64.StdEncoding.EncodeToString(f.Data)}
	}
	stamp, author, _ := strings.Cut(m.ReplyTo, " ")
	if n, err := strconv.ParseInt(stamp, 10, 64); err == nil && author != "" {
		params["quoteTimestamp"], params["quoteAuthor"] = n, author
	}
	var sent struct{ Timestamp int64 }
	if err := b.call(ctx, "send", params, &sent); err != nil {
		return "", err
	}
	return strconv.FormatInt(sent.Timestamp, 10), nil
}
