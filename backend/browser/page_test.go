package browser_test

import (
	"slices"
	"testing"

	"github.com/chromedp/cdproto/runtime"

	"hermes/backend/browser"
	"hermes/backend/browser/browsertest"
	"hermes/backend/browser/devtools"
)

// open shows an address in a new window, and waits for its title.
func open(t *testing.T, b *browser.Browser, text, title string) *browser.Tab {
	t.Helper()
	w := b.NewWindow()
	t.Cleanup(w.Hold())
	tab, _ := w.NewTab()
	address, err := browser.Locate("", text)
	if err == nil {
		err = tab.Go(t.Context(), address)
	}
	if err != nil {
		t.Fatal(err)
	}
	browsertest.Until(t, w, "it has loaded", func() bool { return tab.Info().Title == title && !tab.Info().Loading })
	return tab
}

// run runs script as the page's own, as if the user had clicked, and does not wait for it.
func run(tab *browser.Tab, script string) {
	devtools.Send(tab.Current().Session, runtime.Evaluate, runtime.EvaluateParams{Expression: script, UserGesture: new(true)})
}

func TestReachesFramesOfEverySite(t *testing.T) {
	site := browsertest.Serve(t, map[string]string{
		"/":       `<title>Top</title><body style="margin:0"><iframe src="$OTHER/middle" style="border:0;margin:10px"></iframe>`,
		"/middle": `<body style="margin:0"><iframe srcdoc="<p>deep" style="border:5px solid;margin:20px"></iframe>`,
	})
	tab := open(t, browsertest.New(t, browser.Extension{Script: "function text() { return document.body.innerText }"}), site, "Top")
	browsertest.Until(t, tab.Window(), "all frames have documents", func() bool {
		frames := tab.Current().Frames()
		return len(frames) == 3 && !slices.ContainsFunc(frames, func(f browser.Frame) bool { return f.World == 0 })
	})
	deep := tab.Current().Frames()[2]
	var text string
	if err := deep.Call(t.Context(), &text, "text"); err != nil || text != "deep" || deep.Session == tab.Current().Session {
		t.Errorf("the innermost frame says %q, %v", text, err)
	}
	if x, y, err := deep.Origin(t.Context()); x != 35 || y != 35 || err != nil {
		t.Errorf("it begins at %v, %v (%v), want 35, 35", x, y, err)
	}
}

func TestPopUpBecomesATabUntilItClosesItself(t *testing.T) {
	site := browsertest.Serve(t, map[string]string{"/": "<title>Shop</title>", "/pay": "<title>Pay</title>"})
	tab := open(t, browsertest.New(t), site, "Shop")
	w := tab.Window()
	run(tab, "open('/pay')")
	browsertest.Until(t, w, "the pop-up is active", func() bool { return w.Active().Info().Title == "Pay" })
	run(w.Active(), "close()")
	browsertest.Until(t, w, "the opener is alone", func() bool { return len(w.Tabs()) == 1 && w.Active() == tab })
}
