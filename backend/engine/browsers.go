package engine

import (
	"cmp"
	"sync"

	"hermes/backend/approval"
	"hermes/backend/browser"
	"hermes/backend/preview"
)

// Browsers gives each chat its tabs. Nothing starts until a page is wanted.
type Browsers struct {
	engine *Engine
	own    *chatWindows
	// spare is for errands, which nobody watches and so must not be signed in anywhere. It has a throwaway profile.
	spare *chatWindows
	// closing waits for the browsers that were disconnected.
	closing sync.WaitGroup

	mu sync.Mutex
	// connected is the browser that the tools use instead of own, or nil.
	connected *chatWindows
	// configured is browser.cdp_url as last seen. Until that changes, /browser has the last word.
	configured string
	ports      []int
}

// chatWindows is a browser with a window for each chat.
type chatWindows struct {
	*browser.Browser
	// name is how a connected one is shown to the user.
	name    string
	windows map[string]*browser.Window
}

func newChatWindows(name string, o browser.Options) *chatWindows {
	return &chatWindows{browser.New(o), name, map[string]*browser.Window{}}
}

func (c *chatWindows) of(chat string) *browser.Window {
	if c.windows[chat] == nil {
		c.windows[chat] = c.NewWindow()
	}
	return c.windows[chat]
}

func newBrowsers(e *Engine) *Browsers {
	options := e.browserOptions()
	if e.options.Surface.Pane {
		options.Profile = e.Home.Path("browser", "profile")
		options.Extensions = append(options.Extensions, preview.Extension())
	}
	return &Browsers{engine: e, own: newChatWindows("", options), spare: newChatWindows("", e.browserOptions())}
}

func (e *Engine) browserOptions() browser.Options {
	return browser.Options{
		Settings: e.browserSettings, Downloads: e.Home.Path("cache", "downloads"), Extensions: e.browserExtensions(),
		Private: func() func(string) bool {
			return approval.Policy{HermesRoot: e.Home.Root, UserHome: userHome()}.Secrets()
		},
	}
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
	return b.own.of(chat)
}

// ForTools returns the window that a chat's browser_* tools work in.
func (b *Browsers) ForTools(chat string) *browser.Window {
	b.mu.Lock()
	defer b.mu.Unlock()
	if _, ok := b.engine.errands.Load(chat); ok {
		return cmp.Or(b.connection(), b.spare).of(chat)
	}
	return cmp.Or(b.connection(), b.own).of(chat)
}

// holdForTurn keeps a chat's pages alive while the model thinks.
func (b *Browsers) holdForTurn(chat string) (release func()) {
	own, tools := b.Own(chat), b.ForTools(chat)
	releaseOwn, releaseTools := own.Hold(), tools.Hold()
	return func() {
		own.HandBack()
		tools.HandBack()
		releaseOwn()
		releaseTools()
	}
}

// all returns every browser. The caller has the lock.
func (b *Browsers) all() []*chatWindows {
	if b.connected == nil {
		return []*chatWindows{b.own, b.spare}
	}
	return []*chatWindows{b.own, b.spare, b.connected}
}

// Forbid keeps pages from a port that Hermes listens on.
func (b *Browsers) Forbid(port int) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.ports = append(b.ports, port)
	for _, c := range b.all() {
		c.Forbid(port)
	}
}

// Forget closes a chat's tabs.
func (b *Browsers) Forget(chat string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, c := range b.all() {
		if w := c.windows[chat]; w != nil {
			w.Close()
			delete(c.windows, chat)
		}
	}
}

func (b *Browsers) close() {
	b.use(nil)
	b.own.Close()
	b.spare.Close()
	b.closing.Wait()
}
