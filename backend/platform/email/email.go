// Package email reads a mailbox over IMAP, and answers over SMTP. A chat is a sender's address.
package email

import (
	"cmp"
	"context"
	"crypto/tls"
	"fmt"
	"net"
	"net/mail"
	"strconv"
	"strings"
	"time"

	"hermes/backend/config"
	"hermes/backend/platform"
)

// Kind describes email.
func Kind() platform.Kind {
	return platform.Kind{
		Name: "email", Title: "Email", New: open,
		Guide: []string{
			"Make a mailbox that only Hermes uses, and switch on IMAP for it.",
			"Make an app password, if its provider has them. Gmail takes no other.",
			"Unless it is at Gmail, send it a mail and view that mail's source. The first word after Authentication-Results: is the name that your provider vouches for senders with.",
		},
		UserHint: "A mail address. Its domain must have SPF or DKIM, as those of all large providers do.",
		Fields: []platform.Field{
			{Key: "address", Label: "Hermes's address"},
			{Key: "password", Label: "Password", Secret: true},
			{Key: "imap_host", Label: "IMAP server, such as imap.gmail.com"},
			{Key: "smtp_host", Label: "SMTP server, such as smtp.gmail.com"},
			{Key: "authserv_id", Label: "The name in Authentication-Results", Optional: true},
		},
	}
}

type account struct {
	address, password string
	imap, smtp        server
	settings          config.Platform
}

func open(settings config.Platform) (platform.Adapter, error) {
	address, err := mail.ParseAddress(settings.Get("address"))
	if err != nil {
		return nil, fmt.Errorf("EMAIL_ADDRESS is no mail address: %w", err)
	}
	a := &account{address: address.Address, password: settings.Get("password"), settings: settings}
	if a.imap, err = serverOf(settings, "imap", "993", func(port string) bool { return port != "143" }); err != nil {
		return nil, err
	}
	if a.smtp, err = serverOf(settings, "smtp", "587", func(port string) bool { return port == "465" }); err != nil {
		return nil, err
	}
	return a, nil
}

// These are how a connection is protected.
const (
	direct   = "tls"
	upgraded = "starttls"
	plain    = "plain"
)

type server struct {
	address, security string
	tls               *tls.Config
}

func serverOf(settings config.Platform, protocol, usualPort string, isDirect func(port string) bool) (s server, err error) {
	host, port := settings.Get(protocol+"_host"), cmp.Or(settings.Get(protocol+"_port"), usualPort)
	if h, p, err := net.SplitHostPort(host); err == nil {
		host, port = h, p
	}
	if _, err := strconv.ParseUint(port, 10, 16); err != nil {
		return s, fmt.Errorf("%s must be a host's name, and %s a number", settings.Variable(protocol+"_host"), settings.Variable(protocol+"_port"))
	}
	switch s.security = strings.ToLower(settings.Get(protocol + "_security")); s.security {
	case direct, upgraded, plain:
	case "ssl":
		s.security = direct
	case "none":
		s.security = plain
	case "":
		if s.security = upgraded; isDirect(port) {
			s.security = direct
		}
	default:
		return s, fmt.Errorf("%s must be tls, starttls or plain", settings.Variable(protocol+"_security"))
	}
	s.address = net.JoinHostPort(host, port)
	s.tls = &tls.Config{ServerName: host, InsecureSkipVerify: !settings.On(protocol+"_tls_verify", true)}
	return s, nil
}

// dial returns a connection that ends with ctx.
func (s server) dial(ctx context.Context) (conn net.Conn, err error) {
	dialer := &net.Dialer{Timeout: 30 * time.Second}
	if s.security == direct {
		conn, err = (&tls.Dialer{NetDialer: dialer, Config: s.tls}).DialContext(ctx, "tcp", s.address)
	} else {
		conn, err = dialer.DialContext(ctx, "tcp", s.address)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot reach %s: %w", s.address, err)
	}
	context.AfterFunc(ctx, func() { conn.Close() })
	return conn, nil
}

func (a *account) Traits() platform.Traits {
	return platform.Traits{Slow: true, MaxFile: 18 << 20} // which is 25 MB once it is encoded
}

func (a *account) Fits(markdown string) bool { return len(markdown) <= 100_000 }

func (a *account) Edit(context.Context, string, platform.Outgoing) error { return platform.ErrRejected }

func (a *account) Typing(context.Context, platform.Place) error { return nil }

func (a *account) Channels(context.Context) ([]platform.Channel, error) { return nil, nil }

func domainOf(address string) string {
	return strings.ToLower(address[strings.LastIndex(address, "@")+1:])
}
