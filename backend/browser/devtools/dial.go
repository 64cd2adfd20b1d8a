package devtools

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"github.com/coder/websocket"
)

// Endpoint is the debugging address of a running browser. Any part of it but the host may be a secret.
type Endpoint struct{ url url.URL }

// ParseEndpoint reads a WebSocket's address, or that of a debugging port, which may be just host:port or a port.
func ParseEndpoint(text string) (Endpoint, error) {
	if text = strings.TrimSpace(text); text != "" && strings.Trim(text, ":0123456789") == "" {
		text = "127.0.0.1:" + strings.TrimPrefix(text, ":")
	}
	if !strings.Contains(text, "://") {
		text = "http://" + text
	}
	u, err := url.Parse(text)
	if err != nil || u.Hostname() == "" || !slices.Contains([]string{"http", "https", "ws", "wss"}, u.Scheme) {
		return Endpoint{}, errors.New("a debugging address looks like http://127.0.0.1:9222 or wss://host/path")
	}
	return Endpoint{*u}, nil
}

// String gives the part that may be shown.
func (e Endpoint) String() string { return e.url.Scheme + "://" + e.url.Host }

// Local reports whether the address is one of this machine's own.
func (e Endpoint) Local() bool {
	host := strings.ToLower(e.url.Hostname())
	ip, _ := netip.ParseAddr(host)
	return host == "localhost" || ip.IsLoopback() || ip.IsUnspecified()
}

// Secrets returns the parts that may be a token.
func (e Endpoint) Secrets() []string {
	password, _ := e.url.User.Password()
	parts := append(strings.Split(e.url.Path, "/"), e.url.User.Username(), password)
	for _, values := range e.url.Query() {
		for _, value := range values {
			parts = append(parts, value, url.QueryEscape(value))
		}
	}
	return parts
}

// Dial connects to a running browser. Its errors hold no secret part of the address.
func Dial(ctx context.Context, address string) (*Conn, error) {
	e, err := ParseEndpoint(address)
	if err != nil {
		return nil, err
	}
	if e.url.Scheme == "ws" && len(e.url.Path) <= 1 && e.url.RawQuery == "" {
		e.url.Scheme = "http"
	}
	if strings.HasPrefix(e.url.Scheme, "http") {
		if e, err = e.findSocket(ctx); err != nil {
			return nil, withoutURL(err)
		}
	}
	conn, _, err := websocket.Dial(ctx, e.url.String(), nil) //nolint:bodyclose // the library closes it
	if err != nil {
		return nil, withoutURL(err)
	}
	conn.SetReadLimit(256 << 20)
	return NewConn(socket{conn}), nil
}

func withoutURL(err error) error {
	if failed, ok := errors.AsType[*url.Error](err); ok {
		return failed.Err
	}
	return err
}

func (e Endpoint) findSocket(ctx context.Context) (Endpoint, error) {
	u := &e.url
	if !strings.HasSuffix(u.Path, "/json/version") {
		u = u.JoinPath("json/version")
	}
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, u.String(), nil)
	if err != nil {
		return e, err
	}
	req.Close = true
	resp, err := http.DefaultClient.Do(req)
	if err != nil {
		return e, err
	}
	defer resp.Body.Close()
	var version struct {
		Socket string `json:"webSocketDebuggerUrl"`
	}
	_ = json.NewDecoder(io.LimitReader(resp.Body, 1<<20)).Decode(&version) // any other answer names no socket
	found, err := ParseEndpoint(version.Socket)
	if err != nil {
		return e, errors.New("it is not a browser's debugging port, or refuses us (HTTP " + resp.Status + ")")
	}
	// A browser behind a proxy or in a container names itself as it sees itself.
	if found.Local() || found.url.Host == e.url.Host {
		found.url.Scheme, found.url.Host, found.url.User = strings.Replace(e.url.Scheme, "http", "ws", 1), e.url.Host, e.url.User
		if found.url.RawQuery == "" {
			found.url.RawQuery = e.url.RawQuery
		}
	}
	return found, nil
}
