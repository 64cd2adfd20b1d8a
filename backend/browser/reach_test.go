package browser_test

import (
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"hermes/backend/browser"
	"hermes/backend/browser/browsertest"
)

// forbidden returns a port that the browser must keep from, and fails the test if a request reaches it.
func forbidden(t *testing.T, b *browser.Browser) (port, url string) {
	var reached sync.Map
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { reached.Store(r.Host+r.URL.Path, true) }))
	t.Cleanup(func() {
		server.Close()
		reached.Range(func(address, _ any) bool { t.Error("a page reached", address); return true })
	})
	number := server.Listener.Addr().(*net.TCPAddr).Port
	b.Forbid(number)
	return fmt.Sprint(number), server.URL
}

func TestPagesCannotReachAForbiddenPort(t *testing.T) {
	b := browsertest.New(t)
	port, url := forbidden(t, b)
	site := serve(t, map[string]http.HandlerFunc{
		"/redirect": func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, r.FormValue("to"), http.StatusFound) },
	})
	tab := open(t, b, site, "/")
	for _, host := range []string{"127.0.0.1", "LOCALHOST", "localhost.", "a.localhost", "127.1", "0x7f000001", "2130706433", "[::ffff:127.0.0.1]"} {
		to := host + ":" + port
		equal(t, eval(t, tab, strings.ReplaceAll(`Promise.all([
			fetch('http://$TO/fetch', {mode: 'no-cors'}),
			fetch('/redirect?to=http://$TO/redirected', {mode: 'no-cors'}),
			new Promise((onopen, onerror) => Object.assign(new WebSocket('ws://$TO/socket'), {onopen, onerror})),
			new Promise((onload, onerror) => Object.assign(new Image, {src: 'http://$TO/image', onload, onerror})),
			new Promise((_, onmessage) => new Worker(URL.createObjectURL(new Blob(["fetch('http://$TO/worker').catch(() => postMessage(0))"]))).onmessage = onmessage),
		].map(attempt => attempt.then(() => 1, () => 0)))`, "$TO", to)), "[0 0 0 0 0]")
		equal(t, send(t, tab, "http://"+to), browser.ErrOwnPort)
	}
	equal(t, send(t, tab, site+"/redirect?to="+url), browser.ErrOwnPort)
	equal(t, send(t, tab, site+"/redirect?to=http://１２７.0.0.1:"+port), browser.ErrOwnPort)
}

// The port is forbidden after the start, so that the browser's coarser guard does not hide a gap in ours.
func TestFirstRequestsAreGuarded(t *testing.T) {
	b := browsertest.New(t)
	tab := open(t, b, serve(t, nil), "/")
	_, url := forbidden(t, b)
	site := browsertest.Serve(t, map[string]string{
		"/":       `<title>Links</title><a href="` + url + `/popup">Go there</a><br><iframe src="$OTHER/framed"></iframe>`,
		"/framed": `<script>fetch("` + url + `/frame")</script>`,
	})
	w := tab.Window()
	for name, popUp := range waysToPopUp() {
		t.Run(name, func(t *testing.T) {
			visit(t, tab, site, "Links")
			logs(t, tab, "/frame: net::ERR_BLOCKED_BY_CLIENT")
			popUp(t, tab)
			browsertest.Until(t, w, "a second tab is active", func() bool { return w.Active() != tab })
			defer w.Active().Close()
			until(t, w.Active(), "it has failed", func(i browser.TabInfo) bool {
				return !i.Loading && strings.HasPrefix(w.Active().Current().Main().URL, url)
			})
		})
	}

	worker := serve(t, map[string]http.HandlerFunc{"/worker.js": func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/javascript")
		fmt.Fprintf(w, `const tried = fetch("%s/worker", {mode: "no-cors"}).catch(() => 0); tried.then(() => new BroadcastChannel("c").postMessage(0))`, url)
	}})
	visit(t, tab, worker, "/")
	for _, begin := range []string{"new Worker", "navigator.serviceWorker.register"} {
		eval(t, tab, "new Promise(done => { new BroadcastChannel('c').onmessage = () => done(); window.kept = "+begin+"('/worker.js') })")
	}
}
