package email

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"mime"
	"net"
	netmail "net/mail"
	"net/textproto"
	"slices"
	"strings"
	"time"

	"github.com/wneessen/go-mail"
	"github.com/wneessen/go-mail/smtp"

	"hermes/backend/platform"
	"hermes/backend/platform/markup"
)

func (a *account) Send(ctx context.Context, m platform.Outgoing) (string, error) {
	to, err := netmail.ParseAddress(m.Place.Chat)
	if err != nil {
		return "", fmt.Errorf("%w: %q is not one mail address", platform.ErrRejected, m.Place.Chat)
	}
	id := cmp.Or(m.Key, rand.Text()) + "@" + domainOf(a.address)
	msg := a.head(id, to, m)
	if err := fill(msg, m); err != nil {
		return "", fmt.Errorf("%w: %w", platform.ErrRejected, err)
	}
	if err := a.submit(ctx, msg); err != nil && !msg.IsDelivered() {
		return "", sorted(err)
	}
	return id, nil
}

// oneLine keeps a text from ending its header.
func oneLine(text string) string { return markup.Cut(strings.Join(strings.Fields(text), " "), 200) }

// head marks every mail as automatic, so that no responder answers it.
func (a *account) head(id string, to *netmail.Address, m platform.Outgoing) *mail.Msg {
	msg := mail.NewMsg(mail.WithNoDefaultUserAgent())
	msg.SetMessageIDWithValue(id)
	msg.FromMailAddress(&netmail.Address{Address: a.address})
	msg.ToMailAddress(to)
	msg.SetGenHeader("Auto-Submitted", "auto-generated")
	msg.SetGenHeader(mail.HeaderXAutoResponseSuppress, "All")
	earlier, subject, _ := strings.Cut(m.ReplyTo, " ")
	if subject != "" && !isReply(subject) {
		subject = "Re: " + subject
	}
	msg.Subject(cmp.Or(oneLine(m.Subject), oneLine(subject), "Hermes Agent"))
	if earlier != "" {
		msg.SetGenHeader("Auto-Submitted", "auto-replied")
		msg.SetGenHeader(mail.HeaderInReplyTo, "<"+earlier+">")
		msg.SetGenHeader(mail.HeaderReferences, "<"+earlier+">")
	}
	return msg
}

func fill(msg *mail.Msg, m platform.Outgoing) error {
	f := m.File
	if f == nil {
		msg.SetBodyString(mail.TypeTextPlain, markup.Plain(m.Text))
		msg.AddAlternativeString(mail.TypeTextHTML, markup.HTML(m.Text))
		return nil
	}
	msg.SetBodyString(mail.TypeTextPlain, f.Name)
	return msg.AttachReader(f.Name, bytes.NewReader(f.Data), func(file *mail.File) { // the library would change the name's punctuation
		file.Header.Set("Content-Type", cmp.Or(oneLine(f.Type), "application/octet-stream"))
		file.Header.Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": oneLine(f.Name)}))
	})
}

func (a *account) submit(ctx context.Context, msg *mail.Msg) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	host, policy := a.smtp.tls.ServerName, mail.NoTLS
	if a.smtp.security == upgraded {
		policy = mail.TLSMandatory
	}
	client, err := mail.NewClient(host,
		mail.WithTLSPolicy(policy), mail.WithTLSConfig(a.smtp.tls), mail.WithTimeout(10*time.Minute),
		mail.WithHELO("localhost"), // the machine's name would be in every mail
		mail.WithDialContextFunc(func(context.Context, string, string) (net.Conn, error) { return a.smtp.dial(ctx) }))
	if err != nil {
		return err
	}
	c, err := client.DialToSMTPClientWithContext(ctx)
	if err != nil { // whatever its code, this is not about the mail
		return fmt.Errorf("%s gives no safe connection: %s", a.smtp.address, err.Error())
	}
	// The library's own choice prefers ways that an app password fails in, and refuses a relay that asks for none.
	if offered, ways := c.Extension("AUTH"); offered {
		login := smtp.LoginAuth(a.address, a.password, host, true)
		if slices.Contains(strings.Fields(ways), "PLAIN") {
			login = smtp.PlainAuth("", a.address, a.password, host, true)
		}
		if err := c.Auth(login); err != nil {
			return err
		}
	}
	defer client.CloseWithSMTPClient(c) //nolint:errcheck // the mail has been taken or refused by then
	return client.SendWithSMTPClient(c, msg)
}

// sorted goes by the server's reply code.
func sorted(err error) error {
	code := 0
	if reply, ok := errors.AsType[*textproto.Error](err); ok {
		code = reply.Code
	} else if failed, ok := errors.AsType[*mail.SendError](err); ok {
		code = failed.ErrorCode()
	}
	switch text := err.Error(); {
	case code == 530 || code == 534 || code == 535:
		return fmt.Errorf("%w: %w", platform.ErrUnauthorized, err)
	case strings.Contains(text, "5.4.5 "): // Gmail's limit for a day
		return &platform.RateLimit{After: time.Hour, Global: true}
	case code >= 500:
		return fmt.Errorf("%w: %w", platform.ErrRejected, err)
	case strings.Contains(text, "4.7.28 ") || strings.Contains(text, "4.2.1 "):
		return &platform.RateLimit{After: time.Minute}
	}
	return err
}
