package remote

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"time"

	"github.com/coder/websocket"
)

// Protocol is the socket's subprotocol. The token travels as a second one,
// the only header that a page can set on a WebSocket.
const Protocol = "hermes"

const (
	dialTimeout = 20 * time.Second
	// A link that dies silently, as on sleep or a change of network, is noticed by these.
	pingEvery, pingTimeout = 15 * time.Second, 30 * time.Second
)

// Dial opens the target's socket.
func (t Target) Dial(ctx context.Context) (*websocket.Conn, error) {
	ctx, cancel := context.WithTimeout(ctx, dialTimeout)
	defer cancel()
	transport := &http.Transport{DisableKeepAlives: true}
	var through *tunnel
	if t.SSH != "" {
		var err error
		if through, err = openTunnel(t.SSH, t.hostPort()); err != nil {
			return nil, err
		}
		transport.DialContext = func(context.Context, string, string) (net.Conn, error) { return through, nil }
	}
	// A redirect would take the token to a host that the user never named.
	client := &http.Client{Transport: transport, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	conn, reply, err := websocket.Dial(ctx, t.URL+"/socket", &websocket.DialOptions{HTTPClient: client, Subprotocols: []string{Protocol, t.Token}}) //nolint:bodyclose // the library does
	if err == nil {
		return conn, nil
	}
	if through != nil {
		if complaint := through.failure(); reply == nil && complaint != nil {
			return nil, complaint
		}
	}
	return nil, t.explain(reply, err)
}

func (t Target) hostPort() string {
	u, _ := url.Parse(t.URL) // Tidy has checked it
	port := u.Port()
	if port == "" {
		port = map[string]string{"http": "80", "https": "443"}[u.Scheme]
	}
	return net.JoinHostPort(u.Hostname(), port)
}

func (t Target) explain(reply *http.Response, err error) error {
	if failed, ok := errors.AsType[*url.Error](err); ok {
		err = failed.Err
	}
	switch {
	case reply == nil:
		return fmt.Errorf("%s cannot be reached: %w", t.Name(), err)
	case reply.StatusCode == http.StatusUnauthorized:
		return fmt.Errorf("%s refused the token; a dashboard makes a new one at each start, unless HERMES_DASHBOARD_TOKEN is set", t.Name())
	case reply.StatusCode == http.StatusForbidden:
		return fmt.Errorf("%s answers only to localhost; connect through SSH", t.Name())
	}
	return fmt.Errorf("%s is not a Hermes dashboard: it answered %d", t.URL, reply.StatusCode)
}

// Relay copies messages between two sockets until either fails or ctx ends. It closes both.
func Relay(ctx context.Context, near, far *websocket.Conn) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	ended := make(chan error, 3)
	go func() { ended <- copyMessages(ctx, far, near) }()
	go func() { ended <- copyMessages(ctx, near, far) }()
	go func() { ended <- KeepAlive(ctx, far) }()
	<-ended //nolint:errcheck // any end ends the relay
	cancel()
	_, _ = near.CloseNow(), far.CloseNow()
	_, _ = <-ended, <-ended
}

func copyMessages(ctx context.Context, to, from *websocket.Conn) error {
	from.SetReadLimit(1 << 30)
	for {
		kind, data, err := from.Read(ctx)
		if err != nil {
			return err
		}
		if err := to.Write(ctx, kind, data); err != nil {
			return err
		}
	}
}

// KeepAlive pings a socket that is being read, until that fails or ctx ends.
func KeepAlive(ctx context.Context, conn *websocket.Conn) error {
	for {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(pingEvery):
		}
		pinging, cancel := context.WithTimeout(ctx, pingTimeout)
		err := conn.Ping(pinging)
		cancel()
		if err != nil {
			return err
		}
	}
}
