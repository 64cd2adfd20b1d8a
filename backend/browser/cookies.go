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
	ctx, cancel := context.WithTimeout(context.Background(), 20*time.Second)
	defer cancel()
	all, _ := devtools.Call(ctx, root, storage.GetCookies, storage.GetCookiesParams{}) // a browser that crashed has none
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

// restore waits, so that the first request has them.
func (s *sessionCookies) restore(ctx context.Context, root *devtools.Session) {
	if len(*s) > 0 && devtools.Do(ctx, root, storage.SetCookies, storage.SetCookiesParams{Cookies: *s}) != nil {
		for _, c := range *s { // one that the browser refuses spoils the whole list
			_ = devtools.Do(ctx, root, storage.SetCookies, storage.SetCookiesParams{Cookies: []*network.CookieParam{c}})
		}
	}
	*s = nil
}
