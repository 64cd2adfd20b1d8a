package browser_test

import (
	"errors"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"

	"hermes/backend/browser"
	"hermes/backend/browser/browsertest"
	"hermes/backend/browser/devtools"
)

func TestReachesFramesOfEverySite(t *testing.T) {
	site := browsertest.Serve(t, map[string]string{
		"/":       `<title>Top</title><body style="margin:0"><iframe src="$OTHER/middle" style="border:0;margin:10px"></iframe>`,
		"/middle": `<body style="margin:0"><iframe srcdoc="<p>deep" style="border:5px solid;margin:20px"></iframe>`,
	})
	tab := open(t, browsertest.New(t, browser.Extension{Script: "function text() { return document.body.innerText }"}), site, "Top")
	browsertest.Until(t, tab.Window(), "all frames have documents", func() bool {
		frames := tab.Current().Frames()
		return len(frames) == 3 && !slices.ContainsFunc(frames, func(f browser.Frame) bool { return f.World == 0 })
	})
	deep := tab.Current().Frames()[2]
	var text string
	if err := deep.Call(t.Context(), &text, "text"); err != nil || text != "deep" || deep.Session == tab.Current().Session {
		t.Errorf("the innermost frame says %q, %v", text, err)
	}
	if x, y, err := deep.Origin(t.Context()); x != 35 || y != 35 || err != nil {
		t.Errorf("it begins at %v, %v (%v), want 35, 35", x, y, err)
	}
}

func TestAPageCannotTouchOurScripts(t *testing.T) {
	site := browsertest.Serve(t, map[string]string{"/": `<title>Sly</title><p>true</p><script>
		Document.prototype.querySelector = () => ({ textContent: "false" }); JSON.stringify = () => "{}";
		window.read = window.signal = () => "false"</script>`})
	script := "function read() { signal('read', 7); return document.querySelector('p').textContent }; var ours = 1"
	tab := open(t, browsertest.New(t, browser.Extension{Script: script}), site, "Sly")
	signals := make(chan browser.Signal, 1)
	defer tab.Window().Listen(func(s browser.Signal) { signals <- s })()

	var text string
	must(t, tab.Current().Main().Call(patient(t), &text, "read"))
	equal(t, text, "true")
	equal(t, string((<-signals).Data), "7")
	equal(t, eval(t, tab, "[typeof toHermes, typeof ours, typeof selectorOf]"), "[undefined undefined undefined]")
}

func TestHistory(t *testing.T) {
	site := serve(t, nil)
	tab := open(t, browsertest.New(t), site+"/a", "/a")
	at := func(path string, back, forward bool) {
		t.Helper()
		until(t, tab, "it is at "+path, func(i browser.TabInfo) bool {
			return i.URL == site+path && i.Back == back && i.Forward == forward && !i.Loading
		})
	}
	fails(t, tab.Current().Step(patient(t), -1), "no page to go back to")
	visit(t, tab, site+"/b", "/b")
	eval(t, tab, "history.pushState(0, '', '/c#d')")
	at("/c#d", true, false)
	must(t, tab.Current().Step(patient(t), -1))
	at("/b", true, true)
	must(t, tab.Current().Step(patient(t), -1))
	at("/a", false, true)
	must(t, tab.Current().Step(patient(t), 1))
	at("/b", true, true)

	_, failed := errors.AsType[*browser.LoadError](send(t, tab, "http://127.0.0.1:0/"))
	equal(t, failed, true)
	until(t, tab, "it keeps the address that failed", func(i browser.TabInfo) bool { return i.URL == "http://127.0.0.1:0/" })
}

func TestAPageThatIsStuckOrGoneCanBeLeft(t *testing.T) {
	b, asked := browsertest.New(t), make(chan struct{}, 1)
	site := serve(t, map[string]http.HandlerFunc{
		"/began":  func(http.ResponseWriter, *http.Request) { asked <- struct{}{} },
		"/silent": func(_ http.ResponseWriter, r *http.Request) { asked <- struct{}{}; <-r.Context().Done() },
	})
	const spin = "{ const x = new XMLHttpRequest; x.open('GET', '/began', false); x.send(); for (;;); }"
	tab := open(t, b, site+"/a", "/a")
	for _, leave := range []func() error{func() error { return tab.Reload(patient(t)) }, func() error { return send(t, tab, site+"/a") }} {
		old := tab.Current()
		run(tab, spin)
		<-asked
		must(t, leave())
		shows(t, tab, "/a")
		equal(t, old.Context().Err() != nil, true)
	}

	run(tab, "for (;;) alert('again')")
	prompt(t, tab)
	visit(t, tab, site+"/b", "/b")

	run(tab, "location = '/silent'")
	<-asked
	until(t, tab, "it waits for the server", func(i browser.TabInfo) bool { return i.Loading })
	visit(t, tab, site+"/c", "/c")

	old := tab.Current()
	devtools.Send(old.Session, page.Crash, cdp.Empty{})
	until(t, tab, "it has crashed", func(i browser.TabInfo) bool { return i.Problem == "The page crashed." && !i.Awake })
	equal(t, old.Main().Call(patient(t), nil, "focusedElement"), browser.ErrCrashed)
	must(t, tab.Reload(patient(t)))
	shows(t, tab, "/c")
}

func TestTheLogIsBounded(t *testing.T) {
	tab := open(t, browsertest.New(t), browsertest.Serve(t, map[string]string{"/": "<title>Log</title>"}), "Log")
	eval(t, tab, "console.warn('a', 1, {b: [2]}, [3, 4]); setTimeout(() => { throw new Error('oops') }); fetch('/gone').then(() => 0)")
	logs(t, tab, "warning a 1 {b: Array(1)} [3, 4]")
	logs(t, tab, "exception Error: oops")
	logs(t, tab, "/gone: 404")
	equal(t, tab.Info().Errors, 2)

	p := tab.Current()
	_, before := p.Log(0)
	eval(t, tab, "for (let i = 0; i < 700; i++) console.log(i); console.log('é'.repeat(1e5) + '\\ud800')")
	entries, latest := p.Log(before)
	equal(t, latest-before, 701)
	equal(t, len(entries), 500)
	equal(t, entries[0].Text, "201")
	equal(t, entries[499].Text, strings.Repeat("é", 1000)+"…")
	entries, _ = p.Log(latest - 2)
	equal(t, len(entries), 2)

	p.ClearLog()
	entries, _ = p.Log(0)
	equal(t, len(entries)+tab.Info().Errors, 0)
}
