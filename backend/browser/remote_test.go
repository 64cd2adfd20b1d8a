package browser_test

import (
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/target"

	"hermes/backend/browser"
	"hermes/backend/browser/browsertest"
	"hermes/backend/browser/devtools"
)

func TestAConnectedBrowserKeepsItsOwnTabs(t *testing.T) {
	address, user := browsertest.Running(t)
	site := browsertest.Serve(t, map[string]string{
		"/before": "<title>Before</title><script>document.cookie = 'user=ada'</script>", "/after": "<title>After</title>",
		"/": `<title>Shop</title><a href="/pay">Pay now</a>`, "/pay": "<title>Pay</title>",
	})
	userOpens := func(path string) {
		must(t, devtools.Do(patient(t), user, target.CreateTarget, target.CreateTargetParams{URL: site + path}))
	}
	has := func(want ...string) {
		t.Helper()
		browsertest.Eventually(t, fmt.Sprint("the tabs are ", want), func() bool {
			all, err := devtools.Call(patient(t), user, target.GetTargets, target.GetTargetsParams{Filter: target.Filter{{Type: "page"}}})
			must(t, err)
			var titles []string
			for _, info := range all.TargetInfos {
				titles = append(titles, info.Title+map[bool]string{true: " (ours)"}[info.Attached])
			}
			slices.Sort(titles)
			return slices.Equal(titles, want)
		})
	}
	userOpens("/before")
	has("Before")

	b := start(t, browser.Options{Remote: address}, 0)
	port, _ := forbidden(t, b)
	tab := open(t, b, site, "Shop")
	equal(t, eval(t, tab, "document.cookie"), "user=ada")
	userOpens("/after")
	has("After", "Before", "Shop (ours)")
	equal(t, len(tab.Window().Tabs()), 1)

	run(tab, "new Image().src = 'http://127.0.0.1:"+port+"/picture'")
	logs(t, tab, "ERR_BLOCKED_BY_CLIENT")
	for _, way := range []string{"ctrl-click", "noopener"} {
		waysToPopUp()[way](t, tab)
		popUp := poppedUp(t, tab, "Pay")
		has("After", "Before", "Pay (ours)", "Shop (ours)")
		popUp.Close()
	}
	// Here the first request of a link's new tab may get past the guard, but its answer is not kept.
	late := httptest.NewServer(http.NotFoundHandler())
	defer late.Close()
	b.Forbid(late.Listener.Addr().(*net.TCPAddr).Port)
	eval(t, tab, "document.links[0].href = '"+late.URL+"'")
	waysToPopUp()["ctrl-click"](t, tab)
	browsertest.Until(t, tab.Window(), "a second tab is active", func() bool { return tab.Window().Active() != tab })
	opened := tab.Window().Active()
	browsertest.Eventually(t, "it is refused", func() bool {
		p := opened.Current()
		if p == nil {
			return strings.Contains(opened.Info().Problem, "own port")
		}
		var scheme string
		_ = p.Main().Call(patient(t), &scheme, "() => location.protocol") // it may be closing
		return scheme == "chrome-error:"
	})
	b.Close()
	has("After", "Before")
}

func TestADistantBrowserGetsNothingPrivate(t *testing.T) {
	b := start(t, browser.Options{Remote: "wss://browser.invalid/x"}, 0)
	tab := newTab(t, b)
	b.Close() // so that nothing is dialled, whatever the guard says
	for _, address := range []string{serve(t, nil), folder(t, map[string]string{"a.html": ""}) + "a.html"} {
		equal(t, send(t, tab, address), browser.ErrDistant)
	}
}
