package drive

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/chromedp/cdproto/cdp"

	"hermes/backend/browser"
	"hermes/backend/browser/devtools"
)

var (
	// ErrNoPage is the result of acting in a window that has no tab.
	ErrNoPage = errors.New("no page is open")
	// ErrHung says that the page's own script does not let it answer.
	ErrHung = errors.New("the page is not responding, as its script keeps running; reload it or open another")

	errStalled = errors.New("the page cannot be used until the server answers")
	errSilent  = errors.New("a frame is not responding")
)

// run is one action in progress.
type run struct {
	Pilot
	*memory
	page *browser.Page
	// start is the window as the action found it.
	start browser.State
	// before is the page just ahead of the action. It is nil if that was another document, or could not be seen.
	before *view
	// glimpses are the views taken while the page settled.
	glimpses []*view
	// followsFocus makes the report say where the focus has gone.
	followsFocus bool
	// terse keeps the report from listing the elements of a page that has not been left.
	terse bool
	// complete says that all of the action's input has been given.
	complete bool
	// verify, if set, checks the action against the settled page.
	verify func() error
	watch  watch
	report Report
}

// drive gives work the window, within the time limit, and keeps passwords out of its error.
func (p Pilot) drive(ctx context.Context, work func(context.Context, *run) error) (*Report, error) {
	r := &run{Pilot: p, memory: &memory{passwords: p.Driver.passwordsOf(p.Window)}}
	waiting := func() {
		if p.Waiting != nil {
			p.Waiting()
		}
	}
	err := p.Window.Drive(ctx, waiting, func(ctx context.Context) error {
		ctx, cancel := context.WithTimeoutCause(ctx, p.Timeout, fmt.Errorf("the page did not finish within %v (browser.command_timeout)", p.Timeout))
		defer cancel()
		defer r.endWatch()
		r.start = p.Window.State()
		return work(ctx, r)
	})
	if errors.Is(err, errStalled) && r.complete && r.report.Acted != "" { // the action did its part
		r.reportEvents()
		r.note("For now %s.", r.short(err.Error(), 400))
		err = nil
	}
	if err != nil && r.report.Acted != "" {
		err = fmt.Errorf("%s, and then: %w", r.report.Acted, err)
	}
	if err != nil {
		err = maskedError{err, r.passwords.mask(err.Error())}
	}
	r.report.mask(r.passwords.mask)
	return &r.report, err
}

type maskedError struct {
	error
	text string
}

func (e maskedError) Error() string { return e.text }
func (e maskedError) Unwrap() error { return e.error }

// inspect runs work that only needs the page to be there.
func (p Pilot) inspect(ctx context.Context, work func(context.Context, *run) error) (*Report, error) {
	return p.drive(ctx, func(ctx context.Context, r *run) error {
		if err := r.enter(ctx); err != nil {
			return err
		}
		return work(ctx, r)
	})
}

// act runs the whole course of an action. The report is never nil.
func (p Pilot) act(ctx context.Context, action func(context.Context, *run) error) (*Report, error) {
	return p.inspect(ctx, func(ctx context.Context, r *run) error {
		if err := r.prepare(ctx); err != nil {
			return err
		}
		// A dialog that interrupts the input is a part of the outcome.
		if err := action(ctx, r); err != nil && (r.report.Acted == "" || !isPrompt(err)) {
			return err
		}
		return r.conclude(ctx)
	})
}

func isPrompt(err error) bool {
	_, ok := errors.AsType[*browser.PromptError](err)
	return ok
}

// enter takes the active tab's page, and loads it again if the browser had been stopped.
func (r *run) enter(ctx context.Context) error {
	tab := r.Window.Active()
	if tab == nil {
		return ErrNoPage
	}
	asleep := tab.Current() == nil
	page, err := tab.Page(ctx)
	if err != nil {
		return err
	}
	r.use(page)
	r.answerByPolicy()
	if !asleep {
		return nil
	}
	r.note("The page had been closed, so it was loaded anew.")
	r.watch.leaving = tab.Info().URL != ""
	return r.settle(ctx)
}

// use makes a page the one that the run works on, and starts to watch it.
func (r *run) use(page *browser.Page) {
	r.page, r.memory = page, r.Driver.memoryOf(page)
	r.before, r.glimpses = nil, nil
	r.watch.start(page)
}

// prepare takes the view against which the action is judged.
func (r *run) prepare(ctx context.Context) (err error) {
	r.before, err = r.look(ctx, true)
	r.watch.start(r.page)
	return err
}

// conclude waits for the page and writes the report.
func (r *run) conclude(ctx context.Context) error {
	r.complete = true
	for {
		if err := r.settle(ctx); err != nil {
			return err
		}
		if r.page == nil || r.blocked() {
			r.reportEvents()
			return nil
		}
		settled := r.page.Main().Document
		after, err := r.look(ctx, false)
		if isPrompt(err) || err == nil && after.document != settled {
			continue
		} else if err != nil {
			return err
		}
		r.reportEvents()
		if r.reportChanges(after); r.verify != nil {
			return r.verify()
		}
		return nil
	}
}

// call calls a function of the scripts, and gives up on a frame that stays silent.
func (r *run) call(ctx context.Context, f browser.Frame, result any, function string, args ...any) error {
	return r.patiently(ctx, f, func(ctx context.Context) error { return f.Call(ctx, result, function, args...) })
}

// send gives the page input, and returns once the page has handled it.
func send[P any](ctx context.Context, r *run, command cdp.Command[P, cdp.Empty], params P) error {
	return r.patiently(ctx, r.page.Main(), func(ctx context.Context) error { return devtools.Do(ctx, r.page.Session, command, params) })
}

// patiently runs commands that a frame's own script could hold up for ever.
func (r *run) patiently(ctx context.Context, f browser.Frame, commands func(context.Context) error) error {
	ctx, release := f.Page.Bound(ctx)
	defer release()
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	defer time.AfterFunc(r.patience(), func() { cancel(whySilent(f)) }).Stop()
	return commands(ctx)
}

func whySilent(f browser.Frame) error {
	main := f.Page.Main()
	if request, ok := awaitedDocument(main); ok { // the browser holds commands back meanwhile
		address := strings.TrimPrefix(request.URL, origin(main.URL)+"/")
		if address != request.URL {
			address = "/" + address
		}
		return fmt.Errorf("%w %s %s; wait for it, or reload to give it up", errStalled, request.Method, address)
	}
	if f.Parent == "" {
		return ErrHung
	}
	return errSilent
}

// await waits for a change to the window, or for so long.
func await(ctx context.Context, changed <-chan struct{}, most time.Duration) error {
	select {
	case <-changed:
	case <-time.After(most):
	case <-ctx.Done():
	}
	return context.Cause(ctx)
}

// did records the input that the page has been seen to get.
func (r *run) did(format string, args ...any) { r.report.Acted = fmt.Sprintf(format, args...) }

func (r *run) note(format string, args ...any) { r.report.AddNote(fmt.Sprintf(format, args...)) }
