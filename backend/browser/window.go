package browser

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"sync"
)

const maxTabs = 20

// Window is one chat's tabs.
type Window struct {
	browser  *Browser
	tabs     []*Tab
	active   *Tab
	holds    int
	viewport Viewport
	control  control
	// waking counts the tabs that are getting a page.
	waking int

	downloads []*Download
	change    chan struct{}
	listeners []*func(Signal)
}

// Viewport is the size that pages are laid out for, in points.
type Viewport struct {
	Width  int `json:"width"`
	Height int `json:"height"`
	// Mobile makes pages obey their viewport meta tag, as on a phone.
	Mobile bool `json:"mobile,omitempty"`
}

// State is a Window at one moment.
type State struct {
	Tabs []TabInfo `json:"tabs"`
	// Active is a tab's id, or 0 if there are none.
	Active    int        `json:"active"`
	Driver    Driver     `json:"driver" ts_type:"'' | 'agent' | 'user'"`
	Downloads []Download `json:"downloads,omitempty"`
	// Throwaway says that logins will not be kept.
	Throwaway bool `json:"throwaway,omitempty"`
}

// NewWindow returns a window without tabs.
func (b *Browser) NewWindow() *Window {
	b.mu.Lock()
	defer b.mu.Unlock()
	w := &Window{browser: b, viewport: Viewport{Width: 1280, Height: 800}, change: make(chan struct{})}
	b.windows = append(b.windows, w)
	return w
}

func (w *Window) lock() (unlock func()) {
	w.browser.mu.Lock()
	return w.browser.mu.Unlock
}

// Browser returns the window's browser.
func (w *Window) Browser() *Browser { return w.browser }

// Close closes every tab and forgets the window.
func (w *Window) Close() {
	defer w.lock()()
	for len(w.tabs) > 0 {
		w.tabs[0].remove()
	}
	w.browser.windows = slices.DeleteFunc(w.browser.windows, func(o *Window) bool { return o == w })
	w.control = control{} // nobody is left to hand back
	w.arrange()
}

// Hold says that someone is using or looking at the window. Until every hold is
// released, its active page is visible and the browser is not idle. Hidden pages
// are throttled and draw nothing.
func (w *Window) Hold() (release func()) {
	add := func(n int) {
		defer w.lock()()
		w.holds += n
		w.arrange()
	}
	add(1)
	return sync.OnceFunc(func() { add(-1) })
}

// inUse reports whether stopping the browser would interrupt something.
func (w *Window) inUse() bool {
	return w.waking > 0 || w.holds > 0 && slices.ContainsFunc(w.tabs, (*Tab).awake) || slices.ContainsFunc(w.downloads, (*Download).running)
}

// Resize lays pages out for a new size.
func (w *Window) Resize(v Viewport) {
	defer w.lock()()
	v.Width, v.Height = min(max(v.Width, 100), 8192), min(max(v.Height, 100), 8192)
	w.viewport = v
	w.arrange()
}

// arrange brings the pages into line with the window, and reports a change.
func (w *Window) arrange() {
	for _, t := range w.tabs {
		if t.page != nil && (t != w.active || w.holds == 0) {
			t.page.hide()
		}
	}
	// Last, because a pop-up can share the browser's own window with its opener.
	if w.active != nil && w.active.page != nil && w.holds > 0 {
		w.active.page.show(w.viewport)
	}
	w.browser.watchIdle()
	w.changed()
}

// NewTab adds a blank tab and makes it the active one.
func (w *Window) NewTab() (*Tab, error) {
	defer w.lock()()
	if !slices.Contains(w.browser.windows, w) {
		return nil, errors.New("this chat's tabs have been closed")
	}
	if len(w.tabs) >= maxTabs {
		return nil, fmt.Errorf("%d tabs are open, which is the limit; close one first", maxTabs)
	}
	return w.add(), nil
}

func (w *Window) add() *Tab {
	t := &Tab{ID: w.browser.newID(), window: w, waking: make(chan struct{}, 1)}
	w.tabs, w.active = append(w.tabs, t), t
	w.arrange()
	return t
}

// Active returns the active tab, or nil if there is none.
func (w *Window) Active() *Tab {
	defer w.lock()()
	return w.active
}

// Tabs returns the tabs in their order.
func (w *Window) Tabs() []*Tab {
	defer w.lock()()
	return slices.Clone(w.tabs)
}

// State returns the window as it is now.
func (w *Window) State() State {
	defer w.lock()()
	p := w.browser.process
	s := State{Tabs: []TabInfo{}, Driver: w.control.driver, Throwaway: p != nil && p.throwaway}
	for _, t := range w.tabs {
		s.Tabs = append(s.Tabs, t.info())
	}
	if w.active != nil {
		s.Active = w.active.ID
	}
	for _, d := range w.downloads {
		s.Downloads = append(s.Downloads, *d)
	}
	return s
}

// Changed returns a channel that is closed at the next change to the window or
// to any of its pages. Take it before looking at them, so that none is missed.
func (w *Window) Changed() <-chan struct{} {
	defer w.lock()()
	return w.change
}

func (w *Window) changed() {
	close(w.change)
	w.change = make(chan struct{})
}

// Signal is a passing message, from an extension's script or from whoever drives the window.
type Signal struct {
	// Frame is where a script sent it from.
	Frame Frame
	Kind  string
	Data  json.RawMessage
}

// Listen calls a function, which must not block, with each signal until stop is called.
func (w *Window) Listen(listener func(Signal)) (stop func()) {
	defer w.lock()()
	w.listeners = append(slices.Clip(w.listeners), &listener)
	return func() {
		defer w.lock()()
		w.listeners = slices.DeleteFunc(slices.Clone(w.listeners), func(l *func(Signal)) bool { return l == &listener })
	}
}

func (w *Window) emit(s Signal) {
	unlock := w.lock()
	listeners := w.listeners
	unlock()
	for _, listener := range listeners {
		(*listener)(s)
	}
}
