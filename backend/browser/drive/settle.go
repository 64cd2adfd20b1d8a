package drive

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"hermes/backend/browser"
	"hermes/backend/browser/devtools"
)

const (
	// A page that shows no reaction is watched this long, for one that comes by a way we cannot see, such as a worker.
	graceForNothing = 300 * time.Millisecond
	maxGlimpses     = 8
)

// activity is the answer of pulse in activity.js.
type activity struct{ Busy, Fresh, Changed, Scrolled, Later bool }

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
		wasBusy := r.browserIsBusy(since)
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
		busy := now.Busy || wasBusy || r.browserIsBusy(since)
		r.watch.stirred, r.watch.later = r.watch.stirred || busy || now.Fresh || now.Changed, now.Later
		r.watch.changed, r.watch.scrolled = now.Changed, now.Scrolled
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
		return fmt.Errorf("%w; reload to go on", context.Cause(r.page.Context()))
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
func (r *run) browserIsBusy(since time.Time) bool {
	w, main := &r.watch, r.page.Main()
	downloads := r.newDownloads()
	if main.Document != w.document {
		w.loading = false
		clear(w.habitual)
	}
	w.leaving = w.leaving && main.Document == w.document && main.URL == w.url && len(downloads) == 0
	_, requesting := w.open(r.page)
	requesting = requesting || w.asked.Load() && time.Since(since) < graceForBody
	return requesting || w.leaving || r.Window.Active() != r.page.Tab() || !w.loading && r.page.Tab().Info().Loading ||
		slices.ContainsFunc(downloads, func(d browser.Download) bool { return d.State == "inProgress" })
}

// pulse watches the page for one frame.
func (r *run) pulse(ctx context.Context) (all activity, err error) {
	for _, f := range r.watchedFrames() {
		var a activity
		switch err := r.call(ctx, f, &a, "pulse", f.Parent == ""); {
		case err == nil:
			all = activity{all.Busy || a.Busy, all.Fresh || a.Fresh, all.Changed || a.Changed, all.Scrolled || a.Scrolled, all.Later || a.Later}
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
