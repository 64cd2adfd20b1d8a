package websearch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"hermes/backend/rest"
)

type vendor struct {
	name, url string
	// The variables with its key, and with another address for it.
	keyVar, urlVar string
	// selfHosted is set if an address alone will do.
	selfHosted bool
	// source says where a person gets what it needs.
	source string
	// most is the most results that it may be asked for.
	most   int
	header func(key string) http.Header
	search func(ctx context.Context, s rest.Service, query string, limit int) ([]Result, error)
}

// vendors are in the order of preference.
func vendors() []vendor {
	return []vendor{{
		name: "Tavily", url: "https://api.tavily.com", keyVar: "TAVILY_API_KEY", urlVar: "TAVILY_BASE_URL",
		source: "at app.tavily.com", most: 20, header: rest.Bearer, search: tavily,
	}, {
		name: "Exa", url: "https://api.exa.ai", keyVar: "EXA_API_KEY", urlVar: "EXA_BASE_URL",
		source: "at dashboard.exa.ai/api-keys", most: 100, header: apiKey, search: exa,
	}, {
		name: "Firecrawl", url: "https://api.firecrawl.dev", keyVar: "FIRECRAWL_API_KEY", urlVar: "FIRECRAWL_API_URL", selfHosted: true,
		source: "at firecrawl.dev/app/api-keys", most: 100, header: rest.Bearer, search: firecrawl,
	}, {
		name: "Parallel", url: "https://api.parallel.ai", keyVar: "PARALLEL_API_KEY", urlVar: "PARALLEL_BASE_URL",
		source: "at platform.parallel.ai", most: 20, header: apiKey, search: parallel,
	}, {
		name: "SearXNG", urlVar: "SEARXNG_URL", selfHosted: true,
		source: "the address of a server that you run (docs.searxng.org)", most: 100, header: rest.Bearer, search: searxng,
	}}
}

func apiKey(key string) http.Header { return http.Header{"X-Api-Key": {key}} }

type object = map[string]any

// listing is the reply of all but Firecrawl. Each has its own name for a page's text.
type listing struct {
	Results []struct {
		URL, Title, Content  string
		Highlights, Excerpts []string
	}
	// Silent lists the engines behind SearXNG that failed, each with the reason.
	Silent [][]string `json:"unresponsive_engines"`
}

func (l listing) results() (results []Result) {
	for _, r := range l.Results {
		results = append(results, Result{r.URL, r.Title, cmp.Or(r.Content, strings.Join(append(r.Highlights, r.Excerpts...), " … "))})
	}
	return results
}

func post(ctx context.Context, s rest.Service, path string, body object) ([]Result, error) {
	var reply listing
	err := s.Call(ctx, http.MethodPost, path, body, &reply)
	return reply.results(), err
}

func tavily(ctx context.Context, s rest.Service, query string, limit int) ([]Result, error) {
	return post(ctx, s, "/search", object{"query": query, "max_results": limit})
}

func exa(ctx context.Context, s rest.Service, query string, limit int) ([]Result, error) {
	return post(ctx, s, "/search", object{
		"query": query, "numResults": limit, "contents": object{"highlights": object{"maxCharacters": maxExcerpt}},
	})
}

func parallel(ctx context.Context, s rest.Service, query string, limit int) ([]Result, error) {
	return post(ctx, s, "/v1/search", object{
		"search_queries": []string{query}, "mode": "basic",
		"advanced_settings": object{"max_results": limit, "excerpt_settings": object{"max_chars_per_result": 2 * maxExcerpt}},
	})
}

func firecrawl(ctx context.Context, s rest.Service, query string, limit int) ([]Result, error) {
	var reply struct {
		Data  struct{ Web []Result }
		Error string
	}
	err := s.Call(ctx, http.MethodPost, "/v2/search", object{"query": query, "limit": limit}, &reply)
	if err == nil && reply.Error != "" {
		err = errors.New("the search failed at Firecrawl: " + reply.Error)
	}
	return reply.Data.Web, err
}

// searxng takes no limit, and gives a page of results at a time.
func searxng(ctx context.Context, s rest.Service, query string, limit int) (results []Result, err error) {
	const maxPages = 5
	s.URL = strings.TrimSuffix(strings.TrimRight(s.URL, "/"), "/search")
	for page := 1; page <= maxPages && len(results) < limit; page++ {
		var reply listing
		err := s.Call(ctx, http.MethodGet, "/search?"+url.Values{"q": {query}, "format": {"json"}, "pageno": {strconv.Itoa(page)}}.Encode(), nil, &reply)
		switch {
		case len(reply.Results) > 0:
			results = append(results, reply.results()...)
		case page > 1:
			return results, ctx.Err()
		case rest.StatusOf(err) == http.StatusForbidden:
			return nil, fmt.Errorf("%w; add json to search.formats in its settings.yml", err)
		case len(reply.Silent) > 0:
			return nil, fmt.Errorf("nothing was found, and these engines of SearXNG failed: %v", reply.Silent)
		default:
			return nil, err
		}
	}
	return results, nil
}
