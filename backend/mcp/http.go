package mcp

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"mime"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/auth"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"hermes/backend/fsutil"
)

// farewell is how long a server has to take note that its session is over.
const farewell = time.Second

func (l *link) http() (sdk.Transport, error) {
	s, base := l.server, newHTTPTransport()
	l.atEnd(base.CloseIdleConnections)
	handler, err := s.authorizer(&http.Client{Transport: base, Timeout: oauthTimeout})
	if err != nil {
		return nil, err
	}
	client := &http.Client{Transport: &credentials{server: s, base: base, oauth: handler}}
	if isSSE(s.Spec) {
		return &sdk.SSEClientTransport{Endpoint: s.Spec.URL, HTTPClient: client, MaxEventSize: maxMessage}, nil
	}
	return &sdk.StreamableClientTransport{Endpoint: s.Spec.URL, HTTPClient: client, MaxEventSize: maxMessage}, nil
}

func newHTTPTransport() *http.Transport {
	return &http.Transport{Proxy: http.ProxyFromEnvironment, ForceAttemptHTTP2: true, IdleConnTimeout: time.Minute}
}

// credentials adds the headers and the token to requests. The library would do the token, but for only one of its two transports.
type credentials struct {
	server *Server
	base   http.RoundTripper
	// oauth is nil if the headers have an Authorization of their own.
	oauth auth.OAuthHandler
}

func (c *credentials) RoundTrip(req *http.Request) (*http.Response, error) {
	if req.Method == http.MethodDelete {
		ctx, cancel := context.WithTimeout(req.Context(), farewell)
		defer cancel() // nobody reads the body
		req = req.WithContext(ctx)
	}
	sent, resp, err := c.send(req, req.Body)
	needed := req.Method == http.MethodPost || isSSE(c.server.Spec) // the rest are courtesies
	if err != nil || !needed {
		return resp, err
	}
	if c.oauth != nil && challenges(resp) {
		if resp, err = c.sendAgain(req, sent, resp); err != nil {
			return nil, err
		}
	}
	return c.judge(req, resp)
}

func (c *credentials) send(req *http.Request, body io.ReadCloser) (*http.Request, *http.Response, error) {
	if own, err := url.Parse(c.server.Spec.URL); err != nil || !strings.EqualFold(own.Host, req.URL.Host) {
		return nil, nil, fmt.Errorf("it points to another host, %s, which is not given its credentials", req.URL.Host)
	}
	req = req.Clone(req.Context())
	req.Body = body
	req.Header.Set("User-Agent", "hermes/"+strings.Trim(c.server.pool.Version, "()"))
	for name, value := range c.server.Spec.Headers {
		req.Header.Set(name, value)
	}
	if c.oauth != nil {
		if tokens, _ := c.oauth.TokenSource(req.Context()); tokens != nil {
			token, err := tokens.Token()
			if err != nil {
				return nil, nil, err
			}
			c.server.pool.Secrets.Add(token.AccessToken)
			req.Header.Set("Authorization", "Bearer "+token.AccessToken)
		}
	}
	resp, err := c.base.RoundTrip(req)
	return req, resp, err
}

func (c *credentials) sendAgain(req, sent *http.Request, refusal *http.Response) (_ *http.Response, err error) {
	defer refusal.Body.Close()
	if sent.URL, err = url.Parse(c.server.Spec.URL); err != nil { // the resource is the server, wherever messages go
		return nil, err
	}
	if err := c.oauth.Authorize(req.Context(), sent, refusal); err != nil {
		return nil, err
	}
	var body io.ReadCloser
	if req.GetBody != nil {
		if body, err = req.GetBody(); err != nil {
			return nil, err
		}
	}
	_, resp, err := c.send(req, body)
	return resp, err
}

// challenges reports whether a better token could help.
func challenges(resp *http.Response) bool {
	return resp.StatusCode == http.StatusUnauthorized || resp.StatusCode == http.StatusForbidden && challengeParam(resp.Header, "error") == "insufficient_scope"
}

// bounded holds a reply in plain JSON to the limit on a message. The library does that only for streams.
func bounded(resp *http.Response) (*http.Response, error) {
	if kind, _, _ := mime.ParseMediaType(resp.Header.Get("Content-Type")); kind != "application/json" {
		return resp, nil
	}
	body, err := fsutil.ReadAll(resp.Body, maxMessage)
	resp.Body.Close()
	if err != nil {
		return nil, fmt.Errorf("cannot read its reply: %w", err)
	}
	resp.Body = io.NopCloser(bytes.NewReader(body))
	return resp, nil
}

// judge names the refusals that a person can do something about.
func (c *credentials) judge(req *http.Request, resp *http.Response) (*http.Response, error) {
	code, inSession := resp.StatusCode, req.Header.Get("Mcp-Session-Id") != ""
	if code < http.StatusBadRequest {
		return bounded(resp)
	}
	body, _ := io.ReadAll(io.LimitReader(resp.Body, 64<<10)) // the status is enough without it
	resp.Body.Close()
	resp.Body = io.NopCloser(bytes.NewReader(body))
	switch {
	case challenges(resp) && c.oauth != nil && !signsInAsItself(c.server.Spec):
		return nil, c.server.signInError(resp.Header)
	case code == http.StatusUnauthorized || code == http.StatusForbidden:
		return nil, fmt.Errorf("it refused the credentials (%s); check its headers or its oauth settings", resp.Status)
	case inSession && (code == http.StatusNotFound || code == http.StatusBadRequest && bytes.Contains(bytes.ToLower(body), []byte("session"))):
		return nil, sdk.ErrSessionMissing // many servers say so with 400
	case (code == http.StatusNotFound || code == http.StatusMethodNotAllowed) && !bytes.Contains(body, []byte(`"jsonrpc"`)):
		return nil, fmt.Errorf("it answered %s; check the address, and set transport to sse if the server is of that older kind", resp.Status)
	}
	return resp, nil
}

// plain takes off the layers of the library, and the address, which may hold a key.
func plain(err error) error {
	if failed, ok := errors.AsType[*url.Error](err); ok {
		err = failed.Err
	}
	if failed, ok := errors.AsType[*net.OpError](err); ok && failed.Op == "dial" {
		return fmt.Errorf("it cannot be reached: %w", failed.Err)
	}
	return err
}
