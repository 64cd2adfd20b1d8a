package browser

import (
	"context"
	"errors"
	"fmt"
	"time"

	protocol "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/inspector"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"

	"hermes/backend/browser/devtools"
)

const blank = "about:blank"

// ErrCrashed ends the calls to a page whose process died.
var ErrCrashed = errors.New("the page crashed")

// Page is a tab's life in one browser process.
type Page struct {
	// Session takes input, and commands for the page as a whole.
	Session *devtools.Session

	tab       *Tab
	process   *process
	id        target.ID
	sessionID target.SessionID
	life      context.Context
	end       context.CancelCauseFunc

	frames        []*Frame
	loading       bool
	back, forward bool
	// historyReads counts the changes that back and forward do not reflect yet.
	historyReads int
	askedForTab  time.Time
	log          log
	requests     map[network.RequestID]Request
	prompts      []*prompt
	// free ends when a prompt stops the page, and is then replaced.
	free  context.Context
	block context.CancelCauseFunc

	// home is the browser's own window for the page, or 0 until that is known.
	home     protocol.WindowID
	shown    bool
	shownAt  time.Time
	viewport Viewport
}

// adopt gives the tab a page that has not run any script yet. The caller has the lock.
func (t *Tab) adopt(process *process, id target.ID, sessionID target.SessionID, s *devtools.Session) *Page {
	p := &Page{Session: s, tab: t, process: process, id: id, sessionID: sessionID, requests: map[network.RequestID]Request{}}
	p.life, p.end = context.WithCancelCause(context.Background())
	p.unblock()
	p.frames = []*Frame{{ID: cdp.FrameID(id), Page: p, Session: s}}
	t.page, t.problem = p, ""

	handle(p, s, inspector.TargetCrashed, func(inspector.EventTargetCrashed) {
		p.end(ErrCrashed)
		p.drop("The page crashed.")
	})
	p.followLoading()
	p.followDialogs()
	if process.headless {
		p.resize(t.window.viewport)
		go p.findHome()
	}
	p.attach(s)
	t.window.arrange()
	return p
}

// handle runs an event's handler under the lock while the page lives, and reports a change.
func handle[E any](p *Page, s *devtools.Session, event cdp.Event[E], handler func(E)) {
	devtools.On(s, event, func(e E) {
		defer p.lock()()
		if p.tab.page == p {
			handler(e)
			p.tab.window.changed()
		}
	})
}

func (p *Page) lock() (unlock func()) { return p.tab.window.lock() }

// attach sets up the page's own session, or that of a frame in another process, and lets it run.
func (p *Page) attach(s *devtools.Session) {
	p.followFrames(s)
	p.followLog(s)
	p.followLinks(s)
	p.followChoosers(s)
	p.guard(s)
	if p.process.headless {
		devtools.Send(s, emulation.SetUserAgentOverride, emulation.SetUserAgentOverrideParams{UserAgent: p.process.userAgent})
	}
	for i, extension := range p.tab.window.browser.options.Extensions {
		inject(s, fmt.Sprint("extension", i), extension.Script)
		if extension.Attach != nil {
			extension.Attach(p, s)
		}
	}
	devtools.Send(s, runtime.RunIfWaitingForDebugger, cdp.Empty{})
}

// drop closes the page and leaves its tab asleep. The caller has the lock.
func (p *Page) drop(problem string) {
	if p.tab.page != p {
		return
	}
	p.end(devtools.ErrClosed)
	p.tab.page, p.tab.problem = nil, problem
	devtools.Send(p.process.Root, target.CloseTarget, target.CloseTargetParams{TargetID: p.id})
	p.tab.window.arrange()
}

// Tab returns the page's tab.
func (p *Page) Tab() *Tab { return p.tab }

// Context ends with the page.
func (p *Page) Context() context.Context { return p.life }

// Bound returns a context that also ends if the page goes or a prompt stops it,
// with a *PromptError as the cause. Calls to the page would hang without it.
func (p *Page) Bound(ctx context.Context) (context.Context, context.CancelFunc) {
	unlock := p.lock()
	free := p.free
	unlock()
	ctx, cancel := context.WithCancelCause(ctx)
	if free.Err() != nil {
		cancel(context.Cause(free))
	}
	stop := context.AfterFunc(free, func() { cancel(context.Cause(free)) })
	return ctx, func() { stop(); cancel(nil) }
}

// Stuck reports whether the page's script keeps it from answering for so long.
func (p *Page) Stuck(ctx context.Context, patience time.Duration) bool {
	silent := errors.New("no answer")
	ctx, cancel := context.WithTimeoutCause(ctx, patience, silent)
	defer cancel()
	ctx, cancel = p.Bound(ctx)
	defer cancel()
	return errors.Is(devtools.Do(ctx, p.Session, runtime.Evaluate, runtime.EvaluateParams{Expression: "0"}), silent)
}

func (p *Page) navigate(ctx context.Context, url string) error {
	ctx, cancel := p.Bound(ctx)
	defer cancel()
	result, err := devtools.Call(ctx, p.Session, page.Navigate, page.NavigateParams{URL: url})
	if err != nil || result.ErrorText == "" || result.IsDownload {
		return err
	}
	defer p.lock()()
	if refusal := p.log.refusal; result.ErrorText == "net::ERR_BLOCKED_BY_CLIENT" && refusal != nil {
		return refusal
	}
	return &LoadError{result.ErrorText}
}

// LoadError says that an address could not be loaded. The tab shows the browser's page about that.
type LoadError struct {
	// Code is the browser's, such as net::ERR_CONNECTION_REFUSED.
	Code string
}

func (e *LoadError) Error() string { return "the page did not load: " + e.Code }

// Step goes back (-1) or forward (1) in the page's history. It does not wait for the load.
func (p *Page) Step(ctx context.Context, by int) error {
	history, err := devtools.Call(ctx, p.Session, page.GetNavigationHistory, cdp.Empty{})
	if err != nil {
		return err
	}
	entry := historyEntry(history, by)
	if entry == nil {
		return fmt.Errorf("there is no page to go %s to", map[bool]string{true: "back", false: "forward"}[by < 0])
	}
	p.dismissPrompts()
	return devtools.Do(ctx, p.Session, page.NavigateToHistoryEntry, page.NavigateToHistoryEntryParams{EntryID: entry.ID})
}

// historyEntry leaves out the blank page with which every tab begins.
func historyEntry(h page.GetNavigationHistoryResult, by int) *page.NavigationEntry {
	i := int(h.CurrentIndex) + by
	if i < 0 || i >= len(h.Entries) || i == 0 && h.Entries[0].URL == blank {
		return nil
	}
	return h.Entries[i]
}

func (p *Page) followLoading() {
	setLoading := func(frame cdp.FrameID, loading bool) {
		if frame == p.frames[0].ID {
			p.loading = loading
			p.refreshHistory()
		}
	}
	handle(p, p.Session, page.FrameStartedLoading, func(e page.EventFrameStartedLoading) { setLoading(e.FrameID, true) })
	handle(p, p.Session, page.FrameStoppedLoading, func(e page.EventFrameStoppedLoading) { setLoading(e.FrameID, false) })
}

// arrived records the main frame's address. The caller has the lock.
func (p *Page) arrived(url string) {
	p.tab.address = p.tab.window.browser.addressOf(url)
	p.refreshHistory()
}

// refreshHistory keeps one reader at work, so that an older answer never replaces a newer one.
func (p *Page) refreshHistory() {
	if p.historyReads++; p.historyReads > 1 {
		return
	}
	go func() {
		for due := 1; due > 0; {
			history, err := devtools.Call(p.life, p.Session, page.GetNavigationHistory, cdp.Empty{})
			unlock := p.lock()
			if err == nil {
				p.back, p.forward = historyEntry(history, -1) != nil, historyEntry(history, 1) != nil
				p.tab.window.changed()
			}
			p.historyReads -= due
			due = p.historyReads
			unlock()
		}
	}()
}
