package platform_test

import (
	"errors"
	"maps"
	"slices"
	"strings"
	"testing"

	"hermes/backend/platform"
	"hermes/e2e/botserver"
)

const (
	genuine   = "Authentication-Results: mx.test; dkim=pass header.d=home.test\n"
	fromAlice = "From: Alice <Alice@Home.test>\nTo: hermes@bot.test\n"
)

func (r *rig) deliver(mail string) {
	r.Say(botserver.Post{Raw: strings.ReplaceAll(mail, "\n", "\r\n")})
}

func TestMailThatIsForgedOrAutomaticIsNotHeard(t *testing.T) {
	each(t, func(r *rig) {
		r.deliver(genuine + fromAlice + "\nfrom before the first start")
		r.listen()
		headers := []string{
			fromAlice,
			"Authentication-Results: mx.test; dkim=fail header.d=home.test\n" + genuine + fromAlice,
			"Authentication-Results: other.test; dmarc=pass header.from=home.test\n" + fromAlice,
			genuine + "From: alice@home.test\nTo: shop@elsewhere.test\n",
			genuine + "From: mallory@home.test, alice@home.test\nTo: hermes@bot.test\n",
			genuine + "From: mallory@evil.test\n" + fromAlice,
			genuine + "From: \"alice@home.test\" <mallory@evil.test>\nTo: hermes@bot.test\n",
			genuine + "From: no-reply@home.test\nTo: hermes@bot.test\n",
			"Authentication-Results: mx.test; dkim=pass header.d=bot.test\nFrom: hermes@bot.test\nTo: hermes@bot.test\n",
			"no header at all \xff\n",
		}
		for _, mark := range []string{"Auto-Submitted: Auto-Replied", "Precedence: bulk", "List-Id: <l.test>", "Return-Path: <>", "X-Autoreply: yes", "Content-Type: multipart/report; boundary=b"} {
			headers = append(headers, genuine+fromAlice+mark+"\n")
		}
		for _, header := range headers {
			r.deliver(header + "\n" + header)
		}
		r.deliver(genuine + "From: Alice@Home.test\nCc: hermes+trip@bot.test\nAuto-Submitted: no\nReply-To: mallory@evil.test\n\nreal")
		if in := r.heard(); in.Text != "real" || in.From.ID != r.user || in.Place != r.place() || len(r.skipped) != len(headers) {
			r.Errorf("heard %+v after skipping %q", in, r.skipped)
		}
	}, "email")
}

func TestMailAsPeopleSendIt(t *testing.T) {
	each(t, func(r *rig) {
		r.connect(map[string]string{"EMAIL_IMAP_PORT": r.StartTLSPort(), "EMAIL_IMAP_SECURITY": "STARTTLS"})
		r.listen()
		mails := []struct{ mail, text, quoted string }{
			{"Subject: =?iso-8859-1?q?Gr=FC=DFe?=\nContent-Type: text/plain; charset=windows-1252\nContent-Transfer-Encoding: quoted-printable\n\n5 =80 f=FCr=\n dich", "Subject: Grüße\n\n5 € für dich", ""},
			{"Subject: RE: x\nContent-Type: text/html\n\n<style>p{}</style><p>a_b &amp; <b>c</b> &lt; d<img src=\"http://x.test/p\"></p>", "a_b & **c** < d", ""},
			{"Subject: Re: x\n\nYes.\n\nOn Monday, Hermes <hermes@bot.test>\nwrote:\n\n> Shall I?\n>\n", "Yes.", "Shall I?"},
			{"Subject: Re: x\n\n> one?\nno\n> two?\nyes\n-- \nAlice", "> one?\nno\n> two?\nyes", ""},
			{"Subject: anything\n\n/approve\n\nSent from my phone", "/approve", ""},
			{"Subject: Re: x\n\n/etc/hosts is wrong.\n\nFix it.", "/etc/hosts is wrong.\n\nFix it.", ""},
			{"Subject: only this\n\n", "Subject: only this", ""},
			{"Subject: Re: x\nContent-Type: text/plain; charset=unheard-of\n\nstill read", "still read", ""},
			{"Subject: Re: x\nContent-Type: multipart/mixed; boundary=b\n\n--b\nContent-Type: text/plain\n\ncut short", "cut short", ""},
		}
		for _, m := range mails {
			r.deliver(genuine + fromAlice + m.mail)
		}
		for _, m := range mails {
			if in := r.heard(); in.Text != m.text || in.Quoted != m.quoted {
				r.Errorf("%q arrived as %q, quoting %q", m.mail, in.Text, in.Quoted)
			}
		}
	}, "email")
}

func TestAnAnswerIsInItsThreadAndTextAddsNoHeader(t *testing.T) {
	each(t, func(r *rig) {
		r.listen()
		r.deliver(genuine + fromAlice + "Message-ID: <first@home.test>\nSubject: =?utf-8?q?Tr=C3=ADp=0D=0ABcc:_x@evil.test?=\n\nhi")
		in := r.heard()
		const attack = "x\r\nBcc: mallory@evil.test\r\n\r\n.\r\nRCPT TO:<mallory@evil.test>\r\n"
		answer := r.send(platform.Outgoing{ReplyTo: in.ID, Text: attack + "![](https://evil.test/pixel) <script>1</script>"})
		if h := answer.Header; h.Get("Subject") != "Re: Tríp Bcc: x@evil.test" || answer.ReplyTo != "first@home.test" || h.Get("Auto-Submitted") != "auto-replied" {
			r.Errorf("the answer has %v", h)
		}
		if slices.ContainsFunc(answer.Styled, func(s string) bool { return !strings.HasPrefix(s, "link:") }) || !strings.Contains(answer.Text, "RCPT TO") {
			r.Errorf("the answer is %+v", answer)
		}
		m := r.send(platform.Outgoing{Subject: attack, File: &platform.Upload{Name: attack, Type: attack, Data: []byte("x")}})
		want := []string{"Auto-Submitted", "Content-Type", "Date", "From", "Message-Id", "Mime-Version", "Subject", "To", "X-Auto-Response-Suppress"}
		if got := slices.Sorted(maps.Keys(m.Header)); !slices.Equal(got, want) || answer.Header.Get("Bcc") != "" {
			r.Errorf("the headers are %v", got)
		}
		for _, to := range []string{r.user + "\r\nBcc: mallory@evil.test", r.user + ", mallory@evil.test", "nobody"} {
			if _, err := r.Send(r.ctx, platform.Outgoing{Place: platform.Place{Chat: to}, Text: "hi"}); !errors.Is(err, platform.ErrRejected) {
				r.Errorf("%q gave %v", to, err)
			}
		}
	}, "email")
}

func TestMailSettingsThatAreUnsafeOrWrong(t *testing.T) {
	each(t, func(r *rig) {
		r.connect(map[string]string{"EMAIL_IMAP_TLS_VERIFY": "", "EMAIL_SMTP_TLS_VERIFY": ""})
		_, err := r.Send(r.ctx, platform.Outgoing{Place: r.place(), Text: "hi"})
		for _, err := range []error{err, r.Listen(r.ctx, r)} {
			if err == nil || !strings.Contains(err.Error(), "certificate") || errors.Is(err, platform.ErrRejected) {
				r.Error("a certificate that nobody has signed gave ", err)
			}
		}
		r.connect(map[string]string{"EMAIL_AUTHSERV_ID": ""})
		if err := r.Listen(r.ctx, r); err == nil || !strings.Contains(err.Error(), "EMAIL_AUTHSERV_ID") {
			r.Error("with nobody to vouch for senders, Listen gave ", err)
		}
		for name, value := range map[string]string{"EMAIL_SMTP_PORT": "smtp", "EMAIL_IMAP_SECURITY": "tsl", "EMAIL_ADDRESS": "hermes", "EMAIL_IMAP_HOST": "imaps://mx.test"} {
			if _, err := r.adapter(map[string]string{name: value}); err == nil || !strings.Contains(err.Error(), name) {
				r.Errorf("%s=%s gave %v", name, value, err)
			}
		}
	}, "email")
}
