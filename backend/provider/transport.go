package provider

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	"hermes/backend/chat"
	"hermes/backend/provider/wire"
)

func newHTTPClient() *http.Client {
	return &http.Client{
		Transport: &http.Transport{
			Proxy:               http.ProxyFromEnvironment,
			DialContext:         (&net.Dialer{Timeout: 15 * time.Second}).DialContext,
			TLSHandshakeTimeout: 15 * time.Second,
			IdleConnTimeout:     90 * time.Second,
			ForceAttemptHTTP2:   true,
			// Without pings, a retry would reuse a connection that died in the laptop's sleep.
			HTTP2: &http.HTTP2Config{SendPingTimeout: 30 * time.Second},
		},
		// Neither a key nor a conversation may go to a host that the user did not name.
		CheckRedirect: func(req *http.Request, via []*http.Request) error {
			if len(via) > 5 || !sameOrigin(req.URL.String(), via[0].URL.String()) {
				return http.ErrUseLastResponse
			}
			return nil
		},
	}
}

// attempt sends a completion request once and reads the reply.
func (c *Client) attempt(ctx context.Context, r Route, req wire.Request, body []byte, emit func(chat.Draft)) (wire.Result, error) {
	var result wire.Result
	address, _ := r.urls()
	err := c.exchange(ctx, r, call{url: address, body: body, session: req.CacheKey}, func(in io.Reader) (err error) {
		result, err = wire.Read(r.format, req, in, emit)
		return err
	})
	switch m := result.Message; {
	case err != nil:
		return result, err
	case result.Refused:
		return result, &Error{Kind: Refused, Provider: r.Name, Message: "the provider's filter stopped the reply"}
	case m.Text == "" && len(m.Calls) == 0 && !result.Truncated:
		return result, &Error{Kind: Empty, Provider: r.Name, Message: "the model sent an empty reply", finished: result.Finished}
	}
	return result, nil
}

// A call is one HTTP request: a POST if it has a body, or else a GET.
type call struct {
	url     string
	body    []byte
	session string
}

// exchange makes a call and hands a successful response to read. Every failure
// but the end of ctx comes back as an *Error that is safe to show.
func (c *Client) exchange(ctx context.Context, r Route, call call, read func(io.Reader) error) error {
	for fresh := false; ; fresh = true {
		key, err := c.keyFor(ctx, r)
		if err != nil {
			return cmp.Or(ctx.Err(), err)
		}
		e := c.send(ctx, r, key, call, read)
		switch {
		case e == nil:
			return nil
		case ctx.Err() != nil:
			return ctx.Err()
		case e.Status == http.StatusUnauthorized && r.keyCmd != "" && !fresh:
			c.keys.set(r.keyCmd, mintedKey{}) // it may have expired early
			continue
		}
		e.Provider, e.keySource = r.Name, r.keySource
		e.Message = presentable(e.Message, append(secretHeaders(r.headers), key))
		return e
	}
}

func (c *Client) send(ctx context.Context, r Route, key string, call call, read func(io.Reader) error) *Error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	watchdog := time.AfterFunc(r.stall, func() { cancel(fmt.Errorf("the server was silent for %s", r.stall)) })
	defer watchdog.Stop()
	if r.timeout > 0 {
		defer time.AfterFunc(r.timeout, func() { cancel(fmt.Errorf("the reply took more than %s", r.timeout)) }).Stop()
	}

	req, err := newRequest(ctx, r, key, call)
	if err != nil {
		return &Error{Kind: Rejected, Message: withoutURL(err).Error()}
	}
	resp, err := c.http.Do(req)
	if err != nil {
		reason := cmp.Or(context.Cause(ctx), withoutURL(err))
		return &Error{Kind: Unavailable, Message: fmt.Sprintf("no answer from %s: %v", publicURL(r.BaseURL), reason)}
	}
	defer resp.Body.Close()
	if resp.StatusCode >= http.StatusMultipleChoices {
		return refusal(resp)
	}

	body := resp.Body
	err = read(readerFunc(func(p []byte) (int, error) {
		// Only time spent waiting counts, not the time that a listener takes.
		watchdog.Reset(r.stall)
		defer watchdog.Stop()
		return body.Read(p)
	}))
	if fault, ok := errors.AsType[*wire.Fault](err); ok {
		return classify(0, resp.Header, fault)
	}
	if errors.Is(err, wire.ErrTooLarge) {
		return &Error{Kind: Runaway, Message: err.Error()}
	}
	if errors.Is(err, wire.ErrWebPage) {
		return &Error{Kind: NotFound, Message: err.Error()}
	}
	if errors.Is(err, io.ErrUnexpectedEOF) {
		err = wire.ErrCut
	}
	if err != nil {
		return &Error{Kind: Unavailable, Message: cmp.Or(context.Cause(ctx), err).Error()}
	}
	// A connection is reused only if it was read to its end, which should be at hand.
	watchdog.Reset(50 * time.Millisecond)
	_, _ = io.Copy(io.Discard, body)
	return nil
}

func newRequest(ctx context.Context, r Route, key string, call call) (*http.Request, error) {
	method := http.MethodGet
	if call.body != nil {
		method = http.MethodPost
	}
	req, err := http.NewRequestWithContext(ctx, method, call.url, bytes.NewReader(call.body))
	if err != nil {
		return nil, err
	}
	req.Header.Set("User-Agent", "hermes")
	if call.body != nil {
		req.Header.Set("Content-Type", "application/json")
	}
	r.format.Authorize(req.Header, key)
	if key != "" && r.vendor.ID != "anthropic" {
		// Those who imitate the Messages format differ on which header they read.
		req.Header.Set("Authorization", "Bearer "+key)
	}
	if name := r.vendor.sessionHeader; name != "" {
		req.Header.Set(name, cmp.Or(call.session, rand.Text()))
	}
	for name, value := range r.headers {
		req.Header.Set(name, value)
	}
	return req, nil
}

// refusal reads a response that is not a success.
func refusal(resp *http.Response) *Error {
	if to := resp.Header.Get("Location"); to != "" && resp.StatusCode < http.StatusBadRequest {
		return &Error{Kind: NotFound, Status: resp.StatusCode, Message: "the server redirects to " + publicURL(to) + ", which was not followed"}
	}
	body, _ := io.ReadAll(io.LimitReader(resp.Body, 64<<10)) // the status says enough without it
	return classify(resp.StatusCode, resp.Header, wire.ParseFault(body))
}

// withoutURL drops the address from an error, because its query may hold a key.
func withoutURL(err error) error {
	if e, ok := errors.AsType[*url.Error](err); ok {
		return e.Err
	}
	return err
}

// presentable masks secrets in a server's message and makes it one short line.
func presentable(message string, secrets []string) string {
	const shortestSecret, longest = 6, 600 // shorter keys are stand-ins, such as "none"
	for _, secret := range secrets {
		if len(secret) >= shortestSecret {
			message = strings.ReplaceAll(message, secret, "[key]")
		}
	}
	message = strings.TrimSuffix(strings.Join(strings.Fields(message), " "), ".")
	if len(message) > longest {
		message = message[:longest] + "…"
	}
	return strings.ToValidUTF8(message, "")
}

type readerFunc func([]byte) (int, error)

func (f readerFunc) Read(p []byte) (int, error) { return f(p) }
