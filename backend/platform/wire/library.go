package wire

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"

	"hermes/backend/fsutil"
)

// Transport is a function that makes a request.
type Transport func(*http.Request) (*http.Response, error)

// RoundTrip calls it.
func (t Transport) RoundTrip(r *http.Request) (*http.Response, error) { return t(r) }

// HTTP is for a service's library, which never sees a refusal and so cannot wait one out or try again.
// What the library then returns goes through Sort.
func (c *Client) HTTP() *http.Client { return &http.Client{Transport: Transport(c.Exchange)} }

// Exchange makes one attempt, and reads the whole reply.
func (c *Client) Exchange(request *http.Request) (*http.Response, error) {
	if _, bounded := request.Context().Deadline(); !bounded {
		ctx, cancel := context.WithTimeout(request.Context(), patience)
		defer cancel()
		request = request.WithContext(ctx)
	}
	reply, err := c.send(request)
	if err != nil {
		return nil, err
	}
	defer reply.Body.Close()
	data, err := fsutil.ReadAll(reply.Body, maxReply)
	if err != nil {
		return nil, outage{fmt.Errorf("cannot read the reply of %s: %w", c.Name, err)}
	}
	whole := *reply
	whole.Body = io.NopCloser(bytes.NewReader(data))
	return &whole, nil
}

func (c *Client) send(request *http.Request) (*http.Response, error) {
	reply, err := c.http.Do(request)
	if err != nil {
		return nil, c.Unreachable(err)
	}
	if reply.StatusCode >= 300 {
		defer reply.Body.Close()
		return nil, c.refusal(reply)
	}
	return reply, nil
}

// outage is a failure on the way to a service, in words that hold no credential.
type outage struct{ error }

func (o outage) Unwrap() error { return o.error }

// Unreachable drops the address from an error, since that may hold a token or a ticket.
func (c *Client) Unreachable(err error) error {
	if failed, ok := errors.AsType[*url.Error](err); ok {
		err = failed.Err
	}
	return outage{fmt.Errorf("cannot reach %s: %w", c.Name, err)}
}

// Sort takes off what a library has wrapped around an error of HTTP's, and masks one of the library's own.
func (c *Client) Sort(err error) error {
	if r, ok := errors.AsType[*Refusal](err); ok {
		return r
	}
	if o, ok := errors.AsType[outage](err); ok {
		return o
	}
	if err == nil {
		return nil
	}
	return fmt.Errorf("the call to %s failed; check its address: %.200s", c.Name, c.mask(err.Error()))
}

func (c *Client) mask(text string) string {
	if c.Secret == "" {
		return text
	}
	return strings.ReplaceAll(text, c.Secret, "***")
}
