package search

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-pkgs/gitignore"

	"hermes/backend/fsutil"
)

// ignoreFiles are read in each folder. The last one wins.
var ignoreFiles = []string{".git/info/exclude", ".gitignore", ".ignore", ".rgignore"}

// rules are the ignore files of one folder, which override those of outer ones.
// Nil rules ignore nothing.
type rules struct {
	dir     string
	matcher *gitignore.Matcher
	outer   *rules
}

func (r *rules) ignore(path string, isDir bool) bool {
	for ; r != nil; r = r.outer {
		rel := strings.TrimPrefix(filepath.ToSlash(path[len(r.dir):]), "/")
		if isDir {
			rel += "/"
		}
		if m := r.matcher.MatchDetail(rel); m.Matched {
			return m.Ignored
		}
	}
	return false
}

// loadRules adds the ignore files of dir, if it has any, to the outer rules.
func (w walker) loadRules(outer *rules, dir string) *rules {
	const maxSize = 1 << 20
	if isRepository(dir) {
		outer = nil
	}
	var patterns []byte
	for _, name := range ignoreFiles {
		path := filepath.Join(dir, name)
		if info, err := os.Lstat(path); err != nil || !info.Mode().IsRegular() || info.Size() > maxSize || w.Skip(path) {
			continue
		}
		if text, err := fsutil.ReadText(path); err == nil {
			patterns = append(append(patterns, text...), '\n')
		}
	}
	if patterns == nil {
		return outer
	}
	matcher := gitignore.New("")
	matcher.AddPatterns(patterns, "")
	return &rules{dir: dir, matcher: matcher, outer: outer}
}

// inheritedRules are those of the folders between the root and the top of its
// repository. A root that they ignore was asked for by name, and is free of them.
func (w walker) inheritedRules() *rules {
	var above []string
	for dir := w.resolved; !isRepository(dir); above = append(above, dir) {
		if dir == filepath.Dir(dir) {
			return nil
		}
		dir = filepath.Dir(dir)
	}
	var r *rules
	for _, dir := range slices.Backward(above) {
		r = w.loadRules(r, dir)
	}
	if r.ignore(w.resolved, true) {
		return nil
	}
	return r
}

func isRepository(dir string) bool {
	_, err := os.Lstat(filepath.Join(dir, ".git"))
	return err == nil
}
