package email

import (
	"bytes"
	"cmp"
	"io"
	"strings"

	"github.com/JohannesKaufmann/html-to-markdown/v2/converter"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/base"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/commonmark"
	_ "github.com/emersion/go-message/charset" // lets it read more than UTF-8
	"github.com/emersion/go-message/mail"

	"hermes/backend/platform"
	"hermes/backend/platform/markup"
)

const (
	maxParts = 100
	maxText  = 1 << 20
	// maxQuoted is enough to tell what is answered. A long exchange is quoted whole in each mail.
	maxQuoted = 2000
)

type letter struct {
	header mail.Header
	text   string
	files  []attachment
}

type attachment struct {
	name string
	data []byte
}

// parse returns as much as can be read of a mail.
func parse(data []byte) (l letter) {
	r, _ := mail.CreateReader(bytes.NewReader(data))
	if r == nil {
		return l
	}
	l.header = r.Header
	var html []byte
	for range maxParts {
		part, _ := r.NextPart()
		if part == nil {
			break
		}
		body, _ := io.ReadAll(part.Body)
		var h mail.AttachmentHeader
		inline, isInline := part.Header.(*mail.InlineHeader)
		if isInline {
			h.Header = inline.Header
		} else if attached, ok := part.Header.(*mail.AttachmentHeader); ok {
			h = *attached
		}
		kind, _, _ := h.ContentType()
		name, _ := h.Filename()
		switch isText := isInline && name == ""; {
		case isText && kind == "text/html":
			html = append(html, body...)
		case isText && (kind == "text/plain" || kind == ""):
			l.text += string(body) + "\n"
		case !strings.HasSuffix(kind, "-signature"):
			_, ending, _ := strings.Cut(kind, "/")
			l.files = append(l.files, attachment{cmp.Or(name, "attachment."+ending), body})
		}
	}
	if strings.TrimSpace(l.text) == "" {
		l.text = markdownOf(string(html[:min(len(html), maxText)]))
	}
	l.text = strings.ToValidUTF8(strings.ReplaceAll(l.text[:min(len(l.text), maxText)], "\r\n", "\n"), "\ufffd")
	return l
}

func markdownOf(html string) string {
	c := converter.NewConverter(converter.WithEscapeMode(converter.EscapeModeDisabled), converter.WithPlugins(base.NewBasePlugin(), commonmark.NewCommonmarkPlugin()))
	c.Register.TagType("img", converter.TagTypeRemove, converter.PriorityEarly)
	text, _ := c.ConvertString(html) // the subject and the files remain
	return strings.NewReplacer("&lt;", "<", "&gt;", ">").Replace(text)
}

func isReply(subject string) bool {
	mark, _, ok := strings.Cut(strings.ToLower(subject), ":")
	return ok && (mark == "re" || mark == "aw" || mark == "sv")
}

// incoming is answered at the sender's own address, since nobody vouches for Reply-To. Its ID has the subject for that answer.
func (l letter) incoming(from *mail.Address) platform.Incoming {
	address := strings.ToLower(from.Address)
	in := platform.Incoming{Place: platform.Place{Platform: "email", Chat: address}, From: platform.User{ID: address, Name: from.Name}, Direct: true}
	subject, _ := l.header.Subject()
	subject = oneLine(subject)
	id, _ := l.header.MessageID()
	if len(id) > 250 || strings.ContainsAny(id, " \t") {
		id = ""
	}
	if in.ID = id + " " + subject; id != "" {
		in.Key = address + " " + id
	}
	switch in.Text, in.Quoted = withoutQuotation(l.text); {
	case strings.HasPrefix(in.Text, "/") && !strings.Contains(strings.Fields(in.Text)[0][1:], "/"):
		in.Text = commandOf(in.Text)
	case subject != "" && !isReply(subject):
		in.Text = strings.TrimSpace("Subject: " + subject + "\n\n" + in.Text)
	}
	return in
}

// withoutQuotation takes the quoted mail and the signature off the end. Quotations between the sender's own lines stay.
func withoutQuotation(text string) (own, quoted string) {
	lines := strings.Split(strings.TrimSpace(text), "\n")
	end := len(lines)
	for end > 0 && (strings.HasPrefix(lines[end-1], ">") || strings.TrimSpace(lines[end-1]) == "") {
		end--
	}
	for i, line := range lines[end:] {
		lines[end+i] = strings.TrimPrefix(strings.TrimPrefix(line, ">"), " ")
	}
	own, quoted = strings.Join(lines[:end], "\n"), strings.Join(lines[end:], "\n")
	if quoted != "" {
		own = withoutAttribution(own)
	}
	own, _, _ = strings.Cut(own, "\n-- \n")
	return strings.TrimSpace(own), markup.Cut(strings.TrimSpace(quoted), maxQuoted)
}

// withoutAttribution takes off "On Monday, Hermes <address> wrote:", which has no words that all languages share. It may be wrapped once.
func withoutAttribution(own string) string {
	lines := strings.Split(strings.TrimSpace(own), "\n")
	first := len(lines) - 1
	if last := lines[first]; first > 0 && (!strings.Contains(last, "@") || strings.Contains(last, ">") && strings.IndexByte(last, '<') <= 0) {
		first--
	}
	if text := strings.Join(lines[first:], " "); !strings.HasSuffix(text, ":") || !strings.Contains(text, "@") {
		return own
	}
	return strings.Join(lines[:first], "\n")
}
