package browser

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/target"

	"hermes/backend/browser/devtools"
	"hermes/backend/browser/files"
)

// ErrNotAPage is the answer of a tab that shows a file without the browser.
var ErrNotAPage = errors.New("this tab shows a file, not a web page")

// Tab shows a page or a file.
type Tab struct {
	ID     int
	window *Window
	opener *Tab
	// waking is held while the page is being made.
	waking chan struct{}

	address      Address
	label, title string
	// page is nil while the tab is asleep, or shows a file.
	page    *Page
	problem string
	// going counts the calls of Go that have not returned.
	going int
	// version counts the changes to a file that is shown without the browser.
	version int
}

// TabInfo is a Tab at one moment.
type TabInfo struct {
	ID int `json:"id"`
	// URL is the path of a local file, and empty in a blank tab.
	URL   string     `json:"url"`
	Kind  files.Kind `json:"kind" ts_type:"'page' | 'pdf' | 'markdown' | 'image' | 'code'"`
	Title string     `json:"title"`
	Label string     `json:"label,omitempty"`
	// Link is the URL that another browser on this machine can open.
	Link    string `json:"link,omitempty"`
	Version int    `json:"version,omitempty"`
	Awake   bool   `json:"awake,omitempty"`
	Loading bool   `json:"loading,omitempty"`
	Back    bool   `json:"back,omitempty"`
	Forward bool   `json:"forward,omitempty"`
	// Errors counts the errors that the document has logged.
	Errors  int      `json:"errors,omitempty"`
	Prompts []Prompt `json:"prompts,omitempty"`
	// Problem says why the tab has no page.
	Problem string `json:"problem,omitempty"`
}

// Info returns the tab as it is now.
func (t *Tab) Info() TabInfo {
	defer t.window.lock()()
	return t.info()
}

func (t *Tab) info() TabInfo {
	i := TabInfo{
		ID: t.ID, URL: t.address.String(), Kind: t.address.Kind(), Link: t.address.URL,
		Title: t.title, Label: t.label, Version: t.version, Problem: t.problem, Loading: t.going > 0,
	}
	if p := t.page; p != nil {
		i.Awake, i.Loading, i.Back, i.Forward, i.Errors = true, i.Loading || p.loading, p.back, p.forward, p.log.errors
		for _, prompt := range p.prompts {
			i.Prompts = append(i.Prompts, prompt.Prompt)
		}
	}
	return i
}

func (t *Tab) awake() bool { return t.page != nil }

// Window returns the tab's window.
func (t *Tab) Window() *Window { return t.window }

// IsPopup reports whether a page opened the tab, and is still there to return to.
func (t *Tab) IsPopup() bool {
	defer t.window.lock()()
	return slices.Contains(t.window.tabs, t.opener)
}

// Select makes the tab the active one.
func (t *Tab) Select() {
	defer t.window.lock()()
	if slices.Contains(t.window.tabs, t) {
		t.window.active = t
		t.window.arrange()
	}
}

// SetLabel names the tab, in place of its page's title, until it is sent elsewhere.
func (t *Tab) SetLabel(label string) {
	defer t.window.lock()()
	t.label = label
	t.window.changed()
}

// Close closes the tab without asking its page.
func (t *Tab) Close() {
	defer t.window.lock()()
	t.remove()
}

func (t *Tab) remove() {
	w := t.window
	i := slices.Index(w.tabs, t)
	if i < 0 {
		return
	}
	if w.tabs = slices.Delete(w.tabs, i, i+1); w.active == t {
		switch {
		case slices.Contains(w.tabs, t.opener):
			w.active = t.opener
		case len(w.tabs) > 0:
			w.active = w.tabs[min(i, len(w.tabs)-1)]
		default:
			w.active = nil
		}
	}
	if t.page != nil {
		t.page.drop("")
	}
	w.arrange()
}

// Current returns the tab's page, or nil if it has none now.
func (t *Tab) Current() *Page {
	defer t.window.lock()()
	return t.page
}

// Page returns the tab's page. If the tab was asleep, that is a new Page which
// has begun to load the tab's address again.
func (t *Tab) Page(ctx context.Context) (*Page, error) {
	unlock := t.window.lock()
	address := t.address
	unlock()
	if !address.Kind().InBrowser() {
		return nil, ErrNotAPage
	}
	p, woke, err := t.wake(ctx)
	if woke && address.URL != "" {
		err = p.navigate(ctx, address.URL)
	}
	return p, err
}

// Go sends the tab to an address. It returns once the server has answered, which is before the page has loaded.
func (t *Tab) Go(ctx context.Context, to Address) (err error) {
	count := func(n int) {
		defer t.window.lock()()
		t.going += n
		t.window.changed()
	}
	count(1)
	defer count(-1)
	b := t.window.browser
	if to.URL, err = b.admit(ctx, to); err != nil {
		return err
	}
	t.dropIfStuck(ctx)
	unlock := t.window.lock()
	inBrowser := to.Kind().InBrowser()
	if t.page != nil && !inBrowser {
		t.page.drop("")
	}
	if t.label = ""; t.page == nil { // a page reports its own address, and may refuse to leave
		t.address, t.title, t.problem = to, "", ""
	}
	t.version++
	t.window.changed()
	unlock()
	if !inBrowser {
		return nil
	}
	p, _, err := t.wake(ctx)
	if err != nil {
		return err
	}
	return p.navigate(ctx, to.URL)
}

// admit returns the URL by which the browser may have an address.
func (b *Browser) admit(ctx context.Context, a Address) (string, error) {
	scheme, _, _ := strings.Cut(strings.ToLower(a.URL), ":")
	switch {
	case a.Path != "" && b.Distant():
		return "", ErrDistant
	case a.Path != "":
		base, err := b.files.Share(a.Path)
		return base + a.suffix, err
	case a.URL == "" || a.URL == blank:
		return blank, nil
	case scheme != "http" && scheme != "https":
		return "", fmt.Errorf("%s: addresses cannot be opened; give a web address or a file", scheme)
	}
	return a.URL, b.Check(ctx, a.URL)
}

// Reload loads the tab's address again, in a new page if the old one is stuck or gone. It does not wait for the load.
func (t *Tab) Reload(ctx context.Context) error {
	t.dropIfStuck(ctx)
	if p := t.Current(); p != nil {
		ctx, cancel := p.Bound(ctx)
		defer cancel()
		return devtools.Do(ctx, p.Session, page.Reload, page.ReloadParams{})
	}
	unlock := t.window.lock()
	t.version++
	t.window.changed()
	unlock()
	if _, err := t.Page(ctx); !errors.Is(err, ErrNotAPage) {
		return err
	}
	return nil
}

// dropIfStuck gives up a page whose script never yields, since it could not navigate.
func (t *Tab) dropIfStuck(ctx context.Context) {
	p := t.Current()
	if p == nil {
		return
	}
	if t.Info().Loading { // a page that waits for a server does not answer either
		devtools.Send(p.Session, page.StopLoading, cdp.Empty{})
	}
	for range 5 { // or it opens one dialog after another
		p.dismissPrompts()
		if p.Stuck(ctx, 3*time.Second) {
			break
		}
		if len(t.Info().Prompts) == 0 {
			return
		}
	}
	defer t.window.lock()()
	p.drop("")
}

// wake returns the tab's page, and whether it had to make a blank one.
func (t *Tab) wake(ctx context.Context) (p *Page, woke bool, err error) {
	select {
	case t.waking <- struct{}{}:
		defer func() { <-t.waking }()
	case <-ctx.Done():
		return nil, false, context.Cause(ctx)
	}
	if p := t.Current(); p != nil {
		return p, false, nil
	}
	if p, err = t.newPage(ctx); err != nil && ctx.Err() == nil {
		defer t.window.lock()()
		t.problem = err.Error()
		t.window.changed()
	}
	return p, err == nil, err
}

func (t *Tab) newPage(ctx context.Context) (*Page, error) {
	count := func(n int) {
		defer t.window.lock()()
		t.window.waking += n
		t.window.browser.watchIdle()
	}
	count(1)
	defer count(-1)
	process, err := t.window.browser.running(ctx)
	if err != nil {
		return nil, err
	}
	// Once asked for, the page is seen through, or it would be left open with no tab.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Minute)
	defer cancel()
	params := target.CreateTargetParams{URL: blank}
	if process.headless { // otherwise unset: false would fail in a browser that has no window yet
		params.NewWindow = new(true)
	}
	created, err := devtools.Call(ctx, process.Root, target.CreateTarget, params)
	if err != nil {
		return nil, fmt.Errorf("cannot open a tab: %w", err)
	}
	attached, err := devtools.Call(ctx, process.Root, target.AttachToTarget, target.AttachToTargetParams{TargetID: created.TargetID, Flatten: new(true)})
	if err != nil {
		return nil, fmt.Errorf("cannot open a tab: %w", err)
	}
	unlock := t.window.lock()
	p := t.adopt(process, created.TargetID, attached.SessionID, process.Root.Child(attached.SessionID))
	// Meanwhile the tab may have been closed or sent to a file, or the browser may have ended.
	if !slices.Contains(t.window.tabs, t) || !t.address.Kind().InBrowser() || t.window.browser.process != process || process.Root.Context().Err() != nil {
		p.drop("")
	}
	unlock()
	// The answer comes after those to all that adopt sent.
	if err := devtools.Do(ctx, p.Session, page.GetFrameTree, cdp.Empty{}); err != nil {
		defer t.window.lock()()
		p.drop("")
		return nil, fmt.Errorf("cannot open a tab: %w", err)
	}
	return p, nil
}

// fileChanged shows a file anew wherever it is, or is used by a page of the same folder.
func (b *Browser) fileChanged(path string, usedBy func(url string) bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, w := range b.windows {
		for _, t := range w.tabs {
			if t.page != nil && slices.ContainsFunc(t.page.frames, func(f *Frame) bool { return usedBy(f.URL) }) {
				devtools.Send(t.page.Session, page.Reload, page.ReloadParams{})
			} else if t.address.Path == path {
				t.version++
				w.changed()
			}
		}
	}
}
