package browser

import (
	"context"
	"time"

	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/storage"

	"hermes/backend/browser/devtools"
)

// sessionCookies carries the cookies that have no expiry from one process to
// the next, in memory, so that going idle signs nobody out.
type sessionCookies []*network.CookieParam

func (s *sessionCookies) save(root *devtools.Session) {
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
	defer cancel()
	all, _ := devtools.Call(ctx, root, storage.GetCookies, storage.GetCookiesParams{})
	*s = nil
	for _, c := range all.Cookies {
		if c.Session {
			*s = append(*s, &network.CookieParam{
				Name: c.Name, Value: c.Value, Domain: c.Domain, Path: c.Path,
				Secure: c.Secure, HTTPOnly: c.HTTPOnly, SameSite: c.SameSite, PartitionKey: c.PartitionKey,
			})
		}
	}
}

func (s *sessionCookies) restore(root *devtools.Session) {
	if len(*s) > 0 {
		devtools.Send(root, storage.SetCookies, storage.SetCookiesParams{Cookies: *s})
	}
	*s = nil
}
