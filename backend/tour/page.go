package tour

import (
	"context"
	"errors"
	"io/fs"
	"sync"
	"time"

	"hermes/backend/browser"
	"hermes/backend/browser/files"
)

// ScriptName is the front end's file that defines hermesTour, with driver.js in it. vite.config.ts builds it.
const ScriptName = "tour-page.js"

// patience covers a step's wait for its element, and is less than a window has to answer a tool.
const patience = 20 * time.Second

// The reasons for which there can be no tour in the preview.
var (
	ErrNoScript  = errors.New("this program was built without its front end, which tours of a page need; build it with `make headless` or `make build`")
	ErrNoPage    = errors.New("the preview shows no web page; open one first")
	ErrSandboxed = errors.New("the page is sandboxed with scripts off, so nothing can be shown in it")
)

// InPage performs a command in a window's active page. The script is given to
// a document only when it is first needed, and in our own world, where the
// page's content security policy does not reach it.
func InPage(ctx context.Context, w *browser.Window, assets fs.FS, c Command) (Outcome, error) {
	switch c.Action {
	case Stop:
		stopAll(ctx, w)
		return Outcome{Done: true}, nil
	case Wait:
		if tab := w.Active(); tab != nil {
			ifLoaded(ctx, tab, c)
		}
		return Outcome{Done: true}, nil
	}
	if assets == nil {
		return Outcome{}, ErrNoScript
	}
	script, err := fs.ReadFile(assets, ScriptName)
	if err != nil {
		return Outcome{}, ErrNoScript
	}
	defer w.Hold()()
	ctx, cancel := context.WithTimeoutCause(ctx, patience, errors.New("the page is not responding"))
	defer cancel()
	frame, err := document(ctx, w)
	if err != nil {
		return Outcome{}, err
	}
	if err := load(ctx, frame, string(script)); err != nil {
		return Outcome{}, err
	}
	var outcome Outcome
	err = frame.Call(ctx, &outcome, "hermesTour", c)
	outcome.URL = frame.Page.Tab().Info().URL // a local file's path, and not the address that it is served at
	return outcome, err
}

// probe says how a document stands. An element with the script's name as its id is never a function. A sandbox
// lets our calls run, but not their timers.
const probe = `() => ({ sandboxed: matchMedia("(scripting: none)").matches, loaded: typeof hermesTour === "function" })`

func load(ctx context.Context, frame browser.Frame, script string) error {
	var is struct{ Sandboxed, Loaded bool }
	switch err := frame.Call(ctx, &is, probe); {
	case err != nil || is.Loaded:
		return err
	case is.Sandboxed:
		return ErrSandboxed
	}
	return frame.Call(ctx, nil, "() => {\n"+script+"\n}")
}

// document returns the active page's main frame, once it has a document.
func document(ctx context.Context, w *browser.Window) (browser.Frame, error) {
	tab := w.Active()
	if tab == nil || tab.Info().URL == "" || tab.Info().Kind != files.Page {
		return browser.Frame{}, ErrNoPage
	}
	page, err := tab.Page(ctx)
	if err != nil {
		return browser.Frame{}, err
	}
	// A page can be shown round while its last pictures load, so loading is waited for only so long.
	grace := time.After(patience / 4)
	for {
		changed := w.Changed()
		if frame := page.Main(); frame.World != 0 && (grace == nil || !tab.Info().Loading) {
			return frame, nil
		}
		select {
		case <-changed:
		case <-grace:
			grace = nil
		case <-ctx.Done():
			return browser.Frame{}, context.Cause(ctx)
		}
	}
}

func stopAll(ctx context.Context, w *browser.Window) {
	ctx, cancel := context.WithTimeout(ctx, patience/4)
	defer cancel()
	var calls sync.WaitGroup
	for _, tab := range w.Tabs() {
		calls.Go(func() { ifLoaded(ctx, tab, Command{Action: Stop}) })
	}
	calls.Wait()
}

// ifLoaded gives a command to a tab that has the script. A call fails if the page has gone, and its tour with it.
func ifLoaded(ctx context.Context, tab *browser.Tab, c Command) {
	if page := tab.Current(); page != nil {
		_ = page.Main().Call(ctx, nil, `(c) => typeof hermesTour === "function" && hermesTour(c)`, c)
	}
}
