package email

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"net/smtp"
	"net/textproto"
	"slices"
	"strings"
	"time"

	"github.com/emersion/go-message"
	"github.com/emersion/go-message/mail"
	"github.com/emersion/go-sasl"

	"hermes/backend/platform"
	"hermes/backend/platform/markup"
)

func (a *account) Send(ctx context.Context, m platform.Outgoing) (string, error) {
	to, err := mail.ParseAddress(m.Place.Chat)
	if err != nil {
		return "", fmt.Errorf("%w: %q is not one mail address", platform.ErrRejected, m.Place.Chat)
	}
	id := cmp.Or(m.Key, rand.Text()) + "@" + domainOf(a.address)
	data, err := write(a.header(id, to, m), m)
	if err != nil {
		return "", fmt.Errorf("%w: %w", platform.ErrRejected, err)
	}
	if err := a.submit(ctx, to.Address, data); err != nil {
		return "", sorted(err)
	}
	return id, nil
}

// oneLine keeps a text from ending its header.
func oneLine(text string) string { return markup.Cut(strings.Join(strings.Fields(text), " "), 200) }

// header marks every mail as automatic, so that no responder answers it.
func (a *account) header(id string, to *mail.Address, m platform.Outgoing) (h mail.Header) {
	h.SetDate(time.Now())
	h.SetMessageID(id)
	h.SetAddressList("From", []*mail.Address{{Address: a.address}})
	h.SetAddressList("To", []*mail.Address{to})
	h.Set("Auto-Submitted", "auto-generated")
	h.Set("X-Auto-Response-Suppress", "All")
	earlier, subject, _ := strings.Cut(m.ReplyTo, " ")
	if subject != "" && !isReply(subject) {
		subject = "Re: " + subject
	}
	h.SetSubject(cmp.Or(oneLine(m.Subject), oneLine(subject), "Hermes Agent"))
	if earlier != "" {
		h.Set("Auto-Submitted", "auto-replied")
		h.SetMsgIDList("In-Reply-To", []string{earlier})
		h.SetMsgIDList("References", []string{earlier})
	}
	return h
}

func write(h mail.Header, m platform.Outgoing) ([]byte, error) {
	type part struct {
		header message.Header
		data   []byte
	}
	text := func(kind, body string) (p part) {
		p.header.SetContentType(kind, map[string]string{"charset": "utf-8"})
		p.header.Set("Content-Transfer-Encoding", "quoted-printable")
		p.data = []byte(body)
		return p
	}
	kind, parts := "multipart/alternative", []part{text("text/plain", markup.Plain(m.Text)), text("text/html", markup.HTML(m.Text))}
	if f := m.File; f != nil {
		var file mail.AttachmentHeader
		file.Set("Content-Type", cmp.Or(oneLine(f.Type), "application/octet-stream"))
		file.Set("Content-Transfer-Encoding", "base64")
		file.SetFilename(oneLine(f.Name))
		kind, parts = "multipart/mixed", []part{text("text/plain", f.Name), {file.Header, f.Data}}
	}
	h.SetContentType(kind, nil)
	var out bytes.Buffer
	whole, err := message.CreateWriter(&out, h.Header)
	if err != nil {
		return nil, err
	}
	for _, p := range parts {
		w, err := whole.CreatePart(p.header)
		if err == nil {
			err = pour(w, p.data)
		}
		if err != nil {
			return nil, err
		}
	}
	err = whole.Close()
	return out.Bytes(), err
}

func pour(w io.WriteCloser, data []byte) error {
	if _, err := w.Write(data); err != nil {
		return err
	}
	return w.Close()
}

func (a *account) submit(ctx context.Context, to string, data []byte) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	conn, err := a.smtp.dial(ctx)
	if err != nil {
		return err
	}
	c, err := smtp.NewClient(conn, a.smtp.tls.ServerName)
	if err == nil && a.smtp.security == upgraded {
		err = c.StartTLS(a.smtp.tls)
	}
	if err != nil { // whatever its code, this is not about the mail
		return fmt.Errorf("%s gives no safe connection: %s", a.smtp.address, err.Error())
	}
	if offered, ways := c.Extension("AUTH"); offered {
		login := sasl.NewLoginClient(a.address, a.password)
		if slices.Contains(strings.Fields(ways), sasl.Plain) {
			login = sasl.NewPlainClient("", a.address, a.password)
		}
		if err := c.Auth(signIn{login}); err != nil {
			return err
		}
	}
	if err := c.Mail(a.address); err != nil {
		return err
	}
	if err := c.Rcpt(to); err != nil {
		return err
	}
	w, err := c.Data()
	if err == nil {
		if err = pour(w, data); err == nil {
			_ = c.Quit() // the mail has been taken
		}
	}
	return err
}

// signIn lends net/smtp the LOGIN mechanism, which is the only one at Microsoft.
type signIn struct{ sasl.Client }

func (s signIn) Start(*smtp.ServerInfo) (string, []byte, error) { return s.Client.Start() }

func (s signIn) Next(challenge []byte, more bool) ([]byte, error) {
	if !more {
		return nil, nil
	}
	return s.Client.Next(challenge)
}

// sorted goes by the server's reply code.
func sorted(err error) error {
	reply, ok := errors.AsType[*textproto.Error](err)
	switch {
	case !ok:
		return err
	case reply.Code == 530 || reply.Code == 534 || reply.Code == 535:
		return fmt.Errorf("%w: %w", platform.ErrUnauthorized, err)
	case strings.HasPrefix(reply.Msg, "5.4.5 "): // Gmail's limit for a day
		return &platform.RateLimit{After: time.Hour, Global: true}
	case reply.Code >= 500:
		return fmt.Errorf("%w: %w", platform.ErrRejected, err)
	case strings.HasPrefix(reply.Msg, "4.7.28 ") || strings.HasPrefix(reply.Msg, "4.2.1 "):
		return &platform.RateLimit{After: time.Minute}
	}
	return err
}
