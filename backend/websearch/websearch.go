// Package websearch searches the web through the service that the user has set up.
package websearch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"hermes/backend/config"
	"hermes/backend/rest"
)

// maxExcerpt is the most characters of a page that come with a result.
const maxExcerpt = 600

// Result is one page that was found.
type Result struct {
	URL         string `json:"url"`
	Title       string `json:"title"`
	Description string `json:"description"`
}

// ErrNone says that no service is set up.
var ErrNone = errors.New("it needs a search service. Get a key at app.tavily.com, or one of Exa, Firecrawl or Parallel, " +
	"or run SearXNG, and enter it in Settings, under Web and services, or with `hermes config set TAVILY_API_KEY <key>`")

// Searcher is a service that is ready for use.
type Searcher struct {
	rest.Service
	vendor vendor
}

// For returns the service that the settings name, or else the first that has a key.
func For(cfg *config.Config) (Searcher, error) {
	wanted := strings.ToLower(cmp.Or(cfg.Web.SearchBackend, cfg.Web.Backend, "auto"))
	for _, v := range vendors() {
		key, address := cfg.Env(v.keyVar), cfg.Env(v.urlVar)
		ready, named := key != "" || v.selfHosted && address != "", strings.EqualFold(v.name, wanted)
		switch {
		case ready && (named || wanted == "auto"):
			service := rest.Service{Name: v.name, URL: cmp.Or(address, v.url), Header: v.header(key), KeyVar: v.keyVar, Timeout: time.Minute}
			return Searcher{service, v}, nil
		case named:
			return Searcher{}, fmt.Errorf("%s needs %s, which is %s. Enter it in Settings, under Web and services, or in .env", v.name, cmp.Or(v.keyVar, v.urlVar), v.source)
		}
	}
	if wanted != "auto" {
		return Searcher{}, fmt.Errorf("the search service %q is not one of tavily, exa, firecrawl, parallel and searxng; change web.search_backend", wanted)
	}
	return Searcher{}, ErrNone
}

// Search returns up to limit pages, best first.
func (s Searcher) Search(ctx context.Context, query string, limit int) ([]Result, error) {
	found, err := s.vendor.search(ctx, s.Service, query, min(limit, s.vendor.most))
	results := []Result{}
	for _, r := range found {
		if r.URL != "" && len(results) < limit && !slices.ContainsFunc(results, func(seen Result) bool { return seen.URL == r.URL }) {
			results = append(results, Result{r.URL, shorten(r.Title), shorten(r.Description)})
		}
	}
	return results, err
}

func shorten(text string) string {
	if runes := []rune(strings.Join(strings.Fields(text), " ")); len(runes) > maxExcerpt {
		return string(runes[:maxExcerpt]) + "…"
	}
	return strings.Join(strings.Fields(text), " ")
}
