package botserver

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/emersion/go-message/mail"
)

const (
	// MailAddress is the bot's. Its provider vouches for senders as mx.test.
	MailAddress  = "hermes@bot.test"
	mailPassword = "loopback-mail-password"
)

// email has an address for a user and for a chat.
type email struct{ *mailHost }

func (e email) id(n int) string { return fmt.Sprint(n, "@mail.test") }

func (e email) env() map[string]string {
	return map[string]string{
		"EMAIL_ADDRESS": MailAddress, "EMAIL_PASSWORD": mailPassword, "EMAIL_AUTHSERV_ID": "mx.test",
		"EMAIL_IMAP_HOST": "127.0.0.1", "EMAIL_IMAP_PORT": e.imaps, "EMAIL_IMAP_TLS_VERIFY": "false",
		"EMAIL_SMTP_HOST": "127.0.0.1", "EMAIL_SMTP_PORT": e.smtp, "EMAIL_SMTP_TLS_VERIFY": "false",
	}
}

// StartTLSPort returns the port at which the mailbox wants STARTTLS.
func (s *Server) StartTLSPort() string { return s.service.(email).imap }

func (e email) refuse(w http.ResponseWriter, status int) {
	replies := map[int]string{401: "530 5.7.0 Authentication required", 429: "450 4.2.1 Too many mails", 500: "451 4.3.0 Try again later"}
	_, _ = io.WriteString(w, replies[status])
}

// routes has the one at which aiosmtpd asks for its reply to a mail.
func (e email) routes(mux *http.ServeMux) {
	e.guard(mux, "", "")("POST /mail", func(c call) {
		m := Message{Chat: strings.Join(c.URL.Query()["to"], ",")}
		switch err := m.showMail(c.body); {
		case !e.admit(c.w, m.Chat, 1000, 0):
		case e.gone[m.Chat] || err != nil:
			fmt.Fprint(c.w, "550 5.1.1 Refused: ", err)
		default:
			e.add(m)
			fmt.Fprint(c.w, "250 OK")
		}
	})
}

func (m *Message) showMail(data []byte) error {
	r, err := mail.CreateReader(bytes.NewReader(data))
	if err != nil {
		return err
	}
	m.Header, m.ReplyTo = http.Header{}, strings.Trim(r.Header.Get("In-Reply-To"), "<>")
	for fields := r.Header.Fields(); fields.Next(); {
		text, _ := fields.Text()
		m.Header.Add(fields.Key(), text)
	}
	for {
		part, err := r.NextPart()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		body, _ := io.ReadAll(part.Body)
		if file, ok := part.Header.(*mail.AttachmentHeader); ok {
			m.File = &File{Data: body}
			m.File.Name, _ = file.Filename()
		} else if strings.HasPrefix(part.Header.Get("Content-Type"), "text/html") {
			m.showHTML(string(body))
		}
	}
}

func (e email) say(id string, p Post) {
	data := []byte(p.Raw)
	if p.Raw == "" {
		data = compose(id, p)
	}
	name := fmt.Sprintf("%d.M0P0.test", 1_700_000_000+e.next()) // Dovecot takes the order from it
	staged := filepath.Join(e.dir, "mail", "tmp", name)
	check(os.WriteFile(staged, data, 0o644))
	check(os.Chmod(staged, 0o644))
	check(os.Rename(staged, filepath.Join(e.dir, "mail", "new", name)))
}

func compose(id string, p Post) []byte {
	var h mail.Header
	h.SetDate(time.Now().Add(-time.Hour)) // a sender's clock can be anything
	h.SetMessageID(id)
	h.SetSubject("Re: our talk")
	h.Set("From", p.User)
	h.Set("To", MailAddress)
	if p.Bot {
		h.Set("Auto-Submitted", "auto-replied")
	}
	h.Set("Authentication-Results", "mx.test; dmarc=pass header.from="+p.User[strings.Index(p.User, "@")+1:])
	var out bytes.Buffer
	whole := must(mail.CreateWriter(&out, h))
	var text mail.InlineHeader
	text.Set("Content-Type", "text/plain; charset=utf-8")
	w := must(whole.CreateSingleInline(text))
	must(io.WriteString(w, p.Text))
	check(w.Close())
	if p.File != nil {
		var file mail.AttachmentHeader
		file.Set("Content-Type", "application/octet-stream")
		file.SetFilename(p.File.Name)
		w = must(whole.CreateAttachment(file))
		must(w.Write(p.File.Data))
		check(w.Close())
	}
	check(whole.Close())
	return out.Bytes()
}

func (e email) press(*Message, string, Button) {}
