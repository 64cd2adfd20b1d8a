package email

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/emersion/go-message/mail"
)

func (a *account) checksSenders() bool {
	return a.settings.On("require_authenticated_sender", !a.settings.On("trust_from_header", false))
}

// witness is the name with which the mailbox's provider says what it has checked.
// It must be known, because at a provider that says nothing, the sender could.
func (a *account) witness() string {
	known := ""
	if strings.EqualFold(a.imap.tls.ServerName, "imap.gmail.com") {
		known = "mx.google.com"
	}
	return strings.ToLower(strings.Trim(cmp.Or(a.settings.Get("authserv_id"), known), "; "))
}

// sender returns who has written a mail, or why it must not be answered.
func (a *account) sender(h mail.Header) (*mail.Address, error) {
	authors, err := h.AddressList("From")
	if err != nil || len(authors) != 1 || len(h.Values("From")) != 1 {
		return nil, errors.New("it does not have exactly one sender")
	}
	from := authors[0]
	switch {
	case strings.EqualFold(from.Address, a.address) || automatic(h, from.Address):
		return nil, fmt.Errorf("the one from %q is automatic", from.Address)
	case !a.checksSenders():
	case !vouched(h.Get("Authentication-Results"), a.witness(), from.Address):
		return nil, fmt.Errorf("%s does not vouch for %q", a.witness(), from.Address)
	case !a.addressed(h): // anyone who has had a signed mail can send it on, and the signature holds
		return nil, fmt.Errorf("the one from %q has not %s in To or Cc", from.Address, a.address)
	}
	return from, nil
}

func (a *account) addressed(h mail.Header) bool {
	to, _ := h.AddressList("To")
	cc, _ := h.AddressList("Cc")
	mine, _, _ := strings.Cut(a.address, "@")
	for _, r := range slices.Concat(to, cc) {
		name, _, _ := strings.Cut(strings.ToLower(r.Address), "@")
		if domainOf(r.Address) == domainOf(a.address) && strings.HasPrefix(name+"+", strings.ToLower(mine)+"+") {
			return len(h.Values("To")) <= 1 && len(h.Values("Cc")) <= 1
		}
	}
	return false
}

// automatic goes by RFC 3834, and by what responders and lists do instead.
func automatic(h mail.Header, from string) bool {
	word := func(name string) string {
		first, _, _ := strings.Cut(strings.ToLower(h.Get(name)), ";")
		return strings.TrimSpace(first)
	}
	name, _, _ := strings.Cut(strings.NewReplacer("-", "", "_", "", ".", "", "+", "@").Replace(strings.ToLower(from)), "@")
	return cmp.Or(word("Auto-Submitted"), "no") != "no" ||
		slices.Contains([]string{"bulk", "junk", "list", "auto_reply"}, word("Precedence")) ||
		slices.ContainsFunc([]string{"List-Id", "List-Unsubscribe", "X-Autoreply", "X-Autorespond"}, h.Has) ||
		word("X-Auto-Response-Suppress") == "all" || word("Return-Path") == "<>" || word("Content-Type") == "multipart/report" ||
		slices.Contains([]string{"noreply", "donotreply", "mailerdaemon", "postmaster", "bounce", "bounces"}, name)
}

// vouched reads the topmost Authentication-Results (RFC 8601). Any below it may be the sender's own.
func vouched(results, witness, from string) bool {
	bare, ok := withoutComments(strings.ToLower(results))
	clauses := strings.Split(bare, ";")
	if name := strings.Fields(clauses[0]); !ok || len(name) == 0 || name[0] != witness && !strings.HasSuffix(name[0], "."+witness) {
		return false
	}
	passed := false
	for _, clause := range clauses[1:] {
		words := strings.Fields(clause)
		if len(words) == 0 {
			continue
		}
		about := func(property string) bool {
			return slices.ContainsFunc(words[1:], func(w string) bool {
				value, ok := strings.CutPrefix(w, property+"=")
				return ok && domainOf(value) == domainOf(from)
			})
		}
		switch words[0] {
		case "dmarc=fail":
			return false
		case "dmarc=pass":
			passed = passed || about("header.from")
		case "dkim=pass":
			passed = passed || about("header.d") || about("header.i")
		case "spf=pass":
			passed = passed || about("smtp.mailfrom")
		}
	}
	return passed
}

// withoutComments also drops what is quoted. Servers copy the sender's own words into
// both, so it fails where those could have ended one early.
func withoutComments(text string) (bare string, ok bool) {
	var b strings.Builder
	depth, quoted := 0, false
	for _, r := range text {
		switch {
		case r == '\\', r == '"' && depth > 0, quoted && strings.ContainsRune("();", r), r == ')' && depth == 0:
			return "", false
		case r == '"':
			quoted = !quoted
		case r == '(':
			depth++
		case r == ')':
			depth--
			b.WriteByte(' ')
		case depth == 0 && !quoted:
			b.WriteRune(r)
		}
	}
	return b.String(), depth == 0 && !quoted
}
