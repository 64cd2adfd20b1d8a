package checkpoint

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/git-pkgs/gitignore"

	"hermes/backend/fsutil"
)

// installed holds what is huge and can be made again, in a folder with no .gitignore too.
const installed = "node_modules/\n.venv/\n__pycache__/\n"

// rules are the ignore patterns of one folder, which override those of outer ones.
type rules struct {
	dir string
	// id stands for these patterns and the outer ones. While it is the same, so are the verdicts.
	id      string
	matcher func() *gitignore.Matcher
	outer   *rules
}

func newRules(outer *rules, dir, patterns string) *rules {
	r := &rules{dir: dir, outer: outer, id: dir + "\x00" + patterns}
	if outer != nil {
		r.id += outer.id
	}
	r.id = hashOf([]byte(r.id))
	r.matcher = sync.OnceValue(func() *gitignore.Matcher {
		m := gitignore.New("")
		m.AddPatterns([]byte(patterns), "")
		return m
	})
	return r
}

func (r *rules) ignore(path string, isDir bool) bool {
	for ; r != nil; r = r.outer {
		rel := filepath.ToSlash(strings.TrimLeft(path[len(r.dir):], `/\`))
		if isDir {
			rel += "/"
		}
		if verdict := r.matcher().MatchDetail(rel); verdict.Matched {
			return verdict.Ignored
		}
	}
	return false
}

// enter returns the rules inside dir, which has a name if has says so.
func (r *rules) enter(dir string, has func(name string) bool) *rules {
	var patterns string
	if has(".git") {
		r = newRules(nil, dir, installed)
		patterns = readPatterns(filepath.Join(dir, ".git", "info", "exclude"))
	}
	if has(".gitignore") {
		patterns += readPatterns(filepath.Join(dir, ".gitignore"))
	}
	if patterns == "" {
		return r
	}
	return newRules(r, dir, patterns)
}

func readPatterns(path string) string {
	if info, err := os.Lstat(path); err != nil || !info.Mode().IsRegular() || info.Size() > 1<<20 {
		return ""
	}
	text, _ := fsutil.ReadText(path) // without its rules, more is kept
	return text + "\n"
}

// rulesAbove returns those that root inherits from its repository. A root that
// they ignore is where the user chose to work, and is free of them.
func rulesAbove(root string) *rules {
	own := newRules(nil, root, installed)
	in := func(dir string) func(string) bool {
		return func(name string) bool { _, err := os.Lstat(filepath.Join(dir, name)); return err == nil }
	}
	dirs := []string{root}
	for dir := root; !in(dir)(".git"); dirs = append(dirs, dir) {
		if dir == filepath.Dir(dir) {
			return own
		}
		dir = filepath.Dir(dir)
	}
	r := own
	for i, dir := range slices.Backward(dirs[1:]) {
		if r = r.enter(dir, in(dir)); r.ignore(dirs[i], true) {
			return own
		}
	}
	return r
}
