//go:build unix

package filetree

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"go.uber.org/goleak"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// A folder is a Tree whose one root is app, in a temporary folder.
type folder struct {
	testing.TB
	Tree
	dir string
}

func newFolder(t testing.TB, files ...string) *folder {
	f := &folder{TB: t, dir: t.TempDir()}
	f.Tree = Tree{Roots: []string{f.path("")}, Protected: func(string) bool { return false }}
	for _, name := range files {
		f.write(name, "")
	}
	return f
}

func (f *folder) path(name string) string { return filepath.Join(f.dir, "app", name) }

func (f *folder) must(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

func (f *folder) write(name, text string) {
	f.Helper()
	f.must(os.MkdirAll(filepath.Dir(f.path(name)), 0o700))
	f.must(os.WriteFile(f.path(name), []byte(text), 0o600))
}

func (f *folder) equal(got, want string) {
	f.Helper()
	if got != want {
		f.Errorf("got %q, want %q", got, want)
	}
}

// describe ends a folder in a slash, and puts what is ignored in brackets.
func describe(l Listing) string {
	var names []string
	for _, e := range l.Entries {
		if e.Folder {
			e.Name += "/"
		}
		if e.Ignored {
			e.Name = "(" + e.Name + ")"
		}
		names = append(names, e.Name)
	}
	return strings.Join(names, " ") + l.Problem
}

func (f *folder) find(query string, folders bool) string {
	var labels []string
	for _, m := range f.Index(f.Context(), folders).Find(query).Matches {
		labels = append(labels, m.Label)
	}
	return strings.Join(labels, " ")
}

func TestListMarksWhatGitIgnores(t *testing.T) {
	f := newFolder(t, ".git/HEAD", "b.log", "A.txt", "keep.log", "dist/x", "src/dist", "src/run.log", "src/top", "src/own", "top", "local")
	f.write(".git/info/exclude", "local\n")
	f.write("src/.gitignore", "own\n!run.log")
	f.must(os.Symlink("src", f.path("link")))
	const rules = "*.log\n\n# a comment\n!keep.log\ndist/  \n/top"
	for _, saved := range []string{rules, "\ufeff" + strings.ReplaceAll(rules, "\n", "\r\n") + "\r\n"} {
		f.write(".gitignore", saved)
		f.equal(describe(f.List(f.path(""))), "(dist/) link/ src/ .gitignore A.txt (b.log) keep.log (local) (top)")
		f.equal(describe(f.List(f.path("src"))), ".gitignore dist (own) run.log top")
	}
	// A root inside a repository keeps the rules from above it.
	f.Roots = []string{f.path("src")}
	f.write("src/debug.log", "")
	f.equal(f.find("log", false), "run.log")
	f.equal(describe(f.List(f.path("gone"))), "This folder no longer exists")
}

func TestFindRanksNamesFirstAndCoversEveryRoot(t *testing.T) {
	f := newFolder(t, "main/other.go", "cmd/domain.go", "cmd/Main.go", "my_animation.js", "dist/main.js", "../lib/maine.txt", "メモ 帳.md")
	f.write(".gitignore", "dist\n")
	f.must(os.Symlink(".", f.path("circle")))
	f.Roots = append(f.Roots, f.path("../lib"))
	f.equal(f.find("MAIN", false), "cmd/Main.go lib/maine.txt cmd/domain.go main/other.go my_animation.js")
	f.equal(f.find("./cmd/", true), "cmd/ cmd/Main.go cmd/domain.go")
	f.equal(f.find("メ帳", false), "メモ 帳.md")
	f.equal(f.find("circle", true), "circle/")
	f.equal(f.find(strings.Repeat("a", 1<<20), false), "")
}

func TestFindIgnoresAccentsHoweverTheyAreStored(t *testing.T) {
	const composed, decomposed = "Relat\u00f3rio.md", "relato\u0301rios.md"
	f := newFolder(t, composed, decomposed, "other.md")
	for _, query := range []string{"relatorio", "RELAT\u00d3RIO", "relato\u0301rio"} {
		f.equal(f.find(query, false), composed+" "+decomposed)
	}
}

// watching follows a Tree as the window does.
type watching struct {
	*folder
	ctx       context.Context
	interests chan Interest
	changes   chan Change
}

func (f *folder) watch(interest Interest) watching {
	ctx, cancel := context.WithTimeout(f.Context(), time.Minute)
	w, done := watching{f, ctx, make(chan Interest), make(chan Change, 1000)}, make(chan error)
	go func() { done <- f.Watch(ctx, interest, w.interests, func(c Change) { w.changes <- c }) }()
	f.Cleanup(func() { cancel(); f.must(<-done) })
	return w
}

// until waits for a folder to be listed so, or for any word of a file.
func (w watching) until(name, listed string) {
	w.Helper()
	for {
		select {
		case c := <-w.changes:
			if c.Path == w.path(name) && (c.Listing == nil || describe(*c.Listing) == listed) {
				return
			}
		case <-w.ctx.Done():
			w.Fatalf("%q never became %q", name, listed)
		}
	}
}

func TestWatchFollowsFoldersThroughRulesAndRenames(t *testing.T) {
	f := newFolder(t, "src/a.log")
	w := f.watch(Interest{Folders: []string{f.path(""), f.path("src")}})
	w.until("src", "a.log")
	f.write("src/b", "")
	w.until("src", "a.log b")
	f.write(".gitignore", "*.log")
	w.until("src", "(a.log) b")
	f.must(os.Rename(f.path("src"), f.path("old")))
	w.until("src", "This folder no longer exists")
	f.write("src/c", "")
	w.until("src", "c")
	f.write("src/d", "")
	w.until("src", "c d")
}

func TestWatchFollowsAFileThatIsReplacedBehindALink(t *testing.T) {
	f := newFolder(t, "deep/real")
	f.must(os.Symlink("deep/real", f.path("link")))
	w := f.watch(Interest{})
	w.interests <- Interest{Files: []string{f.path("link")}}
	w.until("link", "")
	for range 2 {
		f.write("deep/swap", "new")
		f.must(os.Rename(f.path("deep/swap"), f.path("deep/real")))
		w.until("link", "")
	}
}

func BenchmarkFind(b *testing.B) {
	var index Index
	for i := range maxEntries {
		index.entries = append(index.entries, Match{Label: fmt.Sprintf("packages/part%d/src/components/Widget%d.tsx", i/100, i)})
	}
	for b.Loop() {
		index.Find("wid314")
	}
}
