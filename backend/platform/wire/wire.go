// Package wire is how the adapters call their services: one attempt, a
// refusal sorted into the contract's errors, and no credential in any of them.
package wire

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"hermes/backend/platform"
)

const (
	maxReply = 64 << 20
	// patience bounds a call whose context does not, so that a dead connection is noticed. Long polls end well within it.
	patience = 90 * time.Second
)

// Object is a JSON object.
type Object = map[string]any

// Client calls one service.
type Client struct {
	Name string
	// URL starts each request's address.
	URL    string
	Header http.Header
	// Secret is taken out of errors, since a proxy may quote a request.
	Secret string
	// Explain reads what the service says in the body of a refusal.
	Explain func(body []byte, r *Refusal)
	http    *http.Client
}

// New checks an address, which the user may have typed.
func New(name, address, secret string) (*Client, error) {
	u, err := url.Parse(address)
	if err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" {
		return nil, fmt.Errorf("the address of %s must be a whole one that starts with http:// or https://", name)
	}
	if strings.ContainsFunc(secret, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return nil, fmt.Errorf("the token of %s has a space or another character that no token has; paste it again", name)
	}
	return &Client{Name: name, URL: strings.TrimRight(address, "/"), Secret: secret, Header: http.Header{}, http: &http.Client{
		Transport: &http.Transport{
			Proxy: http.ProxyFromEnvironment, ForceAttemptHTTP2: true, MaxIdleConnsPerHost: 10,
			IdleConnTimeout: 50 * time.Second, TLSHandshakeTimeout: 20 * time.Second,
			HTTP2: &http.HTTP2Config{SendPingTimeout: 45 * time.Second},
		},
		CheckRedirect: keepCredentialsHome,
	}}, nil
}

// keepCredentialsHome follows a download to other storage, which is told nothing of the account.
func keepCredentialsHome(next *http.Request, before []*http.Request) error {
	first := before[0]
	if first.Method != http.MethodGet || len(before) > 5 {
		return http.ErrUseLastResponse
	}
	if next.Header.Del("Referer"); next.URL.Host != first.URL.Host || next.URL.Scheme != first.URL.Scheme {
		next.Header.Del("Authorization")
	}
	return nil
}

// Rest closes the connections that are kept for the next call.
func (c *Client) Rest() { c.http.CloseIdleConnections() }

// Call sends body, as JSON, and decodes the reply into result unless that is nil.
func (c *Client) Call(ctx context.Context, method, path string, body, result any) error {
	request, err := c.request(ctx, method, c.URL+path, body)
	if err != nil {
		return err
	}
	reply, err := c.Exchange(request)
	if err != nil {
		return err
	}
	defer reply.Body.Close()
	if result != nil && json.NewDecoder(reply.Body).Decode(result) != nil {
		return fmt.Errorf("the reply of %s is not what its API gives; check its address", c.Name)
	}
	return nil
}

// Path joins the parts of a path, none of which can add another.
func Path(parts ...string) string {
	var b strings.Builder
	for _, part := range parts {
		if part == "." || part == ".." {
			part = "-"
		}
		b.WriteString("/" + url.PathEscape(part))
	}
	return b.String()
}

// Open starts a download.
func (c *Client) Open(ctx context.Context, address string) (io.ReadCloser, error) {
	return c.Stream(ctx, address, nil)
}

// Stream is Open with more headers.
func (c *Client) Stream(ctx context.Context, address string, header http.Header) (io.ReadCloser, error) {
	request, err := c.request(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, err
	}
	maps.Copy(request.Header, header)
	reply, err := c.send(request)
	if err != nil {
		return nil, err
	}
	return reply.Body, nil
}

// Owns reports whether an address is on the service's host.
func (c *Client) Owns(address string) bool {
	home, _ := url.Parse(c.URL) // New has
	u, err := url.Parse(address)
	return err == nil && u.Scheme == home.Scheme && u.Host == home.Host
}

func (c *Client) request(ctx context.Context, method, address string, body any) (*http.Request, error) {
	var sent io.Reader
	if body != nil {
		sent = strings.NewReader(JSON(body))
	}
	request, err := http.NewRequestWithContext(ctx, method, address, sent)
	if err != nil {
		return nil, fmt.Errorf("%w: that is no address at %s", platform.ErrRejected, c.Name)
	}
	if c.Owns(address) {
		maps.Copy(request.Header, c.Header)
	}
	if body != nil {
		request.Header.Set("Content-Type", "application/json; charset=utf-8")
	}
	return request, nil
}

// JSON encodes a value that holds only text, numbers and switches.
func JSON(value any) string {
	var b strings.Builder
	encoder := json.NewEncoder(&b)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value)
	return strings.TrimSuffix(b.String(), "\n")
}

func (c *Client) refusal(reply *http.Response) error {
	r := &Refusal{Service: c.Name, Status: reply.StatusCode}
	if seconds, err := strconv.ParseFloat(cmp.Or(reply.Header.Get("Retry-After"), reply.Header.Get("X-Ratelimit-Reset")), 64); err == nil {
		r.Limit.After = Seconds(seconds)
	}
	if reply.Body != nil && c.Explain != nil {
		body, _ := io.ReadAll(io.LimitReader(reply.Body, 1<<16))
		c.Explain(body, r)
	}
	r.Reason = c.mask(cmp.Or(r.Reason, http.StatusText(r.Status)))
	return r
}
