package browser_test

import (
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"testing"
	"time"

	"hermes/backend/browser"
	"hermes/backend/browser/browsertest"
)

func prompt(t *testing.T, tab *browser.Tab) browser.Prompt {
	t.Helper()
	until(t, tab, "it asks", func(i browser.TabInfo) bool { return len(i.Prompts) > 0 })
	return tab.Info().Prompts[0]
}

func stoppedBy(t *testing.T, err error, kind string) {
	t.Helper()
	if asked, ok := errors.AsType[*browser.PromptError](err); !ok || asked.Kind != kind {
		t.Errorf("got %v, want to be stopped by a prompt of the kind %s", err, kind)
	}
}

func TestDialogs(t *testing.T) {
	site := serve(t, nil)
	tab := open(t, browsertest.New(t), site, "/")
	p := tab.Current()
	for script, c := range map[string]struct {
		reply        browser.Reply
		asked, title string
	}{
		"alert('Hi')":          {browser.Reply{}, "alert Hi ", "undefined"},
		"confirm('Sure?')":     {browser.Reply{Accept: true}, "confirm Sure? ", "true"},
		"confirm('Really?')":   {browser.Reply{}, "confirm Really? ", "false"},
		"prompt('Who?', 'me')": {browser.Reply{Accept: true, Text: "Zoë"}, "prompt Who? me", "Zoë"},
	} {
		run(tab, "document.title = "+script)
		q := prompt(t, tab)
		equal(t, q.Kind+" "+q.Message+" "+q.Default, c.asked)
		stoppedBy(t, p.Main().Call(patient(t), nil, "focusedElement"), q.Kind)
		must(t, p.Answer(q.ID, c.reply))
		fails(t, p.Answer(q.ID, c.reply), "no longer open")
		shows(t, tab, c.title)
	}

	eval(t, tab, "onbeforeunload = e => e.preventDefault(); document.title = 'Draft'")
	for _, leave := range []bool{false, true} {
		stoppedBy(t, send(t, tab, site+"/next"), "beforeunload")
		equal(t, tab.Info().URL, site+"/")
		must(t, p.Answer(prompt(t, tab).ID, browser.Reply{Accept: leave}))
		shows(t, tab, map[bool]string{false: "Draft", true: "/next"}[leave])
	}
}

func TestHTTPSignIn(t *testing.T) {
	locked := func(w http.ResponseWriter, r *http.Request) {
		if name, password, _ := r.BasicAuth(); password == "right" {
			fmt.Fprint(w, "<title>Hello ", name, "</title>")
			return
		}
		w.Header().Set("WWW-Authenticate", `Basic realm="Staff"`)
		w.WriteHeader(http.StatusUnauthorized)
		fmt.Fprint(w, "<title>Denied</title>")
	}
	site := serve(t, map[string]http.HandlerFunc{"/locked": locked, "/locked.png": locked})
	tab := open(t, browsertest.New(t), site, "/")
	p := tab.Current()

	run(tab, "window.stopper = new AbortController; fetch('/locked', stopper)")
	prompt(t, tab)
	run(tab, "stopper.abort()")
	until(t, tab, "the question goes with its request", func(i browser.TabInfo) bool { return len(i.Prompts) == 0 })

	run(tab, "new Image().src = `http://localhost:${location.port}/locked.png`")
	logs(t, tab, "/locked.png: ")
	equal(t, len(tab.Info().Prompts), 0)
	run(tab, "new Image().src = '/locked.png'")
	equal(t, prompt(t, tab).From, site)

	stoppedBy(t, send(t, tab, site+"/locked"), browser.SignIn)
	q := prompt(t, tab)
	equal(t, q.From+" "+q.Message, site+" Staff")
	must(t, p.Answer(q.ID, browser.Reply{}))
	shows(t, tab, "Denied")

	must(t, tab.Reload(patient(t)))
	for _, password := range []string{"wrong", "right"} {
		must(t, p.Answer(prompt(t, tab).ID, browser.Reply{Accept: true, Text: "ada", Password: password}))
	}
	shows(t, tab, "Hello ada")
}

func TestFileChooser(t *testing.T) {
	dir := folder(t, map[string]string{"a.txt": "one", "é b.txt": "two"})
	site := browsertest.Serve(t, map[string]string{"/": `<title>Upload</title><input type=file multiple
		onchange="Promise.all([...files].map(f => f.text())).then(texts => document.title = texts)">`})
	tab := open(t, browsertest.New(t), site, "Upload")
	click(t, tab, "left", 0)
	q := prompt(t, tab)
	equal(t, q.Kind == browser.ChooseFile && q.Multiple, true)
	must(t, tab.Current().Main().Call(patient(t), nil, "focusedElement")) // the page goes on meanwhile
	must(t, tab.Current().Answer(q.ID, browser.Reply{Accept: true, Files: []string{dir + "a.txt", dir + "é b.txt"}}))
	shows(t, tab, "one,two")
}

func TestDownloads(t *testing.T) {
	dir := folder(t, map[string]string{"old/a.txt": "", "recent/a.txt": ""})
	must(t, os.Chtimes(dir+"old", time.Time{}, time.Now().AddDate(0, -1, 0)))
	abandoned := make(chan struct{})
	site := serve(t, map[string]http.HandlerFunc{
		"/report": func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Disposition", `attachment; filename="../q 1.csv"`)
			w.Header().Set("Content-Type", "text/csv")
			fmt.Fprint(w, "a,b")
		},
		"/endless": func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Content-Type", "application/zip")
			_, _ = w.Write(make([]byte, 1<<16))
			<-r.Context().Done()
			close(abandoned)
		},
	})
	tab := open(t, start(t, browser.Options{Downloads: dir}, 0), site, "/")
	w := tab.Window()
	left, _ := filepath.Glob(dir + "*")
	equal(t, fmt.Sprint(left), fmt.Sprint([]string{dir + "recent"}))

	take := func(state string) browser.Download {
		t.Helper()
		browsertest.Until(t, w, "a download is "+state, func() bool { d := w.State().Downloads; return len(d) == 1 && d[0].State == state })
		d, _ := w.TakeDownload(w.State().Downloads[0].ID)
		return d
	}
	for _, begin := range []func(){func() { must(t, send(t, tab, site+"/report")) }, func() { run(tab, "open('/report')") }} {
		begin()
		d := take("completed")
		data, _ := os.ReadFile(d.Path)
		equal(t, string(data), "a,b")
		equal(t, d.Path, filepath.Join(dir, filepath.Base(filepath.Dir(d.Path)), d.Name))
		equal(t, filepath.Ext(d.Name), ".csv")
		browsertest.Until(t, w, "no empty tab is left", func() bool { return len(w.Tabs()) == 1 })
		equal(t, tab.Info().URL, site+"/")
	}
	must(t, send(t, tab, site+"/endless"))
	take("inProgress")
	select {
	case <-abandoned:
	case <-patient(t).Done():
		t.Error("a download that was taken away went on")
	}
}
