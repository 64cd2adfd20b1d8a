package engine

import (
	"bufio"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"testing"

	"hermes/backend/browser"
	"hermes/backend/browser/browsertest"
	"hermes/backend/config"
)

const debuggerToken = "made-up-debugger-token-0001"

// browserUser has settings that keep any browser that Hermes starts on this machine.
func browserUser(t *testing.T, more string) *user {
	settings := browsertest.Settings(t)
	return newUser(t, fmt.Sprintf("browser: {executable: %q, args: [%q], %s}", settings.Executable, settings.Args[0], more))
}

// behindToken is a hosted browser's front door.
func behindToken(t *testing.T, debugger string) string {
	target, _ := url.Parse(debugger)
	proxy := httputil.NewSingleHostReverseProxy(target)
	proxy.Transport = &http.Transport{DisableKeepAlives: true}
	door := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Query().Get("token") != debuggerToken {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		r.URL.RawQuery = ""
		proxy.ServeHTTP(w, r)
	}))
	t.Cleanup(door.Close)
	return door.URL
}

func noDebugger(t *testing.T) string {
	server := httptest.NewServer(http.NotFoundHandler())
	t.Cleanup(server.Close)
	return server.URL
}

func (u *user) toolsUseOwnBrowser() bool {
	return u.engine.Browsers.ForTools(u.chat.ID()) == u.engine.Browsers.Own(u.chat.ID())
}

// browse opens an address where the tools would.
func (u *user) browse(address string) error {
	tab, err := u.engine.Browsers.ForTools(u.chat.ID()).NewTab()
	u.must(err)
	return tab.Go(u.Context(), browser.Address{URL: address})
}

func TestSlashBrowserConnectsAndDisconnects(t *testing.T) {
	u := browserUser(t, "")
	debugger, _ := browsertest.Running(t)
	door, own := behindToken(t, debugger), httptest.NewServer(http.NotFoundHandler())
	defer own.Close()
	var port int
	_, _ = fmt.Sscanf(own.URL, "http://127.0.0.1:%d", &port)
	u.engine.Browsers.Forbid(port)

	u.has(u.enter("/browser").Text, "own browser")
	u.has(u.enter("/browser disconnect").Text, "No browser was connected")
	u.has(u.refused("/browser conect"), "usage")
	u.has(u.refused("/browser connect ftp://127.0.0.1:0"), "looks like")

	said := u.enter("/browser CONNECT "+door+"?token="+debuggerToken).Text + u.enter("/browser status").Text
	u.has(said, "Connected to", door, "use the browser at "+door)
	u.lacks(said+u.engine.secrets.Mask(debuggerToken), debuggerToken)
	u.equal(u.toolsUseOwnBrowser(), false)
	u.must(u.browse(browsertest.Serve(t, map[string]string{"/": "hello"})))
	u.equal(u.browse(own.URL), browser.ErrOwnPort)
	u.equal(u.engine.Browsers.Own(u.chat.ID()).Browser().Version(), "")

	u.has(u.enter("/browser disconnect").Text, "Disconnected")
	u.equal(u.toolsUseOwnBrowser(), true)
}

func TestAConfiguredBrowserIsUsedAndItsTokenHidden(t *testing.T) {
	debugger, _ := browsertest.Running(t)
	door := behindToken(t, debugger)
	u := browserUser(t, "cdp_url: '"+door+"?token="+debuggerToken+"'")
	u.equal(u.engine.secrets.Mask(debuggerToken), "[redacted secret]")
	u.must(u.browse(browsertest.Serve(t, map[string]string{"/": "hello"})))
	u.enter("/browser disconnect")
	u.equal(u.toolsUseOwnBrowser(), true)
	u.has(u.enter("/browser connect").Text, "Connected to", door)

	for _, wrong := range []string{door + "?token=short", "ws" + strings.TrimPrefix(door, "http") + "/x?token=short", "ws://127.0.0.1:0/x?token=short"} {
		u.must(config.Set(u.home, config.Setting{Key: "browser.cdp_url", Value: wrong}))
		said := u.enter("/browser status").Text + fmt.Sprint(u.browse("about:blank"))
		u.has(said, "cannot connect", "cannot connect")
		u.lacks(said, "short")
	}
}

func TestWithoutADebuggerAVisibleBrowserOpens(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("it would open on the developer's own screen")
	}
	u, address := browserUser(t, ""), noDebugger(t)
	u.has(u.refused("/browser connect "+address), address, "not a browser's debugging port", "no display")
	u.equal(u.toolsUseOwnBrowser(), true)

	xvfb := exec.Command("Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset")
	out, err := xvfb.StdoutPipe()
	u.must(err)
	u.must(xvfb.Start())
	defer func() {
		u.enter("/browser disconnect")
		u.engine.Browsers.closing.Wait()
		_ = xvfb.Process.Signal(os.Interrupt)
		_ = xvfb.Wait()
	}()
	display, err := bufio.NewReader(out).ReadString('\n')
	u.must(err)
	u.must(config.SetEnv(u.home, "DISPLAY", ":"+strings.TrimSpace(display)))

	for range 2 {
		u.has(u.enter("/browser connect "+address).Text, "Hermes opened one")
		u.equal(len(u.engine.Browsers.ForTools(u.chat.ID()).Tabs()), 1)
	}
	u.has(u.enter("/browser").Text, "visible browser")
	u.must(u.browse(browsertest.Serve(t, map[string]string{"/": "hello"})))
	u.equal(u.engine.Browsers.ForTools(u.chat.ID()).State().Throwaway, false)
}
