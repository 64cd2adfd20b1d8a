package drive

import (
	"slices"
	"strings"
	"sync/atomic"
	"time"
	"unicode"

	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"

	"hermes/backend/browser"
	"hermes/backend/browser/devtools"
)

const (
	// A response is read for this long before it is taken for a stream, and a socket has as long to answer.
	graceForBody = 1500 * time.Millisecond
	// Asking for the same address more often than this is polling.
	maxRounds = 2
)

// watch is what the browser tells of a page from the start of an action. The page's own account is in activity.js.
type watch struct {
	began time.Time
	// document and url are those at the start.
	document, url string
	// old are the documents of all its frames then.
	old map[string]bool
	// loading says that the page had not finished loading then, so the action is not the cause of that.
	loading bool
	// leaving says that the page is known to be on its way to another address.
	leaving bool
	// popup is set when the page asks for a new window with an address, and
	// asked while its last message on a WebSocket has had none in return.
	popup, asked *atomic.Bool
	unlisten     []func()
	// habitual are the kinds of request that were already open.
	habitual map[string]bool
	// rounds has, for each kind of request, when each round of them began.
	rounds map[string][]time.Time
	// answered has, by the time at which a request started, when it was first seen to have an answer.
	answered map[time.Time]time.Time
	// stirred says that the page has done anything at all.
	stirred bool
	// changed and scrolled say that it has changed its document, and scrolled some part of it.
	changed, scrolled bool
	// later says that the action set a timer that is too far off to wait for.
	later bool
}

func (w *watch) start(p *browser.Page) {
	w.stop()
	main, popup, asked := p.Main(), &atomic.Bool{}, &atomic.Bool{}
	*w = watch{
		began: time.Now(), document: main.Document, url: main.URL, loading: p.Tab().Info().Loading, popup: popup, asked: asked,
		old: map[string]bool{}, habitual: map[string]bool{}, rounds: map[string][]time.Time{}, answered: map[time.Time]time.Time{},
	}
	for _, f := range p.Frames() {
		w.old[f.Document] = true
	}
	for _, request := range p.Requests() {
		w.habitual[kindOf(request)] = true
	}
	w.unlisten = []func(){
		devtools.On(p.Session, page.WindowOpen, func(e page.EventWindowOpen) { popup.Store(strings.HasPrefix(e.URL, "http")) }),
		devtools.On(p.Session, network.WebSocketFrameSent, func(network.EventWebSocketFrameSent) { asked.Store(true) }),
		devtools.On(p.Session, network.WebSocketFrameReceived, func(network.EventWebSocketFrameReceived) { asked.Store(false) }),
	}
}

func (w *watch) stop() {
	for _, unlisten := range w.unlisten {
		unlisten()
	}
}

// kindOf is the same for the requests of one poll, which differ by a counter or the time.
func kindOf(r browser.Request) string {
	path, query, _ := strings.Cut(r.URL, "?")
	return r.Method + " " + path + "?" + strings.Join(strings.FieldsFunc(query, unicode.IsDigit), "")
}

var awaitedTypes = []network.ResourceType{
	network.ResourceTypeDocument, network.ResourceTypeFetch, network.ResourceTypeXHR, network.ResourceTypeScript, network.ResourceTypeStylesheet,
}

// open returns the requests that the action may have caused and that have not ended, and whether to wait for any.
func (w *watch) open(p *browser.Page) (requests []browser.Request, wait bool) {
	all := p.Requests()
	slices.SortFunc(all, func(a, b browser.Request) int { return a.Started.Compare(b.Started) })
	for _, r := range all {
		if r.Started.Before(w.began) || w.habitual[kindOf(r)] || !slices.Contains(awaitedTypes, r.Type) || w.round(r) >= maxRounds {
			continue
		}
		if r.Answered && w.answered[r.Started].IsZero() {
			w.answered[r.Started] = time.Now()
		}
		requests, wait = append(requests, r), wait || !r.Answered || time.Since(w.answered[r.Started]) < graceForBody
	}
	return requests, wait
}

// round counts the times that a request's kind was asked for before it. Requests that start together are one round.
func (w *watch) round(r browser.Request) int {
	const together = 100 * time.Millisecond
	rounds := w.rounds[kindOf(r)]
	if i := slices.IndexFunc(rounds, func(began time.Time) bool { return r.Started.Sub(began) < together }); i >= 0 {
		return i
	}
	w.rounds[kindOf(r)] = append(rounds, r.Started)
	return len(rounds)
}

// awaitedDocument returns the request for a frame's next document, if the server has yet to answer it.
func awaitedDocument(f browser.Frame) (browser.Request, bool) {
	for _, r := range f.Page.Requests() {
		if r.Frame == f.ID && r.Type == network.ResourceTypeDocument && !r.Answered {
			return r, true
		}
	}
	return browser.Request{}, false
}
