package websearch

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"hermes/backend/config"
)

func searcher(t *testing.T, settings string, env map[string]string) (Searcher, error) {
	delete(env, "")
	cfg, err := config.Parse(settings, env)
	if err != nil {
		t.Fatal(err)
	}
	return For(cfg)
}

func at(t *testing.T, keyVar, urlVar string, handler http.HandlerFunc) Searcher {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	s, err := searcher(t, "", map[string]string{keyVar: "k", urlVar: server.URL + "/"})
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestEachService(t *testing.T) {
	for _, c := range []struct{ keyVar, urlVar, header, request, reply, refusal string }{
		{"TAVILY_API_KEY", "TAVILY_BASE_URL", "Authorization: Bearer k", `POST /search {"max_results":20,"query":"tea"}`,
			`{"results":[{"url":"u","title":"T","content":"a …\n b","score":0.9}]}`, `{"detail":{"error":"Bad key"}}`},
		{"EXA_API_KEY", "EXA_BASE_URL", "X-Api-Key: k", `POST /search {"contents":{"highlights":{"maxCharacters":600}},"numResults":50,"query":"tea"}`,
			`{"results":[{"url":"u","title":"T","highlights":["a","b"]},{"url":"u","title":null}]}`, `{"error":"Bad key","tag":"INVALID_API_KEY"}`},
		{"FIRECRAWL_API_KEY", "FIRECRAWL_API_URL", "Authorization: Bearer k", `POST /v2/search {"limit":50,"query":"tea"}`,
			`{"success":true,"data":{"web":[{"url":"u","title":"T","description":"a … b","position":1}]}}`, `{"success":false,"error":"Bad key"}`},
		{"PARALLEL_API_KEY", "PARALLEL_BASE_URL", "X-Api-Key: k",
			`POST /v1/search {"advanced_settings":{"excerpt_settings":{"max_chars_per_result":1200},"max_results":20},"mode":"basic","search_queries":["tea"]}`,
			`{"results":[{"url":"u","title":"T","excerpts":["a","b"]}]}`, `{"type":"error","error":{"ref_id":"1","message":"Bad key"}}`},
	} {
		statuses := []int{http.StatusTooManyRequests, http.StatusOK, http.StatusUnauthorized}
		s := at(t, c.keyVar, c.urlVar, func(w http.ResponseWriter, r *http.Request) {
			body, _ := io.ReadAll(r.Body)
			name, value, _ := strings.Cut(c.header, ": ")
			if got := fmt.Sprint(r.Method, " ", r.URL, " ", string(body)); got != c.request || r.Header.Get(name) != value {
				t.Errorf("got %s with %v\nwant %s", got, r.Header, c.request)
			}
			status := statuses[0]
			statuses = statuses[1:]
			w.Header().Set("Retry-After", "0")
			w.WriteHeader(status)
			_, _ = io.WriteString(w, map[int]string{http.StatusOK: c.reply, http.StatusUnauthorized: c.refusal}[status])
		})
		if got, err := s.Search(t.Context(), "tea", 50); err != nil || !slices.Equal(got, []Result{{"u", "T", "a … b"}}) {
			t.Errorf("%s gave %v, %v", s.Name, got, err)
		}
		if _, err := s.Search(t.Context(), "tea", 50); fmt.Sprint(err) != s.Name+" answered 401: Bad key; check "+c.keyVar {
			t.Errorf("a wrong key gave %v", err)
		}
	}
}

func TestSearXNG(t *testing.T) {
	s := at(t, "", "SEARXNG_URL", func(w http.ResponseWriter, r *http.Request) {
		switch query, page := r.FormValue("q"), r.FormValue("pageno"); {
		case query == "no json" || r.FormValue("format") != "json":
			http.Error(w, "<h1>Forbidden</h1>", http.StatusForbidden)
		case query == "moved":
			http.Redirect(w, r, "/elsewhere", http.StatusTemporaryRedirect)
		case query == "a page":
			_, _ = io.WriteString(w, "<html></html>")
		case query == "blocked" || page == "3":
			_, _ = io.WriteString(w, `{"results":[],"unresponsive_engines":[["brave","CAPTCHA"]]}`)
		default:
			_, _ = fmt.Fprintf(w, `{"results":[{"url":"%[1]sa","title":%[2]q},{"url":"%[1]sb"}]}`, page, query)
		}
	})
	for _, c := range []struct {
		query string
		limit int
		want  string
	}{
		{"a&b", 3, "[{1a a&b } {1b  } {2a a&b }] <nil>"}, {"x", 9, "{2b  }] <nil>"}, {"no json", 1, "403: Forbidden; add json to search.formats"},
		{"blocked", 1, "brave CAPTCHA"}, {"moved", 1, "moved to /elsewhere"}, {"a page", 1, "check its address"},
	} {
		if got := fmt.Sprint(s.Search(t.Context(), c.query, c.limit)); !strings.Contains(got, c.want) {
			t.Errorf("%s gave %s, want %s", c.query, got, c.want)
		}
	}
}

func TestChoosingAService(t *testing.T) {
	keys := map[string]string{"EXA_API_KEY": "k", "PARALLEL_API_KEY": "k"}
	for settings, want := range map[string]string{
		"": "Exa <nil>", "web: {backend: Parallel}": "Parallel <nil>", "web: {backend: exa, search_backend: parallel}": "Parallel <nil>",
		"web: {backend: '', search_backend: ''}": "Exa <nil>", "web: {backend: tavily}": "app.tavily.com", "web: {search_backend: brave}": `"brave" is not one of`,
	} {
		if s, err := searcher(t, settings, keys); !strings.Contains(fmt.Sprint(s.Name, " ", err), want) {
			t.Errorf("%q gave %s, %v", settings, s.Name, err)
		}
	}
}
