// Package web fetches what is at a public address, and turns pages and documents into Markdown.
package web

import (
	"context"
	"errors"
	"fmt"
	"io"
	"mime"
	"net"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"strings"
	"time"

	"hermes/backend/browser"
	"hermes/backend/netguard"
)

const (
	// MaxSize is the most bytes that are fetched, counted after any compression is undone.
	MaxSize      = 32 << 20
	fetchTimeout = time.Minute
	userAgent    = "Mozilla/5.0 (compatible; Hermes)"
)

var errTooLarge = fmt.Errorf("it is larger than the limit of %d MiB", MaxSize>>20)

// Client fetches addresses that a model chose.
type Client struct {
	Guard netguard.Guard
	// Browser is for pages that scripts build.
	Browser browser.Settings
	// Mask hides secrets. An address that has one is refused, since fetching it would give that away.
	Mask func(string) string
}

// Resource is what an address gave.
type Resource struct {
	// URL is where any redirects ended.
	URL         *url.URL
	ContentType string
	Data        []byte
}

// mediaType goes by the content where the server does not say.
func (r Resource) mediaType() string {
	kind, _, _ := mime.ParseMediaType(r.ContentType)
	if kind == "" || strings.HasSuffix(kind, "/octet-stream") {
		kind, _, _ = mime.ParseMediaType(http.DetectContentType(r.Data))
	}
	return kind
}

// Fetch gets an address, which may lack its scheme. accept is the header of that name.
func (c Client) Fetch(ctx context.Context, address, accept string) (Resource, error) {
	u, err := c.parse(address)
	if err != nil {
		return Resource{}, err
	}
	ctx, cancel := context.WithTimeoutCause(ctx, fetchTimeout, errors.New("the site took more than a minute"))
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, u.String(), nil)
	if err != nil {
		return Resource{}, err
	}
	request.Header = http.Header{"User-Agent": {userAgent}, "Accept": {accept}}
	jar, _ := cookiejar.New(nil) // some sites redirect until their cookie comes back
	reply, err := (&http.Client{Transport: c.Guard, Jar: jar}).Do(request)
	if err != nil {
		return Resource{}, explain(err)
	}
	defer reply.Body.Close()
	switch {
	case reply.StatusCode >= 300:
		return Resource{}, fmt.Errorf("the site answered %s", reply.Status)
	case reply.ContentLength > MaxSize:
		return Resource{}, errTooLarge
	}
	data, err := io.ReadAll(io.LimitReader(reply.Body, MaxSize+1))
	if len(data) > MaxSize {
		return Resource{}, errTooLarge
	}
	return Resource{reply.Request.URL, reply.Header.Get("Content-Type"), data}, err
}

func (c Client) parse(address string) (*url.URL, error) {
	if address = strings.TrimSpace(address); netguard.HasSecret(address, c.Mask) {
		return nil, errors.New("the address has an API key or another secret in it, so it is not fetched")
	}
	if !strings.Contains(address, "://") {
		address = "https://" + address
	}
	u, err := url.Parse(address)
	if err != nil || u.Hostname() == "" || u.Scheme != "http" && u.Scheme != "https" {
		return nil, errors.New("that is not an http or https address")
	}
	u.RawQuery = strings.ReplaceAll(u.RawQuery, " ", "%20")
	return u, nil
}

// explain leaves out the layers of an error that only repeat the address.
func explain(err error) error {
	for _, refusal := range []error{netguard.ErrPrivate, netguard.ErrMetadata} {
		if errors.Is(err, refusal) {
			return refusal
		}
	}
	if unknown, ok := errors.AsType[*net.DNSError](err); ok {
		return fmt.Errorf("cannot find the host %s", unknown.Name)
	}
	if failed, ok := errors.AsType[*url.Error](err); ok {
		return failed.Err
	}
	return err
}
