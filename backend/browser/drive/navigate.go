package drive

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"hermes/backend/browser"
)

// Navigate sends the active tab to an address, and describes the page.
func (p Pilot) Navigate(ctx context.Context, to browser.Address) (*Report, error) {
	return p.drive(ctx, func(ctx context.Context, r *run) error {
		if !to.Kind().InBrowser() {
			return fmt.Errorf("%s is not a web page or a PDF; read it as a file", to)
		}
		if err := r.visit(ctx, r.Window.Active(), to); err != nil {
			return err
		}
		if r.book != nil { // also where only the fragment differs
			r.book.inventoried = false
		}
		return r.conclude(ctx)
	})
}

// Show puts an address in front of the user: in the tab that has it or its site, and otherwise in a new one.
// Its report has what went wrong on the page, and nothing of its content.
func (p Pilot) Show(ctx context.Context, to browser.Address, label string) (*Report, error) {
	return p.drive(ctx, func(ctx context.Context, r *run) error {
		tab, active := TabWith(r.Window, to), r.Window.Active()
		if tab != nil && tab != active { // it is wanted as it was left
			tab.Select()
			if err := r.enter(ctx); err != nil && !errors.Is(err, browser.ErrNotAPage) {
				return err
			}
		} else {
			if tab == nil && active != nil && (active.Info().URL == "" || to.Path == "" && origin(active.Info().URL) == origin(to.URL)) {
				tab = active
			}
			if err := r.visit(ctx, tab, to); err != nil {
				return err
			}
		}
		if tab := r.Window.Active(); tab != nil && label != "" {
			tab.SetLabel(label)
		}
		if r.page != nil {
			if err := r.settle(ctx); err != nil {
				return err
			}
		}
		r.reportEvents()
		return nil
	})
}

// TabWith returns the tab that shows an address, or nil.
func TabWith(w *browser.Window, a browser.Address) *browser.Tab {
	for _, tab := range slices.Backward(w.Tabs()) {
		if strings.TrimSuffix(tab.Info().URL, "/") == strings.TrimSuffix(a.String(), "/") {
			return tab
		}
	}
	return nil
}

func origin(url string) string {
	parts := strings.SplitN(url, "/", 4)
	return strings.Join(parts[:min(3, len(parts))], "/")
}

// visit sends a tab, or without one a new tab, to an address.
func (r *run) visit(ctx context.Context, tab *browser.Tab, to browser.Address) (err error) {
	fresh := tab == nil
	if fresh {
		if tab, err = r.Window.NewTab(); err != nil {
			return err
		}
	}
	began := time.Now()
	err = tab.Go(ctx, to)
	page := tab.Current()
	if page == nil && err != nil && fresh {
		tab.Close()
	}
	if page != nil {
		r.use(page)
		r.watch.began, r.watch.loading = began, false
		clear(r.watch.habitual)
	}
	if isPrompt(err) {
		return nil
	}
	return err
}

// Step goes back (-1) or forward (1). Going back from the first page of a pop-up closes that.
func (p Pilot) Step(ctx context.Context, by int) (*Report, error) {
	return p.inspect(ctx, func(ctx context.Context, r *run) error {
		tab := r.page.Tab()
		if by < 0 && tab.IsPopup() && !tab.Info().Back {
			r.did("went back")
			tab.Close()
			return r.conclude(ctx)
		}
		if r.book != nil { // a step within one document is told as a change to it
			r.before = r.book.told
			r.page.Main().Send("beginWatch")
		}
		if err := r.page.Step(ctx, by); err != nil {
			return err
		}
		r.did("went %s", map[bool]string{true: "back", false: "forward"}[by < 0])
		r.watch.leaving = true
		return r.conclude(ctx)
	})
}

// Reload loads the page anew, which also ends one that is hung or has crashed.
func (p Pilot) Reload(ctx context.Context) (*Report, error) {
	return p.drive(ctx, func(ctx context.Context, r *run) error {
		tab := r.Window.Active()
		if tab == nil {
			return ErrNoPage
		}
		if page := tab.Current(); page != nil {
			r.use(page)
		}
		if err := tab.Reload(ctx); err != nil && !isPrompt(err) {
			return err
		}
		r.did("reloaded")
		switch page := tab.Current(); page {
		case nil:
			r.page = nil
			r.reportEvents()
			return nil
		case r.page:
			r.watch.leaving = true
		default:
			r.use(page)
			r.watch.loading = false
		}
		return r.conclude(ctx)
	})
}

// Wait returns once the page shows a text or, given none, once its text differs from the last report.
func (p Pilot) Wait(ctx context.Context, text string) (*Report, error) {
	return p.inspect(ctx, func(ctx context.Context, r *run) error {
		limit := p.Timeout - 2*p.patience()
		for began := time.Now(); ; {
			now, err := r.look(ctx, false)
			switch {
			case isPrompt(err):
				return r.conclude(ctx)
			case errors.Is(err, errStalled) && time.Since(began) < limit:
				continue
			case err != nil:
				return err
			}
			r.before = r.book.told
			changed := r.before == nil || len(texts(minus(now.lines, r.before.lines), nil))+len(texts(minus(r.before.lines, now.lines), nil)) > 0
			if text == "" && changed || text != "" && r.has(text, now.text()) {
				return r.conclude(ctx)
			}
			if time.Since(began) > limit {
				return fmt.Errorf("the page did not show %s within %v", map[bool]string{true: "anything new", false: quote(text)}[text == ""], limit)
			}
			if err := r.call(ctx, r.page.Main(), nil, "nextChange"); err != nil && !isPrompt(err) && !errors.Is(err, browser.ErrNoDocument) && !errors.Is(err, errStalled) {
				return err
			}
		}
	})
}

// Addresses returns that of each tab.
func (p Pilot) Addresses() (addresses []string) {
	for _, tab := range p.Window.Tabs() {
		addresses = append(addresses, p.Driver.passwordsOf(p.Window).mask(tab.Info().URL))
	}
	return addresses
}
