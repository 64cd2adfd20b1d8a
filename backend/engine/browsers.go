package engine

import (
	"sync"

	"hermes/backend/approval"
	"hermes/backend/browser"
	"hermes/backend/preview"
)

// Browsers gives each chat its tabs. Nothing starts until a page is wanted.
type Browsers struct {
	own *browser.Browser

	mu      sync.Mutex
	windows map[string]*browser.Window
}

func newBrowsers(e *Engine) *Browsers {
	options := browser.Options{
		Settings: e.browserSettings, Downloads: e.Home.Path("cache", "downloads"), Extensions: e.browserExtensions(),
		Private: func() func(string) bool {
			return approval.Policy{HermesRoot: e.Home.Root, UserHome: userHome()}.Secrets()
		},
	}
	if e.options.Surface.Pane {
		options.Profile = e.Home.Path("browser", "profile")
		options.Extensions = append(options.Extensions, preview.Extension())
	}
	return &Browsers{own: browser.New(options), windows: map[string]*browser.Window{}}
}

func (e *Engine) browserSettings() browser.Settings {
	b := e.Settings.LastGood().Browser
	return browser.Settings{
		Executable: b.Executable, Args: b.Args, Env: e.childEnv(), Idle: b.InactivityTimeout,
		Headed: b.Headed && !e.options.Surface.Pane, // the pane is the window
	}
}

// Own returns a chat's window in Hermes's own browser, which is what the preview pane shows.
func (b *Browsers) Own(chat string) *browser.Window {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.windows[chat] == nil {
		b.windows[chat] = b.own.NewWindow()
	}
	return b.windows[chat]
}

// ForTools returns the window that a chat's browser_* tools work in.
func (b *Browsers) ForTools(chat string) *browser.Window { return b.Own(chat) }

// holdForTurn keeps a chat's page alive while the model thinks.
func (b *Browsers) holdForTurn(chat string) (release func()) {
	w := b.Own(chat)
	unhold := w.Hold()
	return func() {
		w.HandBack()
		unhold()
	}
}

// Forbid keeps pages from a port that Hermes listens on.
func (b *Browsers) Forbid(port int) { b.own.Forbid(port) }

// Forget closes a chat's tabs.
func (b *Browsers) Forget(chat string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if w := b.windows[chat]; w != nil {
		w.Close()
		delete(b.windows, chat)
	}
}

func (b *Browsers) close() { b.own.Close() }
