package drive

import (
	"context"
	"errors"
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
	// A page that shows no reaction is watched this long, for one that comes by a way we cannot see, such as a socket.
	graceForNothing = 300 * time.Millisecond
	// A response is read for this long before it is taken for a stream.
	graceForBody = 1500 * time.Millisecond
	// Asking for the same address more often than this is polling.
	maxRounds   = 2
	maxGlimpses = 8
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
	// popup is set when the page asks for a new window with an address.
	popup    *atomic.Bool
	unlisten func()
	// habitual are the kinds of request that were already open.
	habitual map[string]bool
	// rounds has, for each kind of request, when each round of them began.
	rounds map[string][]time.Time
	// answered has, by the time at which a request started, when it was first seen to have an answer.
	answered map[time.Time]time.Time
	// stirred says that the page has done anything at all.
	stirred bool
	// later says that the action set a timer that is too far off to wait for.
	later bool
}

func (w *watch) start(p *browser.Page) {
	w.stop()
	main, popup := p.Main(), &atomic.Bool{}
	*w = watch{
		began: time.Now(), document: main.Document, url: main.URL, loading: p.Tab().Info().Loading, popup: popup,
		old: map[string]bool{}, habitual: map[string]bool{}, rounds: map[string][]time.Time{}, answered: map[time.Time]time.Time{},
	}
	for _, f := range p.Frames() {
		w.old[f.Document] = true
	}
	for _, request := range p.Requests() {
		w.habitual[kindOf(request)] = true
	}
	w.unlisten = devtools.On(p.Session, page.WindowOpen, func(e page.EventWindowOpen) { popup.Store(strings.HasPrefix(e.URL, "http")) })
}

func (w *watch) stop() {
	if w.unlisten != nil {
		w.unlisten()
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

// awaitsDocument reports whether a page is waiting for a server to send its next document.
func awaitsDocument(p *browser.Page) bool {
	return p.Tab().Info().Loading && slices.ContainsFunc(p.Requests(), func(r browser.Request) bool {
		return r.Type == network.ResourceTypeDocument && !r.Answered
	})
}

// activity is the answer of pulse in activity.js.
type activity struct{ Busy, Fresh, Changed, Later bool }

// settle returns when the page has finished reacting, is stopped by a dialog, or has had long enough.
// It follows the action into a new tab.
func (r *run) settle(ctx context.Context) error {
	since, document, unseen := time.Now(), r.watch.document, false
	for {
		changed := r.Window.Changed()
		if err := r.followTab(ctx); err != nil || r.page == nil {
			return err
		}
		if r.answerByPolicy(); r.blocked() {
			return nil
		}
		wasBusy := r.browserIsBusy()
		now, err := r.pulse(ctx)
		if err != nil {
			if err = r.recover(ctx, err, changed); err != nil {
				return err
			}
			continue
		}
		if main := r.page.Main(); main.Document != document {
			since, document = time.Now(), main.Document
		}
		busy := now.Busy || wasBusy || r.browserIsBusy()
		r.watch.stirred, r.watch.later = r.watch.stirred || busy || now.Fresh || now.Changed, now.Later
		switch waited := time.Since(since); {
		case !busy && (waited > graceForNothing || !r.mayYetReact()):
			return nil
		case waited > r.patience():
			r.noteUnfinished()
			return nil
		}
		// A message may come and go while something else is waited for.
		if unseen && !now.Fresh && busy && r.before != nil && document == r.before.document && len(r.glimpses) < maxGlimpses {
			if v, err := r.look(ctx, false); err == nil {
				r.glimpses = append(r.glimpses, v)
			}
		}
		unseen = now.Fresh
	}
}

// mayYetReact reports whether there has been input to which the page has shown no reaction at all.
func (r *run) mayYetReact() bool {
	return r.report.expectsEffect && !r.watch.stirred && r.page.Main().URL == r.watch.url && len(r.page.Tab().Info().Prompts) == 0
}

// recover waits out an error that only says that the page is between two states, and returns any other.
func (r *run) recover(ctx context.Context, err error, changed <-chan struct{}) error {
	switch {
	case isPrompt(err):
		return nil
	case errors.Is(err, browser.ErrNoDocument), errors.Is(err, devtools.ErrClosed):
		return await(ctx, changed, 100*time.Millisecond)
	}
	return err
}

// followTab moves on to the active tab, if the page has opened one or closed its own.
func (r *run) followTab(ctx context.Context) error {
	tab := r.Window.Active()
	if tab == r.page.Tab() && tab.Current() == r.page {
		return nil
	}
	if tab == r.page.Tab() {
		return errors.Join(context.Cause(r.page.Context()), errors.New("reload to go on"))
	}
	popup := r.watch.popup.Load()
	r.reportLog()
	if r.page = nil; tab == nil {
		return nil
	}
	page, err := tab.Page(ctx)
	if errors.Is(err, browser.ErrNotAPage) {
		return nil
	} else if err != nil {
		return err
	}
	if r.use(page); r.book != nil { // a tab that is returned to is compared with how it was left
		r.before = r.book.told
	}
	r.watch.loading, r.watch.stirred = false, true
	r.watch.leaving = popup && !strings.HasPrefix(r.watch.url, "http")
	clear(r.watch.habitual)
	return nil
}

// browserIsBusy reports whether the action has started something that the browser has not finished.
func (r *run) browserIsBusy() bool {
	w, main := &r.watch, r.page.Main()
	downloads := r.newDownloads()
	if main.Document != w.document {
		w.loading = false
		clear(w.habitual)
	}
	w.leaving = w.leaving && main.Document == w.document && main.URL == w.url && len(downloads) == 0
	_, requesting := w.open(r.page)
	return requesting || w.leaving || r.Window.Active() != r.page.Tab() || !w.loading && r.page.Tab().Info().Loading ||
		slices.ContainsFunc(downloads, func(d browser.Download) bool { return d.State == "inProgress" })
}

// pulse watches the page for one frame.
func (r *run) pulse(ctx context.Context) (all activity, err error) {
	for _, f := range r.watchedFrames() {
		var a activity
		switch err := r.call(ctx, f, &a, "pulse", f.Parent == ""); {
		case err == nil:
			all = activity{all.Busy || a.Busy, all.Fresh || a.Fresh, all.Changed || a.Changed, all.Later || a.Later}
		case f.Parent == "":
			return all, err
		case errors.Is(err, errSilent):
			r.book.silent[f.Document] = true
		}
	}
	return all, nil
}

// watchedFrames are the main frame, and the others unless they are known to be hidden or hung.
func (r *run) watchedFrames() []browser.Frame {
	if r.book == nil {
		r.book = newBook("", r.passwords.mask)
	}
	return slices.DeleteFunc(r.page.Frames(), func(f browser.Frame) bool {
		return f.Parent != "" && (r.book.silent[f.Document] || !r.book.seen[f.Document] && r.watch.old[f.Document])
	})
}

// endWatch lets the scripts take what happens next for the page's own habits.
func (r *run) endWatch() {
	r.watch.stop()
	if r.page == nil || r.blocked() { // what follows a dialog's answer is still the action's doing
		return
	}
	for _, f := range r.watchedFrames() {
		f.Send("endWatch")
	}
}

func (r *run) noteUnfinished() {
	switch requests, _ := r.watch.open(r.page); {
	case len(requests) > 0: // reportEvents lists them
	case r.page.Tab().Info().Loading:
		r.note("The page is still loading.")
	default:
		r.note("The page was still changing after %v.", r.patience().Round(time.Second))
	}
}
