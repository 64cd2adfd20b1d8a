package tour

import (
	"errors"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"testing"
	"testing/fstest"

	"hermes/backend/browser"
	"hermes/backend/browser/browsertest"
)

// counter stands in for the built script, which frontend/e2e/tour.spec.ts tests. It reports the commands that it has had.
var counter = fstest.MapFS{ScriptName: {Data: []byte(`
	const had = [];
	globalThis.hermesTour = (c) => (had.push(c.action), { note: had.join(" "), title: c.steps?.[0].text });
	// a last line that is a comment`)}}

func TestScriptIsGivenOnceToEachDocument(t *testing.T) {
	site := browsertest.Serve(t, map[string]string{
		"/":     `<meta http-equiv="Content-Security-Policy" content="default-src 'none'"><p id="hermesTour">`,
		"/next": `<p>Next`,
	})
	w := browsertest.New(t).NewWindow()
	open := func(tab *browser.Tab, path string) {
		t.Helper()
		if err := tab.Go(t.Context(), browser.Address{URL: site + path}); err != nil {
			t.Fatal(err)
		}
	}
	newTab := func() *browser.Tab {
		t.Helper()
		tab, err := w.NewTab()
		if err != nil {
			t.Fatal(err)
		}
		return tab
	}
	do := func(c Command, want string) Outcome {
		t.Helper()
		o, err := InPage(t.Context(), w, counter, c)
		if err != nil || o.Note != want {
			t.Fatalf("%s gave %+v, %v; want the note %q", c.Action, o, err, want)
		}
		return o
	}

	first := newTab()
	open(first, "/")
	do(Command{Action: Stop}, "") // with no script there, there is nothing to stop
	do(Command{Action: "targets"}, "targets")
	const text = "`${1}` </script> \"}); alert(1) //"
	if o := do(Command{Action: "show", Steps: []Step{{Text: text}}}, "targets show"); o.Title != text || o.URL != site+"/" {
		t.Errorf("got %+v", o)
	}

	open(newTab(), "/next")
	do(Command{Action: Stop}, "")
	first.Select()
	do(Command{Action: "targets"}, "targets show stop targets")

	open(first, "/next")
	do(Command{Action: "targets"}, "targets")
}

func TestReasonsForNoTour(t *testing.T) {
	w := browsertest.New(t).NewWindow()
	for name, c := range map[string]struct {
		assets fs.FS
		want   error
	}{
		"no front end":     {nil, ErrNoScript},
		"an unbuilt one":   {fstest.MapFS{".keep": {}}, ErrNoScript},
		"an empty preview": {counter, ErrNoPage},
	} {
		if _, err := InPage(t.Context(), w, c.assets, Command{Action: "targets"}); !errors.Is(err, c.want) {
			t.Errorf("%s: got %v", name, err)
		}
	}

	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Security-Policy", "sandbox")
		_, _ = io.WriteString(w, "<!doctype html><p>Hello")
	}))
	t.Cleanup(site.Close)
	tab, err := w.NewTab()
	if err == nil {
		err = tab.Go(t.Context(), browser.Address{URL: site.URL})
	}
	if err == nil {
		_, err = InPage(t.Context(), w, counter, Command{Action: "targets"})
	}
	if !errors.Is(err, ErrSandboxed) {
		t.Errorf("a sandboxed page: got %v", err)
	}
}
