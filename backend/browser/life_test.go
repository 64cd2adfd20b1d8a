package browser_test

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	protocol "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"

	"hermes/backend/browser"
	"hermes/backend/browser/browsertest"
	"hermes/backend/browser/devtools"
)

const (
	signIn = "document.cookie = 'visit=1'; document.cookie = 'user=ada; max-age=9999'; localStorage.token = 't'"
	whoAmI = "document.cookie.split('; ').sort() + ' ' + localStorage.token"
)

func TestItStartsOnFirstUseAndSleepsWhenIdle(t *testing.T) {
	site, b := serve(t, nil), start(t, browser.Options{}, time.Nanosecond)
	w := b.NewWindow()
	release := w.Hold()
	tab, _ := w.NewTab()
	must(t, send(t, tab, folder(t, map[string]string{"a.md": "# A"})+"a.md"))
	equal(t, b.Version(), "")

	visit(t, tab, site+"/a", "/a")
	eval(t, tab, signIn)
	release()
	until(t, tab, "it sleeps", func(i browser.TabInfo) bool { return !i.Awake })
	equal(t, b.Version(), "")
	equal(t, tab.Info().URL+" "+tab.Info().Title+tab.Info().Problem, site+"/a /a")

	defer w.Hold()()
	_, err := tab.Page(patient(t))
	must(t, err)
	shows(t, tab, "/a")
	equal(t, eval(t, tab, whoAmI), "user=ada,visit=1 t")

	b.Close()
	_, err = tab.Page(patient(t))
	fails(t, err, "closed")
}

func TestLoginsLastAndASecondProcessGetsNone(t *testing.T) {
	site, options := serve(t, nil), browser.Options{Profile: filepath.Join(t.TempDir(), "profile")}
	first := start(t, options, 0)
	tab := open(t, first, site, "/")
	eval(t, tab, signIn)
	equal(t, tab.Window().State().Throwaway, false)

	second := open(t, start(t, options, 0), site, "/")
	equal(t, second.Window().State().Throwaway, true)
	equal(t, eval(t, second, whoAmI), " undefined")

	first.Close()
	equal(t, eval(t, open(t, start(t, options, 0), site, "/"), whoAmI), "user=ada t")
}

func TestItStartsAgainAfterACrash(t *testing.T) {
	b := start(t, browser.Options{Profile: filepath.Join(t.TempDir(), "profile")}, 0)
	tab := open(t, b, serve(t, nil)+"/a", "/a")
	root, err := b.Start(patient(t))
	must(t, err)
	devtools.Send(root, protocol.Crash, cdp.Empty{})
	until(t, tab, "its page is gone", func(i browser.TabInfo) bool { return !i.Awake })
	equal(t, b.Version(), "")

	var wg sync.WaitGroup
	pages := make([]*browser.Page, 3)
	for i := range pages {
		wg.Go(func() { pages[i], _ = tab.Page(patient(t)) })
	}
	wg.Wait()
	shows(t, tab, "/a")
	equal(t, [3]*browser.Page(pages), [3]*browser.Page{tab.Current(), tab.Current(), tab.Current()})
	equal(t, len(tab.Window().Tabs()), 1)
	equal(t, tab.Window().State().Throwaway, false)
}

func TestWithoutABrowserTheTabSaysWhyAndFilesStillShow(t *testing.T) {
	missing := func() browser.Settings {
		return browser.Settings{Executable: filepath.Join(os.TempDir(), "no-browser")}
	}
	tab := newTab(t, start(t, browser.Options{Settings: missing}, 0))
	fails(t, send(t, tab, serve(t, nil)), "browser.executable")
	equal(t, strings.Contains(tab.Info().Problem, "not a program"), true)
	must(t, send(t, tab, folder(t, map[string]string{"a.go": "package a"})+"a.go"))
	equal(t, tab.Info().Problem, "")
	_, err := tab.Page(patient(t))
	equal(t, err, browser.ErrNotAPage)
}

func TestTheBrowserAsksForNothingOfItsOwn(t *testing.T) {
	var asked sync.Map
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		asked.Store(r.Host, true)
		w.WriteHeader(http.StatusBadGateway)
	}))
	defer proxy.Close()
	settings := browser.Settings{Executable: os.Getenv("CHROME_BIN"), Args: []string{"--proxy-server=" + proxy.URL}}
	b := start(t, browser.Options{Settings: func() browser.Settings { return settings }}, 0)
	tab := open(t, b, browsertest.Serve(t, map[string]string{"/": "<title>Form</title><form><input name=user><input type=password></form>"}), "Form")
	asked.Range(func(host, _ any) bool { t.Error("it asked for", host); return true })

	// A visit to its maker's own sign-in page still gets as far as the proxy.
	fails(t, send(t, tab, "https://accounts.google.com/"), "ERR_TUNNEL_CONNECTION_FAILED")
}
