package search

import (
	"context"
	"fmt"
	"io"
	"io/fs"
	"path"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode/utf8"
)

// Remote is the disk of another machine. It narrows the files down where they
// are, and the globs and the matcher here have the last word.
type Remote interface {
	Stat(path string) (fs.FileInfo, error)
	Resolve(path string) string
	// List returns the files below root that are not ignored, by their paths from there.
	List(root string, hidden bool) ([]string, error)
	// Fetch yields, in order, the files among paths that hold one of the words in either case.
	Fetch(paths, words []string, yield func(path string, text io.Reader) bool) error
}

func (t Tree) remoteFiles(ctx context.Context, g glob) ([]string, error) {
	info, err := t.Remote.Stat(t.Root)
	if err != nil {
		return nil, err
	}
	w := walker{Tree: t, glob: g, resolved: t.Remote.Resolve(t.Root)}
	if err := w.check(info); err != nil {
		return nil, err
	}
	if !info.IsDir() {
		return slices.DeleteFunc([]string{t.Root}, func(root string) bool { return !g.selects(path.Base(root)) }), nil
	}
	names, err := t.Remote.List(t.Root, strings.Contains("/"+g.pattern, "/."))
	if err != nil && ctx.Err() == nil {
		return nil, fmt.Errorf("cannot list %s: %w", t.Root, err)
	}
	names = slices.DeleteFunc(names, func(rel string) bool {
		return !g.selects(rel) || slices.ContainsFunc(strings.FieldsFunc(rel, func(r rune) bool { return r == '/' }), g.hides) || w.skips(rel)
	})
	slices.SortFunc(names, func(a, b string) int { return slices.Compare(strings.Split(a, "/"), strings.Split(b, "/")) })
	for i, rel := range names {
		names[i] = path.Join(t.Root, rel)
	}
	return slices.Compact(names), nil // git lists a file once for each side of a conflict
}

// grepRemote collects its results before it returns, so that a lost connection is not taken for their end.
func (t Tree) grepRemote(ctx context.Context, m *matcher, paths []string) (files []File, err error) {
	parsed, err := syntax.Parse(m.Pattern, syntax.Perl)
	if err != nil {
		return nil, err
	}
	err = t.Remote.Fetch(paths, needles(parsed), func(path string, text io.Reader) bool {
		if f := m.scan(ctx, path, text); f.Matches > 0 {
			files = append(files, f)
		}
		return ctx.Err() == nil
	})
	if ctx.Err() != nil {
		return files, nil //nolint:nilerr // as on this machine, it ends early
	}
	return files, err
}

// needles returns texts of which every match holds one. The empty text is in everything.
func needles(re *syntax.Regexp) []string {
	shortest := func(words []string) int {
		return len(slices.MinFunc(words, func(a, b string) int { return len(a) - len(b) }))
	}
	best := []string{""}
	switch re.Op {
	case syntax.OpLiteral: // of which plain ASCII is safe in any locale and case
		for word := range strings.FieldsFuncSeq(string(re.Rune), func(r rune) bool { return r < ' ' || r >= utf8.RuneSelf }) {
			if len(word) > len(best[0]) {
				best[0] = word
			}
		}
	case syntax.OpConcat, syntax.OpCapture, syntax.OpPlus:
		for _, sub := range re.Sub {
			if words := needles(sub); shortest(words) > shortest(best) {
				best = words
			}
		}
	case syntax.OpAlternate:
		best = nil
		for _, sub := range re.Sub {
			best = append(best, needles(sub)...)
		}
	}
	return best
}
