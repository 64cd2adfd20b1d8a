// Package browser is the page engine behind the preview pane and the browser tools.
//
// A Browser has a Window for each chat, and a Window has Tabs. All of these
// outlive the browser's process, which starts when a Tab is first asked for its
// Page and stops when idle. A Page is a Tab's life in one process.
//
// One mutex, the Browser's, guards them all. It is taken by the handlers of
// browser events, so it is never held while waiting for the browser.
package browser

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"hermes/backend/browser/devtools"
	"hermes/backend/browser/files"
)

// Options are fixed for a Browser's life.
type Options struct {
	// Settings is called whenever one is needed.
	Settings func() Settings
	// Profile is the folder that keeps logins. Without it, or while another
	// process has it, a throwaway one is used.
	Profile string
	// Remote is the debugging address of a running browser, to use instead of starting one.
	Remote string
	// Downloads is a folder for nothing but what pages download. Old entries are removed.
	Downloads string
	// Private returns a test for the local files that no page may be given.
	Private    func() func(path string) bool
	Extensions []Extension
}

// Settings are the user's.
type Settings struct {
	Executable string
	Headed     bool
	Args       []string
	// Env is the browser's whole environment.
	Env []string
	// Idle is how long the browser runs on with no Window held. Zero means for ever.
	Idle time.Duration
}

// Extension adds to every page.
type Extension struct {
	// Script runs first in every document, in an isolated world that all
	// extensions share. Its top-level functions, and nothing else, are for Frame.Call. It
	// reaches Window.Listen with signal(kind, data).
	Script string
	// Attach is called before any script runs in a page, and in each frame that
	// gets a process of its own. Like an event's handler, it must not block. It may be nil.
	Attach func(*Page, *devtools.Session)
}

// Browser owns a browser process.
type Browser struct {
	options Options
	files   *files.Server
	// turn is held to start or stop the process.
	turn chan struct{}
	// life ends with Close.
	life context.Context
	end  context.CancelCauseFunc

	mu      sync.Mutex
	process *process
	windows []*Window
	idle    *time.Timer
	scale   float64
	ports   []int
	lastID  int
	// The rest belongs to whoever has the turn.
	throwaway throwaway
	// cookies are those that the browser itself forgets when it stops for being idle.
	cookies sessionCookies
}

// New starts nothing.
func New(o Options) *Browser {
	b := &Browser{options: o, turn: make(chan struct{}, 1), scale: 1}
	b.life, b.end = context.WithCancelCause(context.Background())
	b.files = files.NewServer(o.Private, b.fileChanged)
	return b
}

// SetScale sets the pixels per point of screencasts, from the process's next start.
func (b *Browser) SetScale(scale float64) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.scale = min(max(scale, 1), 3)
}

// Forbid keeps pages from a port of this machine. Their WebSockets obey from the process's next start.
func (b *Browser) Forbid(port int) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.ports = append(b.ports, port)
}

// Version names the running browser, and is empty if none is running.
func (b *Browser) Version() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.process == nil || b.process.Root.Context().Err() != nil {
		return ""
	}
	return b.process.version
}

// Start starts the browser unless it runs, and returns the session of the browser itself.
func (b *Browser) Start(ctx context.Context) (*devtools.Session, error) {
	p, err := b.running(ctx)
	if err != nil {
		return nil, err
	}
	return p.Root, nil
}

func (b *Browser) running(ctx context.Context) (*process, error) {
	select {
	case b.turn <- struct{}{}:
		defer func() { <-b.turn }()
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
	b.mu.Lock()
	p := b.process
	b.mu.Unlock()
	switch {
	case b.life.Err() != nil:
		return nil, context.Cause(b.life)
	case p != nil && p.Root.Context().Err() == nil:
		return p, nil
	}
	b.stop() // what a crash left
	p, err := b.launch(ctx)
	b.mu.Lock()
	defer b.mu.Unlock()
	b.process = p
	b.watchIdle()
	return p, err
}

// stop ends the process. The caller has the turn.
func (b *Browser) stop() {
	b.mu.Lock()
	p := b.retire()
	b.mu.Unlock()
	if p != nil {
		p.close()
	}
}

// retire puts every tab to sleep, and returns the process for closing. The caller has the lock.
func (b *Browser) retire() *process {
	p := b.process
	b.process = nil
	for _, page := range b.pages() {
		page.drop("")
	}
	for _, w := range b.windows {
		w.abandonDownloads()
	}
	b.watchIdle()
	return p
}

// pages returns the pages of every window. The caller has the lock.
func (b *Browser) pages() (pages []*Page) {
	for _, w := range b.windows {
		for _, t := range w.tabs {
			if t.page != nil {
				pages = append(pages, t.page)
			}
		}
	}
	return pages
}

func (b *Browser) inUse() bool { return slices.ContainsFunc(b.windows, (*Window).inUse) }

// watchIdle keeps the timer running for just as long as nothing is in use. The
// user's own browser is never stopped. The caller has the lock.
func (b *Browser) watchIdle() {
	idle := b.process != nil && b.options.Remote == "" && !b.inUse()
	if !idle && b.idle != nil {
		b.idle.Stop()
		b.idle = nil
	}
	if idle && b.idle == nil && b.process.idleAfter > 0 {
		var timer *time.Timer
		timer = time.AfterFunc(b.process.idleAfter, func() { b.stopIf(func() bool { return b.idle == timer }) })
		b.idle = timer
	}
}

// stopIf stops the process and keeps its logins, if a condition holds under the lock.
func (b *Browser) stopIf(stillIdle func() bool) {
	b.turn <- struct{}{}
	defer func() { <-b.turn }()
	var p *process
	b.mu.Lock()
	if stillIdle() {
		p = b.retire()
	}
	b.mu.Unlock()
	if p != nil {
		b.cookies.save(p.Root)
		p.close()
	}
}

// Close ends the process for good, and waits for that.
func (b *Browser) Close() {
	b.end(errors.New("the browser is closed"))
	b.turn <- struct{}{}
	defer func() { <-b.turn }()
	b.stop()
	b.throwaway.remove()
	b.files.Close()
}

func (b *Browser) newID() int {
	b.lastID++
	return b.lastID
}
