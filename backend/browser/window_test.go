package browser_test

import (
	"context"
	"testing"

	"hermes/backend/browser"
	"hermes/backend/browser/browsertest"
)

// poppedUp waits for a second tab that shows the title.
func poppedUp(t *testing.T, opener *browser.Tab, title string) *browser.Tab {
	t.Helper()
	w := opener.Window()
	browsertest.Until(t, w, "a second tab is active", func() bool { return len(w.Tabs()) == 2 && w.Active() != opener })
	shows(t, w.Active(), title)
	return w.Active()
}

// waysToPopUp open the address of the page's first link.
func waysToPopUp() map[string]func(*testing.T, *browser.Tab) {
	const ctrlAndCommand = 2 | 4
	script := func(text string) func(*testing.T, *browser.Tab) {
		return func(_ *testing.T, tab *browser.Tab) { run(tab, "{ const a = document.links[0]; "+text+" }") }
	}
	return map[string]func(*testing.T, *browser.Tab){
		"window.open":  script("open(a.href)"),
		"sized":        script("open(a.href, '', 'width=300,height=300')"),
		"blank first":  script("open().location = a.href"),
		"noopener":     script("open(a.href, '', 'noopener')"),
		"target":       script("a.target = '_blank'; a.click()"),
		"ctrl-click":   func(t *testing.T, tab *browser.Tab) { click(t, tab, "left", ctrlAndCommand) },
		"middle click": func(t *testing.T, tab *browser.Tab) { click(t, tab, "middle", 0) },
	}
}

func TestPopUpsBecomeTabsOfTheirOwnChat(t *testing.T) {
	site := browsertest.Serve(t, map[string]string{"/": `<title>Shop</title><a href="/pay">Pay now</a>`, "/pay": "<title>Pay</title>"})
	b := browsertest.New(t)
	tab, other := open(t, b, site, "Shop"), open(t, b, site, "Shop")
	w := tab.Window()
	for name, popUp := range waysToPopUp() {
		t.Run(name, func(t *testing.T) {
			visit(t, tab, site, "Shop")
			popUp(t, tab)
			opened := poppedUp(t, tab, "Pay")
			until(t, opened, "it has its address", func(i browser.TabInfo) bool { return i.URL == site+"/pay" })
			run(opened, "close()")
			browsertest.Until(t, w, "the opener is alone", func() bool { return len(w.Tabs()) == 1 && w.Active() == tab })
			equal(t, len(other.Window().Tabs()), 1)
		})
	}
}

func TestTabsAreLimited(t *testing.T) {
	tab := open(t, browsertest.New(t), serve(t, nil), "/")
	var err error
	for err == nil {
		_, err = tab.Window().NewTab()
	}
	fails(t, err, "20 tabs are open")
	tab.Select()
	run(tab, "open('/more')")
	logs(t, tab, "no more tabs")
	equal(t, eval(t, tab, "document.title"), "/")
	equal(t, len(tab.Window().Tabs()), 20)

	tab.Window().Close()
	_, err = tab.Window().NewTab()
	fails(t, err, "closed")
}

func TestOnlyTheActivePageOfAHeldWindowDraws(t *testing.T) {
	site, w := serve(t, nil), browsertest.New(t).NewWindow()
	is := func(tab *browser.Tab, state string) {
		t.Helper()
		browsertest.Eventually(t, tab.Info().Title+" is "+state, func() bool { return eval(t, tab, "document.visibilityState") == state })
		if state == "visible" {
			eval(t, tab, "new Promise(requestAnimationFrame)")
		}
	}
	first, _ := w.NewTab()
	visit(t, first, site+"/first", "/first")
	is(first, "hidden")
	eval(t, first, "requestAnimationFrame(() => window.drew = document.visibilityState)")
	release := w.Hold()
	is(first, "visible")
	equal(t, eval(t, first, "drew"), "visible")

	w.Resize(browser.Viewport{Width: 400, Height: 300})
	equal(t, eval(t, first, "[innerWidth, innerHeight]"), "[400 300]")
	for _, features := range []string{"", "width=200,height=200"} {
		run(first, "open('/popup', '', '"+features+"')")
		popUp := poppedUp(t, first, "/popup")
		is(popUp, "visible")
		is(first, "hidden")
		first.Select()
		is(first, "visible")
		is(popUp, "hidden")
		popUp.Close()

		release()
		release() // counts once
		is(first, "hidden")
		run(first, "open('/unseen', '', '"+features+"')")
		popUp = poppedUp(t, first, "/unseen")
		is(popUp, "hidden")
		popUp.Close()
		release = w.Hold()
		is(first, "visible")
	}
}

func TestTheUserTakesOverAndHandsBack(t *testing.T) {
	w := browsertest.New(t).NewWindow()
	w.TakeOver()
	equal(t, w.State().Driver, browser.Nobody)

	equal(t, w.Drive(t.Context(), nil, func(ctx context.Context) error {
		equal(t, w.State().Driver, browser.Agent)
		w.TakeOver()
		return context.Cause(ctx)
	}), browser.ErrTakenOver)

	never := func(context.Context) error { t.Error("the agent acted"); return nil }
	ctx, stop := context.WithCancel(t.Context())
	equal(t, w.Drive(ctx, stop, never), context.Canceled)
	equal(t, w.Drive(t.Context(), func() { go w.HandBack() }, never), browser.ErrTakenOver)
	must(t, w.Drive(t.Context(), nil, func(ctx context.Context) error { return ctx.Err() }))
}
