// Package browsertest gives tests a real browser that can reach only this machine.
package browsertest

import (
	"context"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"
	"time"

	"hermes/backend/browser"
)

// Settings name the browser in CHROME_BIN, or else the installed one. Its proxy
// is a server of the test's own that refuses everything; loopback needs no proxy.
func Settings(t testing.TB) browser.Settings {
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusBadGateway) }))
	t.Cleanup(proxy.Close)
	return browser.Settings{Executable: os.Getenv("CHROME_BIN"), Args: []string{"--proxy-server=" + proxy.URL}}
}

// New returns a browser with a throwaway profile, which is closed when the test ends.
func New(t testing.TB, extensions ...browser.Extension) *browser.Browser {
	settings := Settings(t)
	b := browser.New(browser.Options{Settings: func() browser.Settings { return settings }, Downloads: t.TempDir(), Extensions: extensions})
	t.Cleanup(b.Close)
	return b
}

// Serve serves HTML by path, and returns the server's URL. In the pages, $OTHER
// stands for the same server as another site, whose frames get their own process.
func Serve(t testing.TB, pages map[string]string) string {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		html, ok := pages[r.URL.Path]
		if !ok {
			http.NotFound(w, r)
			return
		}
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		other := "http://" + strings.Replace(r.Host, "127.0.0.1", "localhost", 1)
		_, _ = w.Write([]byte("<!doctype html>" + strings.ReplaceAll(html, "$OTHER", other)))
	}))
	t.Cleanup(server.Close)
	return server.URL
}

// Until waits for a window to come to a state. The deadline only keeps a test from hanging.
func Until(t testing.TB, w *browser.Window, what string, reached func() bool) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	for changed := w.Changed(); !reached(); changed = w.Changed() {
		select {
		case <-changed:
		case <-ctx.Done():
			t.Fatalf("gave up waiting until %s; the window is %+v", what, w.State())
		}
	}
}
