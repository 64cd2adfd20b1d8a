package web

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"net/url"
	"os"
	"strings"
	"sync/atomic"
	"testing"

	"hermes/backend/browser"
	"hermes/backend/netguard"
)

// serve returns a site, and a client for which that alone is public.
func serve(t *testing.T, handler http.HandlerFunc) (Client, string) {
	site := httptest.NewServer(handler)
	t.Cleanup(site.Close)
	return Client{
		Mask:    strings.NewReplacer("hush", "***").Replace,
		Browser: browser.Settings{Executable: os.Getenv("CHROME_BIN")},
		Guard: netguard.Guard{
			Rule: func(to netip.AddrPort) error {
				if to.String() == site.Listener.Addr().String() {
					return nil
				}
				return netguard.ErrPrivate
			},
			Resolver: &net.Resolver{PreferGo: true, Dial: func(context.Context, string, string) (net.Conn, error) {
				return nil, errors.New("tests look up no names")
			}},
		},
	}, site.URL
}

// privateServer fails the test if anything connects to it.
func privateServer(t *testing.T) string {
	var reached atomic.Bool
	server := httptest.NewUnstartedServer(http.NotFoundHandler())
	server.Config.ConnState = func(net.Conn, http.ConnState) { reached.Store(true) }
	server.Start()
	t.Cleanup(func() {
		if server.Close(); reached.Load() {
			t.Error("the private server was reached")
		}
	})
	return server.URL
}

func TestMarkdown(t *testing.T) {
	at, _ := url.Parse("https://site.example/docs/page")
	for source, want := range map[string]string{
		`<header>Site</header><nav>Menu</nav><h1>Tea <a href="#tea">¶</a></h1><p>See <a href="more" title="x">more</a>.<footer>Legal</footer>`: "# Tea\n\nSee [more](https://site.example/docs/more).",
		`<div>Ad</div><main><header><h2>Own</h2></header><nav>Contents</nav><pre><code class="language-go">a &lt; b</code></pre></main>`:       "## Own\n\n```go\na < b\n```",
		`<p>a_b &lt;T&gt; <math alttext="x^2"><mi>x</mi><mn>2</mn></math>`:                                                                     "a_b <T> $x^2$",
		`<table><tr><td colspan=999999999>a</table>`:                                                                                           "| a |" + strings.Repeat("  |", 29) + "\n|" + strings.Repeat("---|", 30),
		`<article>One</article><article>Two</article>`:                                                                                         "One\n\nTwo",
		`<article>Ad</article><p>The text is outside of it.`:                                                                                   "Ad\n\nThe text is outside of it.",
		`<nav><a href="/a">All there is</a></nav>`:                                                                                             "[All there is](https://site.example/a)",
		`<table><tr><td>a<td>b<tr><td>1<td>2</table>`:                                                                                          "| a | b |\n|---|---|\n| 1 | 2 |",
		`<table><tr><td>a|b<td><code>c|d</code></table><p>e|f`:                                                                                 "| a\\|b | `c\\|d` |\n|---|---|\n\ne|f",
		`<p hidden>No<p style="display: none">No<p hidden role=tabpanel>Tab`:                                                                   "Tab",
		`<base href="/b/"><img alt=Cat src=c.png><img src=dot.gif><img alt=x src="data:image/png;base64,A">`:                                   "![Cat](https://site.example/b/c.png)",
		`<body hidden><a href="javascript:go()">Go</a> <a href="#end">on</a>`:                                                                  "Go on",
	} {
		if got, err := convert(source, at); err != nil || got.Markdown != want {
			t.Errorf("%s\ngave %q, %v\nwant %q", source, got.Markdown, err, want)
		}
	}
}

func onePagePDF() string {
	const text = "BT /F 10 Tf 9 99 Td (Printed) Tj ET"
	out, table := "%PDF-1.4\n", ""
	for i, object := range []string{
		"<</Type/Catalog/Pages 2 0 R>>", "<</Type/Pages/Kids[3 0 R]>>",
		"<</Type/Page/Contents 4 0 R/Resources<</Font<</F<</Encoding/WinAnsiEncoding>>>>>>>>",
		fmt.Sprintf("<</Length %d>>\nstream\n%s\nendstream", len(text), text),
	} {
		table += fmt.Sprintf("%010d 00000 n \n", len(out))
		out += fmt.Sprintf("%d 0 obj\n%s\nendobj\n", i+1, object)
	}
	return fmt.Sprintf("%sxref\n0 5\n0000000000 65535 f \n%strailer\n<</Size 5/Root 1 0 R>>\nstartxref\n%d\n%%%%EOF\n", out, table, len(out))
}

func TestKindsOfContent(t *testing.T) {
	for _, c := range []struct{ kind, body, want string }{
		{"text/html", "<meta charset=shift_jis><p>\x93\xfa\x96\x7b", "日本"},
		{"text/html; charset=iso-8859-1", "<p>caf\xe9", "café"},
		{"text/html", "<!--" + strings.Repeat(" ", 2000) + "--><p>café", "café"},
		{"application/octet-stream", "<!doctype html><b>Bold</b>", "**Bold**"},
		{"text/markdown", "\uFEFF# As it <b>is</b>", "# As it <b>is</b>"},
		{"application/json", `{"a":1}`, `{"a":1}`},
		{"text/plain", onePagePDF(), "Printed"},
		{"application/pdf", onePagePDF()[:99], "damaged"},
		{"image/png", "\x89PNG\r\n\x1a\n\x00", "vision_analyze"},
		{"application/zip", "PK\x03\x04\x00", "application/zip, which has no text"},
		{"text/html", "<p> ", "no text on it"},
		{"text/html", strings.Repeat("<div>", 5000), "HTML cannot be read"},
	} {
		client, site := serve(t, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", c.kind)
			_, _ = io.WriteString(w, c.body)
		})
		if page, err := client.Read(t.Context(), site); !strings.Contains(fmt.Sprint(page.Markdown, err), c.want) {
			t.Errorf("%s %.40q gave %q, %v; want %q", c.kind, c.body, page.Markdown, err, c.want)
		}
	}
}

func TestWhatIsNotFetched(t *testing.T) {
	private := privateServer(t)
	client, site := serve(t, func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/away":
			http.Redirect(w, r, private, http.StatusFound)
		case "/loop":
			http.Redirect(w, r, "/loop", http.StatusFound)
		case "/endless": // with no length given
			_, _ = w.Write(make([]byte, MaxSize+1))
		default:
			http.NotFound(w, r)
		}
	})
	for address, want := range map[string]string{
		private: "security.allow_private_urls", site + "/away": "security.allow_private_urls", site + "/loop": "redirects",
		site + "/endless": "32 MiB", site + "/none": "404", site + "/?k=%68ush": "secret", "file:///notes.txt": "not an http", "": "not an http",
	} {
		if _, err := client.Read(t.Context(), address); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gave %v, want %q", address, err, want)
		}
	}
}

func TestAPageThatScriptsBuild(t *testing.T) {
	private := privateServer(t)
	client, site := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/data" {
			_, _ = io.WriteString(w, "From the API")
			return
		}
		_, _ = io.WriteString(w, strings.ReplaceAll(`<!doctype html><style>.off { display: none }</style>
			<div id=app>Loading</div><p class=off>Unseen</p><div id=part>slotted</div><iframe src="$PRIVATE"></iframe><script>
			const outcome = (ask) => new Promise(ask).then(() => "reached", () => "refused");
			Promise.all([
				fetch("/data").then((r) => r.text()),
				outcome((ok, no) => fetch("$PRIVATE").then(ok, no)),
				outcome((onopen, onerror) => Object.assign(new WebSocket("$PRIVATE".replace("http", "ws")), { onopen, onerror })),
			]).then((all) => {
				document.title = "Built";
				app.innerHTML = "<h1>" + all.join(", ") + "</h1>";
				part.attachShadow({ mode: "open" }).innerHTML = "Shadow and <slot></slot>";
			});
			</script>`, "$PRIVATE", private))
	})
	want := Page{Title: "Built", Markdown: "# From the API, refused, refused\n\nShadow and slotted"}
	if page, err := client.Read(t.Context(), site); page != want || err != nil {
		t.Errorf("got %+v, %v", page, err)
	}
	client.Browser.Executable = "no-such-browser"
	if page, err := client.Read(t.Context(), site); !strings.Contains(page.Markdown, "Loading") || !strings.Contains(page.Note, "no-such-browser") {
		t.Errorf("without a browser: %+v, %v", page, err)
	}
}
