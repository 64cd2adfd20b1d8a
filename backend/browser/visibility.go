package browser

import (
	"slices"
	"time"

	protocol "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/page"

	"hermes/backend/browser/devtools"
)

// A headless browser still has windows, and minimising one is what stops its page from drawing.

func (p *Page) findHome() {
	found, err := devtools.Call(p.life, p.process.Root, protocol.GetWindowForTarget, protocol.GetWindowForTargetParams{TargetID: p.id})
	if err != nil {
		return
	}
	defer p.lock()()
	if p.home = found.WindowID; p.shown {
		p.setWindowState(protocol.WindowStateNormal)
	} else if !slices.ContainsFunc(p.tab.window.browser.pages(), func(o *Page) bool { return o.shown && (o.home == p.home || o.home == 0) }) {
		if p.tab.opener != nil { // a pop-up starts visible even in a window that is minimised already
			p.setWindowState(protocol.WindowStateNormal)
		}
		p.setWindowState(protocol.WindowStateMinimized)
	}
}

func (p *Page) show(v Viewport) {
	if p.process.headless && p.viewport != v {
		p.resize(v)
	}
	if p.shown {
		return
	}
	p.shown, p.shownAt = true, time.Now()
	p.setWindowState(protocol.WindowStateNormal)
	devtools.Send(p.Session, emulation.SetFocusEmulationEnabled, emulation.SetFocusEmulationEnabledParams{Enabled: true})
	if p.process.headless {
		devtools.Send(p.Session, page.BringToFront, cdp.Empty{})
	}
}

func (p *Page) hide() {
	if p.shown {
		p.shown = false
		devtools.Send(p.Session, emulation.SetFocusEmulationEnabled, emulation.SetFocusEmulationEnabledParams{})
		p.setWindowState(protocol.WindowStateMinimized)
	}
}

func (p *Page) resize(v Viewport) {
	p.viewport = v
	devtools.Send(p.Session, emulation.SetDeviceMetricsOverride, emulation.SetDeviceMetricsOverrideParams{
		Width: int64(v.Width), Height: int64(v.Height), ScreenWidth: int64(v.Width), ScreenHeight: int64(v.Height), Mobile: v.Mobile,
	})
}

func (p *Page) setWindowState(state protocol.WindowState) {
	if p.home != 0 {
		devtools.Send(p.process.Root, protocol.SetWindowBounds, protocol.SetWindowBoundsParams{WindowID: p.home, Bounds: &protocol.Bounds{WindowState: state}})
	}
}
