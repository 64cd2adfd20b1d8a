package search

import (
	"context"
	"fmt"
	"io/fs"
	"iter"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"hermes/backend/fsutil"
)

// Files yields the paths of the tree's regular files, each folder in order of
// name. It leaves out ignored files, symbolic links, and hidden names that the
// glob does not spell with their dot. It ends early if ctx does.
func (t Tree) Files(ctx context.Context) (iter.Seq[string], error) {
	g, err := parseGlob(t.Glob)
	if err != nil {
		return nil, err
	}
	if t.Remote != nil {
		paths, err := t.remoteFiles(ctx, g)
		return slices.Values(paths), err
	}
	info, err := os.Stat(t.Root)
	if err != nil {
		return nil, err
	}
	w := walker{Tree: t, glob: g, resolved: fsutil.Resolve(t.Root)}
	if err := w.check(info); err != nil {
		return nil, err
	}
	return func(yield func(string) bool) {
		if info.IsDir() {
			w.walk(ctx, "", w.inheritedRules(), yield)
		} else if g.selects(filepath.Base(t.Root)) {
			yield(t.Root)
		}
	}, nil
}

type walker struct {
	Tree
	glob glob
	// resolved is Root without symbolic links, which must not get round Skip.
	resolved string
}

// check says why the root cannot be searched.
func (w walker) check(root fs.FileInfo) error {
	switch {
	case w.skips(""):
		return fmt.Errorf("%s is protected, and never searched", w.Root)
	case !root.IsDir() && !root.Mode().IsRegular():
		return fmt.Errorf("%s is a pipe, socket or device, not a file or directory", w.Root)
	}
	return nil
}

func (w walker) skips(rel string) bool {
	return w.Skip(filepath.Join(w.Root, rel)) || w.resolved != w.Root && w.Skip(filepath.Join(w.resolved, rel))
}

// walk visits the folder at rel, and reports whether to go on.
func (w walker) walk(ctx context.Context, rel string, rules *rules, yield func(string) bool) bool {
	dir := filepath.Join(w.resolved, rel)
	entries, _ := os.ReadDir(dir) // an unreadable folder has nothing to find
	rules = w.loadRules(rules, dir)
	for _, e := range entries {
		rel := path.Join(rel, e.Name())
		wanted := e.IsDir() || e.Type().IsRegular() && w.glob.selects(rel)
		switch {
		case ctx.Err() != nil:
			return false
		case !wanted, w.glob.hides(e.Name()), rules.ignore(filepath.Join(dir, e.Name()), e.IsDir()), w.skips(rel):
		case e.IsDir():
			if !w.walk(ctx, rel, rules, yield) {
				return false
			}
		case !yield(filepath.Join(w.Root, rel)):
			return false
		}
	}
	return true
}

type glob struct {
	pattern string
	negated bool
}

func parseGlob(text string) (glob, error) {
	pattern, negated := strings.CutPrefix(text, "!")
	if pattern == "" {
		pattern = "*"
	}
	if !doublestar.ValidatePattern(pattern) {
		return glob{}, fmt.Errorf("%q is not a valid glob; write it like *.go, src/**/*.ts or *.{c,h}", text)
	}
	if strings.HasSuffix(pattern, "/") {
		pattern += "**"
	}
	if !strings.Contains(pattern, "/") {
		pattern = "**/" + pattern
	}
	return glob{strings.TrimPrefix(pattern, "./"), negated}, nil
}

func (g glob) selects(rel string) bool {
	return doublestar.MatchUnvalidated(g.pattern, rel) != g.negated
}

func (g glob) hides(name string) bool {
	if name[0] != '.' {
		return false
	}
	for part := range strings.SplitSeq(g.pattern, "/") {
		if !g.negated && name != ".git" && strings.HasPrefix(part, ".") && doublestar.MatchUnvalidated(part, name) {
			return false
		}
	}
	return true
}
