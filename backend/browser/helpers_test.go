package browser_test

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/runtime"
	"go.uber.org/goleak"

	"hermes/backend/browser"
	"hermes/backend/browser/browsertest"
	"hermes/backend/browser/devtools"
	"hermes/backend/fsutil"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// start is browsertest.New with choices. Its settings are made once.
func start(t *testing.T, o browser.Options, idle time.Duration) *browser.Browser {
	settings := browsertest.Settings(t)
	settings.Idle = idle
	if o.Settings == nil {
		o.Settings = func() browser.Settings { return settings }
	}
	o.Downloads = cmp.Or(o.Downloads, t.TempDir())
	b := browser.New(o)
	t.Cleanup(b.Close)
	return b
}

// newTab returns a blank tab in a window that is held until the test ends.
func newTab(t *testing.T, b *browser.Browser) *browser.Tab {
	w := b.NewWindow()
	t.Cleanup(w.Close)
	t.Cleanup(w.Hold())
	tab, err := w.NewTab()
	must(t, err)
	return tab
}

// open shows an address in a new window, and waits for its title.
func open(t *testing.T, b *browser.Browser, text, title string) *browser.Tab {
	t.Helper()
	tab := newTab(t, b)
	visit(t, tab, text, title)
	return tab
}

func send(t *testing.T, tab *browser.Tab, text string) error {
	t.Helper()
	address, err := browser.Locate("", text)
	must(t, err)
	return tab.Go(patient(t), address)
}

func visit(t *testing.T, tab *browser.Tab, text, title string) {
	t.Helper()
	must(t, send(t, tab, text))
	shows(t, tab, title)
}

func shows(t *testing.T, tab *browser.Tab, title string) {
	t.Helper()
	until(t, tab, "it shows "+title, func(i browser.TabInfo) bool { return i.Awake && i.Title == title && !i.Loading })
}

func until(t *testing.T, tab *browser.Tab, what string, reached func(browser.TabInfo) bool) {
	t.Helper()
	browsertest.Until(t, tab.Window(), what, func() bool { return reached(tab.Info()) })
}

// patient only keeps a test from hanging.
func patient(t *testing.T) context.Context {
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	t.Cleanup(cancel)
	return ctx
}

// run runs script as the page's own, as if the user had clicked, and does not wait for it.
func run(tab *browser.Tab, script string) {
	devtools.Send(tab.Current().Session, runtime.Evaluate, runtime.EvaluateParams{Expression: script, UserGesture: new(true)})
}

// eval is run for a script whose value is wanted.
func eval(t *testing.T, tab *browser.Tab, script string) string {
	t.Helper()
	reply, err := devtools.Call(patient(t), tab.Current().Session, runtime.Evaluate, runtime.EvaluateParams{
		Expression: script, UserGesture: new(true), AwaitPromise: new(true), ReturnByValue: new(true),
	})
	must(t, err)
	if reply.ExceptionDetails != nil {
		t.Fatal(script, "threw", browser.Thrown(reply.ExceptionDetails))
	}
	var value any
	_ = json.Unmarshal(reply.Result.Value, &value) // undefined has none
	return fmt.Sprint(value)
}

// click clicks near the top left corner, once the page has drawn.
func click(t *testing.T, tab *browser.Tab, button input.MouseButton, modifiers int64) {
	t.Helper()
	eval(t, tab, "new Promise(drawn => requestAnimationFrame(() => requestAnimationFrame(drawn)))")
	for _, kind := range []input.DispatchMouseEventType{"mousePressed", "mouseReleased"} {
		devtools.Send(tab.Current().Session, input.DispatchMouseEvent, input.DispatchMouseEventParams{
			Type: kind, X: 12, Y: 12, Button: button, ClickCount: 1, Modifiers: modifiers,
		})
	}
}

// logs waits for an entry of the page's log that holds the text.
func logs(t *testing.T, tab *browser.Tab, text string) {
	t.Helper()
	browsertest.Until(t, tab.Window(), "it logs "+text, func() bool {
		entries, _ := tab.Current().Log(0)
		return slices.ContainsFunc(entries, func(e browser.Entry) bool { return strings.Contains(e.Kind+" "+e.Text, text) })
	})
}

// serve is for what browsertest.Serve cannot answer. Any other path gives a page with that path as its title.
func serve(t *testing.T, routes map[string]http.HandlerFunc) string {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if handle := routes[r.URL.Path]; handle != nil {
			handle(w, r)
			return
		}
		fmt.Fprintf(w, "<!doctype html><title>%s</title>", r.URL.Path)
	}))
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	return server.URL
}

// folder makes files, and returns their folder with a separator at its end.
func folder(t *testing.T, files map[string]string) string {
	dir := fsutil.Resolve(t.TempDir()) + string(filepath.Separator)
	for name, text := range files {
		write(t, dir+name, text)
	}
	return dir
}

func write(t *testing.T, path, text string) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(path), 0o700))
	must(t, os.WriteFile(path, []byte(text), 0o600))
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T comparable](t *testing.T, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}

func fails(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want an error with %q", err, want)
	}
}
