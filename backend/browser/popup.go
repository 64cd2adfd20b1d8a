package browser

import (
	"cmp"
	"strings"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"

	"hermes/backend/browser/devtools"
)

// pageAppeared makes a tab of a page that one of ours opened, and lets go of any other at once.
func (b *Browser) pageAppeared(p *process, e target.EventAttachedToTarget) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if !e.WaitingForDebugger {
		if !p.listed { // a tab that was there before us; later ones were attached on purpose
			devtools.Send(p.Root, target.DetachFromTarget, target.DetachFromTargetParams{SessionID: e.SessionID})
		}
		return
	}
	session := p.Root.Child(e.SessionID)
	switch opener := b.openerOf(e.TargetInfo); {
	case opener == nil:
		devtools.Send(session, runtime.RunIfWaitingForDebugger, cdp.Empty{})
		devtools.Send(p.Root, target.DetachFromTarget, target.DetachFromTargetParams{SessionID: e.SessionID})
	case len(opener.tab.window.tabs) >= maxTabs:
		opener.log.add("error", "A pop-up was closed, since no more tabs can be open.")
		opener.tab.window.changed()
		devtools.Send(session, runtime.RunIfWaitingForDebugger, cdp.Empty{}) // or its opener would stay paused
		devtools.Send(p.Root, target.CloseTarget, target.CloseTargetParams{TargetID: e.TargetInfo.TargetID})
	default:
		t := opener.tab.window.add()
		t.opener, t.address = opener.tab, b.addressOf(e.TargetInfo.URL)
		go t.adopt(p, e.TargetInfo.TargetID, e.SessionID, session).catchUp()
	}
}

// catchUp learns where a link that was opened in a new tab has led, since that was under way before the page was ours.
func (p *Page) catchUp() {
	tree, err := devtools.Call(p.life, p.Session, page.GetFrameTree, cdp.Empty{})
	if err != nil {
		return
	}
	defer p.lock()()
	if frame := tree.FrameTree.Frame; p.tab.page == p && p.frames[0].URL == "" && strings.Contains(frame.URL, "://") {
		p.frames[0].URL = cmp.Or(frame.UnreachableURL, frame.URL+frame.URLFragment)
		p.arrived(p.frames[0].URL)
		p.tab.window.changed()
		go p.vet(frame.URL)
	}
}

// vet closes a pop-up whose first request got past the guard, as it can in the user's own browser.
func (p *Page) vet(url string) {
	if err := p.tab.window.browser.Check(p.life, url); err != nil {
		defer p.lock()()
		p.drop("The page was closed: " + err.Error() + ".")
	}
}

// openerOf returns the page of ours that a new one came from, or nil.
func (b *Browser) openerOf(info *target.Info) (opener *Page) {
	if info.URL == blank && info.OpenerID == "" { // we asked for it ourselves
		return nil
	}
	for _, p := range b.pages() {
		switch {
		case info.OpenerID != "":
			if p.id == info.OpenerID {
				return p
			}
		// A link that was opened in a new tab names no opener. In the user's own
		// browser it is theirs, unless a page of ours has just asked for one.
		case b.options.Remote != "" && time.Since(p.askedForTab) > 2*time.Second:
		case opener == nil || p.lastUsed().After(opener.lastUsed()):
			opener = p
		}
	}
	if opener != nil {
		opener.askedForTab = time.Time{}
	}
	return opener
}

func (p *Page) lastUsed() time.Time {
	if p.askedForTab.After(p.shownAt) {
		return p.askedForTab
	}
	return p.shownAt
}

func (p *Page) followLinks(s *devtools.Session) {
	handle(p, s, page.FrameRequestedNavigation, func(e page.EventFrameRequestedNavigation) {
		if e.Disposition == "newTab" || e.Disposition == "newWindow" {
			p.askedForTab = time.Now()
		}
	})
}
