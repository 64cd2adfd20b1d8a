package browsing

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"hermes/backend/browser"
	"hermes/backend/browser/drive"
	"hermes/backend/chat"
	"hermes/backend/config"
	"hermes/backend/preview"
	"hermes/backend/redact"
	"hermes/backend/tool"
)

// The tests share one browser, and each has a window and a site of its own.
var (
	shared *browser.Browser
	driver drive.Driver
)

func TestMain(m *testing.M) {
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusBadGateway) }))
	defer proxy.Close()
	downloads, err := os.MkdirTemp("", "downloads")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(downloads)
	shared = browser.New(browser.Options{
		Settings: func() browser.Settings {
			return browser.Settings{Executable: os.Getenv("CHROME_BIN"), Args: []string{"--proxy-server=" + proxy.URL}}
		},
		Downloads: downloads, Extensions: []browser.Extension{driver.Extension(), preview.Extension()},
	})
	defer shared.Close()
	m.Run()
}

const apiKey = "key-0123456789abcdef"

// rig plays a model with both families of tools.
type rig struct {
	*testing.T
	window   *browser.Window
	runner   *tool.Runner
	settings config.Browser
	dir      string
	// analysis is the answer of the vision model, if there is one.
	analysis string
	site     *http.ServeMux
	url      string
}

func newRig(t *testing.T) *rig {
	t.Parallel()
	r := &rig{T: t, window: shared.NewWindow(), dir: t.TempDir(), site: http.NewServeMux()}
	r.settings = config.Browser{CommandTimeout: 2 * time.Minute, SnapshotThreshold: 15000}
	server := httptest.NewServer(r.site)
	r.url = server.URL
	t.Cleanup(server.Close)
	t.Cleanup(server.CloseClientConnections)
	t.Cleanup(r.window.Close)
	t.Cleanup(r.window.Hold())
	secrets := &redact.Masker{}
	secrets.Add(apiKey)
	o := Options{
		Driver: &driver, Window: func() *browser.Window { return r.window }, Settings: func() config.Browser { return r.settings },
		Dir: func() string { return r.dir }, Project: func() string { return r.dir }, Cache: t.TempDir(), Mask: secrets.Mask,
		HasFiles: func() error { return nil },
		Describe: func(context.Context, chat.Image, string) (string, error) { return r.analysis, nil },
	}
	r.runner = &tool.Runner{Tools: slices.Concat(Tools(o), PaneTools(o)), Secrets: secrets}
	return r
}

// open shows a page in the preview, and returns its list of elements.
func open(t *testing.T, html string) (*rig, reply) {
	t.Helper()
	r := newRig(t)
	return r, r.show(html)
}

func (r *rig) show(html string) reply {
	r.Helper()
	r.serve("/{$}", html)
	r.call("open_preview", "url", r.url).has("'success':true")
	return r.do("elements")
}

// serve adds a page to the site. In it, $OTHER is the same server as another
// site, and say(text) writes to a paragraph at the end.
func (r *rig) serve(path, html string) {
	other := strings.Replace(r.url, "127.0.0.1", "localhost", 1)
	r.site.HandleFunc(path, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		fmt.Fprint(w, `<!doctype html><script>function say(text) { said.textContent = text }</script>`, strings.ReplaceAll(html, "$OTHER", other), `<p id=said></p>`)
	})
}

// hold makes a path answer with a text once release is called.
func (r *rig) hold(path, text string) (release func()) {
	ctx, release := context.WithCancel(r.Context())
	r.site.HandleFunc(path, func(w http.ResponseWriter, _ *http.Request) {
		<-ctx.Done()
		fmt.Fprint(w, text)
	})
	return release
}

// impatient shortens the waits, for a test of what happens when they run out.
func (r *rig) impatient() { r.settings.CommandTimeout = 24 * time.Second }

// script runs JavaScript as the page's own, behind the model's back.
func (r *rig) script(source string) {
	r.Helper()
	const run = "(source) => document.head.appendChild(Object.assign(document.createElement('script'), { text: source })).remove()"
	if err := r.window.Active().Current().Main().Call(r.Context(), nil, run, source); err != nil {
		r.Fatal(err)
	}
}

func (r *rig) write(name, text string) string {
	r.Helper()
	path := filepath.Join(r.dir, name)
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600)); err != nil {
		r.Fatal(err)
	}
	return path
}

// call calls a tool with names and values in turn.
func (r *rig) call(name string, pairs ...any) reply {
	args := map[string]any{}
	for pair := range slices.Chunk(pairs, 2) {
		args[pair[0].(string)] = pair[1]
	}
	data, _ := json.Marshal(args)
	m := r.runner.Run(r.Context(), chat.ToolCall{Name: name, Args: string(data)}, nil)
	r.Logf("%s %s (%d ms)\n%s", name, data, m.Details.Millis, tool.Clip(m.Text, 2500))
	return reply{r.T, m}
}

func (r *rig) do(action string, pairs ...any) reply {
	return r.call("drive_preview", append(pairs, "action", action)...)
}

func (r *rig) click(ref string) reply { return r.do("click", "ref", ref) }

func (r *rig) fill(ref, text string) reply { return r.do("type", "ref", ref, "text", text) }

// reply is a tool's result. In what is looked for in it, ' stands for ".
type reply struct {
	t *testing.T
	chat.Message
}

func (r reply) contains(part string) bool {
	return strings.Contains(strings.NewReplacer(`\"`, "'", `"`, "'").Replace(r.Text), part)
}

func (r reply) has(parts ...string) reply {
	r.t.Helper()
	for _, part := range parts {
		if !r.contains(part) {
			r.t.Errorf("the result lacks %s", part)
		}
	}
	return r
}

func (r reply) lacks(parts ...string) reply {
	r.t.Helper()
	for _, part := range parts {
		if d := r.Details; r.contains(part) || strings.Contains(d.Summary+d.Subject+d.Error, part) {
			r.t.Errorf("the result has %s", part)
		}
	}
	return r
}

// says checks that the action made a line appear.
func (r reply) says(line string) reply {
	r.t.Helper()
	var result struct{ Text drive.TextChange }
	if err := json.Unmarshal([]byte(r.Text), &result); err != nil || !slices.Contains(result.Text.Appeared, line) {
		r.t.Errorf("%q did not appear", line)
	}
	return r
}

func (r reply) fails(parts ...string) reply {
	r.t.Helper()
	return r.has("'success':false").has(parts...)
}
