package tray

import (
	"sync"
	"time"
)

const (
	// patience is how long a hidden window waits for a tray, which comes late at login and goes while a panel restarts.
	patience = 5 * time.Second
	// borrowed is how long the focus still counts after it went. X11 takes it while a system shortcut is held down.
	borrowed = 700 * time.Millisecond
)

// Window is the native window.
type Window interface {
	// Show also brings it to the front.
	Show()
	Hide()
	Minimise()
	// Open shows it at a place.
	Open(Place)
	Quit()
}

// Place is somewhere in the window: a chat, a page such as /settings/voice, or with neither a new chat.
type Place struct{ Chat, Page string }

// presence knows where the window is. It is never left hidden without a tray to bring it back.
type presence struct {
	window Window

	mu                      sync.Mutex
	hosted, hidden, focused bool
	// blurred is when it lost the focus to something else.
	blurred time.Time
	rescue  *time.Timer
}

// change makes a change under the lock, and then starts or stops the wait for a tray.
func (p *presence) change(do func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	do()
	switch stranded := p.hidden && !p.hosted; {
	case stranded && p.rescue == nil:
		p.rescue = time.AfterFunc(patience, p.Show)
	case !stranded && p.rescue != nil:
		p.rescue.Stop()
		p.rescue = nil
	}
}

// Show brings the window to the front.
func (p *presence) Show() {
	p.change(func() {
		p.hidden = false
		p.window.Show()
	})
}

// Open brings the window to the front, at a place.
func (p *presence) Open(place Place) {
	p.change(func() {
		p.hidden = false
		p.window.Open(place)
	})
}

// Toggle puts the window away if it is in front, and otherwise brings it there.
func (p *presence) Toggle() {
	p.change(func() {
		switch {
		case p.hidden || !p.focused && time.Since(p.blurred) > borrowed:
			p.hidden = false
			p.window.Show()
		case !p.hide():
			p.focused, p.blurred = false, time.Time{}
			p.window.Minimise()
		}
	})
}

// hide hides the window if there is a tray.
func (p *presence) hide() bool {
	if p.hosted {
		p.hidden, p.focused = true, false
		p.window.Hide()
	}
	return p.hosted
}

func (p *presence) focus(has bool) {
	p.change(func() {
		if p.focused && !has {
			p.blurred = time.Now()
		}
		p.focused = has
	})
}

func (p *presence) away() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.hidden || !p.focused
}
