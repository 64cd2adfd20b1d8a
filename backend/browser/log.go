package browser

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/chromedp/cdproto/cdp"
	protocol "github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"

	"hermes/backend/browser/devtools"
)

const (
	maxEntries   = 500
	maxEntryText = 2000
)

// Entry is a line of a page's console.
type Entry struct {
	// Seq rises by one with each entry of a page.
	Seq int `json:"seq"`
	// Kind is "exception" for an uncaught one, "request" for one that failed,
	// and otherwise the console's level: error, warning, log, info or debug.
	Kind string `json:"kind"`
	Text string `json:"text"`
}

// IsError reports whether the entry tells of something that went wrong.
func (e Entry) IsError() bool {
	return e.Kind == "error" || e.Kind == "exception" || e.Kind == "request"
}

type log struct {
	entries []Entry
	seq     int
	// errors counts those since the document began.
	errors int
	// refusal is why the guard last refused a document.
	refusal error
}

func (l *log) add(kind, text string) {
	l.seq++
	e := Entry{l.seq, kind, clip(text)}
	if l.entries = append(l.entries[max(0, len(l.entries)-maxEntries+1):], e); e.IsError() {
		l.errors++
	}
}

// clip bounds a text that a page made.
func clip(text string) string {
	if len(text) > maxEntryText {
		return strings.ToValidUTF8(text[:maxEntryText], "") + "…"
	}
	return text
}

// Log returns the kept entries that follow the one numbered after, and the number of the latest.
func (p *Page) Log(after int) (entries []Entry, latest int) {
	defer p.lock()()
	all := p.log.entries
	return slices.Clone(all[min(len(all), max(0, len(all)-(p.log.seq-after))):]), p.log.seq
}

// ClearLog forgets every entry.
func (p *Page) ClearLog() {
	defer p.lock()()
	p.log.entries, p.log.errors = nil, 0
	p.tab.window.changed()
}

// Request is a request that has not ended.
type Request struct {
	Method, URL string
	Type        network.ResourceType
	Started     time.Time
	// Answered is set once the response's head has come.
	Answered bool
	Frame    cdp.FrameID

	loader cdp.LoaderID
}

// Requests returns the requests that have not ended.
func (p *Page) Requests() []Request {
	defer p.lock()()
	return slices.Collect(maps.Values(p.requests))
}

// forgetRequests drops those of the document that a frame has left, whose end is not always reported.
func (p *Page) forgetRequests(to *cdp.Frame) {
	for id, r := range p.requests {
		if (to.ParentID == "" || r.Frame == to.ID) && r.loader != to.LoaderID {
			p.abandon(id)
		}
	}
}

// abandon forgets a request that got no answer, and withdraws any sign-in that it waited for.
func (p *Page) abandon(id network.RequestID) {
	if r, ok := p.requests[id]; ok {
		delete(p.requests, id)
		p.clearPrompts(func(q *prompt) bool { return q.Kind == SignIn && q.url == r.URL })
	}
}

func (p *Page) followLog(s *devtools.Session) {
	handle(p, s, runtime.ConsoleAPICalled, func(e runtime.EventConsoleAPICalled) {
		kind := map[runtime.ConsoleAPICalledType]string{"error": "error", "assert": "error", "warning": "warning", "info": "info", "debug": "debug"}[e.Type]
		words := make([]string, len(e.Args))
		for i, arg := range e.Args {
			words[i] = Describe(arg)
		}
		p.log.add(cmp.Or(kind, "log"), strings.Join(words, " "))
	})
	handle(p, s, runtime.ExceptionThrown, func(e runtime.EventExceptionThrown) {
		ours := func(f *Frame) bool {
			return f.Session == s && f.World != 0 && f.World == e.ExceptionDetails.ExecutionContextID
		}
		if !slices.ContainsFunc(p.frames, ours) {
			p.log.add("exception", Thrown(e.ExceptionDetails))
		}
	})
	handle(p, s, protocol.EntryAdded, func(e protocol.EventEntryAdded) {
		if e.Entry.Level == "error" && e.Entry.NetworkRequestID == "" { // failed requests are logged below
			p.log.add("error", e.Entry.Text)
		}
	})

	handle(p, s, network.RequestWillBeSent, func(e network.EventRequestWillBeSent) {
		if strings.HasPrefix(e.Request.URL, "http") {
			p.requests[e.RequestID] = Request{Method: e.Request.Method, URL: e.Request.URL, Type: e.Type, Started: time.Now(), Frame: e.FrameID, loader: e.LoaderID}
		}
	})
	handle(p, s, network.ResponseReceived, func(e network.EventResponseReceived) {
		if r, ok := p.requests[e.RequestID]; ok {
			if e.Response.Status >= 400 {
				p.logFailure(r, fmt.Sprint(e.Response.Status))
			}
			r.Answered = true
			p.requests[e.RequestID] = r
		}
	})
	handle(p, s, network.LoadingFailed, func(e network.EventLoadingFailed) {
		if r, ok := p.requests[e.RequestID]; ok && !e.Canceled {
			p.logFailure(r, cmp.Or(e.ErrorText, string(e.BlockedReason)))
		}
		p.abandon(e.RequestID)
	})
	handle(p, s, network.LoadingFinished, func(e network.EventLoadingFinished) { delete(p.requests, e.RequestID) })
	devtools.Send(s, protocol.Enable, cdp.Empty{})
	// Nothing reads bodies, so the browser need not keep them.
	devtools.Send(s, network.Enable, network.EnableParams{MaxTotalBufferSize: new(int64(0)), MaxPostDataSize: new(int64(1))})
}

func (p *Page) logFailure(r Request, outcome string) {
	if !strings.HasSuffix(r.URL, "/favicon.ico") { // the browser's own idea
		p.log.add("request", fmt.Sprintf("%s %s: %s", r.Method, p.tab.window.browser.addressOf(r.URL), outcome))
	}
}

// Describe gives a page's value as a console would.
func Describe(o *runtime.RemoteObject) string {
	var text string
	switch {
	case o.Type == "string" && json.Unmarshal(o.Value, &text) == nil:
		return text
	case o.Preview == nil || o.Subtype != "" && o.Subtype != "array":
		return cmp.Or(string(o.Value), o.Description, string(o.Type))
	}
	var parts []string
	for _, property := range o.Preview.Properties {
		if o.Subtype == "array" {
			parts = append(parts, property.Value)
		} else {
			parts = append(parts, property.Name+": "+property.Value)
		}
	}
	if o.Preview.Overflow {
		parts = append(parts, "…")
	}
	if o.Subtype == "array" {
		return "[" + strings.Join(parts, ", ") + "]"
	}
	return "{" + strings.Join(parts, ", ") + "}"
}

// Thrown describes an exception, with its stack if it has one.
func Thrown(e *runtime.ExceptionDetails) string {
	if e.Exception == nil {
		return e.Text
	}
	return Describe(e.Exception)
}
