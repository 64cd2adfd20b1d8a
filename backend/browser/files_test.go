package browser_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"hermes/backend/browser"
	"hermes/backend/browser/browsertest"
)

func TestAPreviewedPageHasItsAssetsAndFollowsTheDisk(t *testing.T) {
	const name = "dist/é 100% #1.html"
	page := `<!doctype html><script src="js/a b.js"></script><script type=module>import b from "/b.js"; document.title = a + b</script>`
	dir := folder(t, map[string]string{
		name: page, "dist/js/a b.js": "var a = 'A'", "dist/b.js": "export default 'B'", "dist/sub/index.html": "<title>Sub</title>", "notes.md": "",
	})
	tab := open(t, browsertest.New(t), dir+name+"#top", "AB")
	equal(t, tab.Info().URL, filepath.Clean(dir+name)+"#top")

	write(t, dir+"dist/js/a b.js", "var a = 'C'")
	shows(t, tab, "CB")
	write(t, dir+"saving", "<title>Replaced</title>")
	must(t, os.Rename(dir+"saving", dir+name))
	shows(t, tab, "Replaced")

	run(tab, "location = 'sub'")
	shows(t, tab, "Sub")
	equal(t, tab.Info().URL, filepath.Join(dir, "dist", "sub", "index.html"))
	must(t, os.RemoveAll(dir+"dist"))
	shows(t, tab, "")
	write(t, dir+"dist/sub/index.html", "<title>Rebuilt</title>")
	shows(t, tab, "Rebuilt")

	must(t, send(t, tab, dir+"notes.md"))
	before := tab.Info()
	equal(t, before.Awake, false)
	write(t, dir+"notes.md", "# New")
	until(t, tab, "it has a new version", func(i browser.TabInfo) bool { return i.Version > before.Version })
}

func TestAPreviewedPageGetsNothingElse(t *testing.T) {
	dir := folder(t, map[string]string{
		"site/index.html": "<title>Site</title>", "site/ok.txt": "fine", "site/.env": "secret", "site/.git/config": "secret", "site/private.txt": "secret",
		"outside.txt": "secret", "other/index.html": "<title>Other</title>", "other/a.js": "var secret",
	})
	for link, to := range map[string]string{"out.txt": "../outside.txt", "up": "..", "env.txt": ".env", "same.txt": "ok.txt"} {
		must(t, os.Symlink(to, dir+"site/"+link))
	}
	b := start(t, browser.Options{Private: func() func(string) bool {
		return func(path string) bool { return filepath.Base(path) == "private.txt" }
	}}, 0)
	other := strings.TrimSuffix(open(t, b, dir+"other/index.html", "Other").Info().Link, "index.html")
	tab := open(t, b, dir+"site/index.html", "Site")
	get := func(address string) string {
		return eval(t, tab, fmt.Sprintf("fetch(%q).then(r => r.ok ? r.text() : 'refused', () => 'refused')", address))
	}
	equal(t, get("ok.txt")+get("/same.txt"), "finefine")
	file := "file:///" + strings.TrimPrefix(filepath.ToSlash(dir), "/")
	for _, address := range []string{
		"../outside.txt", "..%2foutside.txt", "%2e%2e%5coutside.txt", ".env", "%2eenv", ".git/config", "out.txt", "up/outside.txt", "env.txt",
		"private.txt", other + "a.js", file + "outside.txt",
	} {
		if got := get(address); got != "refused" {
			t.Errorf("%s gave %q", address, got)
		}
	}
	for _, address := range []string{other + "a.js", file + "other/a.js"} {
		equal(t, eval(t, tab, fmt.Sprintf(`new Promise(done => document.head.append(Object.assign(document.createElement('script'),
			{src: %q, onload: () => done('loaded'), onerror: () => done('refused')})))`, address)), "refused")
	}
	run(tab, fmt.Sprintf("document.body.append(Object.assign(document.createElement('iframe'), {src: %q}))", other))
	logs(t, tab, "X-Frame-Options")
	tab.Current().ClearLog()
	run(tab, fmt.Sprintf("location = %q", file+"outside.txt"))
	logs(t, tab, "Not allowed to load local resource")
	fails(t, tab.Go(patient(t), browser.Address{URL: file + "outside.txt"}), "cannot be opened")
	fails(t, send(t, tab, dir+"site/private.txt"), "holds secrets")
	equal(t, tab.Info().Title, "Site")
}

func TestAPDFLoadsInTheViewer(t *testing.T) {
	dir := folder(t, map[string]string{"a b.pdf": `%PDF-1.1
1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj
2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj
3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 99 99]>>endobj
trailer<</Root 1 0 R>>`})
	tab := newTab(t, browsertest.New(t))
	must(t, send(t, tab, dir+"a b.pdf"))
	browsertest.Until(t, tab.Window(), "the viewer shows the document", func() bool {
		frames := tab.Current().Frames()
		return len(frames) == 3 && strings.HasSuffix(frames[2].URL, "a%20b.pdf")
	})
	equal(t, fmt.Sprint(tab.Info().Kind, " ", tab.Info().URL, " ", len(tab.Window().State().Downloads)), "pdf "+dir+"a b.pdf 0")
}
