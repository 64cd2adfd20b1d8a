// Package search finds files by name and lines by regular expression.
//
// One walker chooses the files and one matcher finds the lines. Ripgrep, if it
// is installed, stands between the two and discards the files that cannot
// match. So results are the same without it, and it never sees a skipped path.
package search

import (
	"context"
	"fmt"
	"io"
	"iter"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"hermes/backend/textfile"
)

const (
	// maxLine is how much of a line is searched, and maxShown how much is returned.
	maxLine  = 4 << 20
	maxShown = 500
)

// Tree is the files below a folder, or a single file.
type Tree struct {
	// Root is absolute. It is searched even if it is hidden or ignored.
	Root string
	// Glob, if set, selects files: by name, or by their path below Root if it has a slash.
	Glob string
	// Skip reports the paths that must be neither opened nor reported.
	Skip func(path string) bool
	// Command prepares an installed program, or returns nil if there is none.
	Command func(ctx context.Context, name string, args ...string) *exec.Cmd
	// Remote is set if the tree is on another machine.
	Remote Remote
}

// Line is a line that matches, or one near it.
type Line struct {
	Path   string
	Number int
	Text   string
	Match  bool
}

// Query says which lines are wanted.
type Query struct {
	// Pattern is a regular expression in Go's syntax. It matches within a line.
	Pattern string
	// Offset and Limit choose the matches that are returned, each with Context
	// lines on either side. All matches are counted.
	Offset, Limit, Context int
}

// File is a file that has matches.
type File struct {
	Path    string
	Matches int
	Lines   []Line
}

// Grep yields the text files that match, in the order of Files. It ends early
// if ctx does.
func (t Tree) Grep(ctx context.Context, q Query) (iter.Seq[File], error) {
	re, err := regexp.Compile(q.Pattern)
	if err != nil {
		return nil, fmt.Errorf("%w (the syntax is RE2, without look-around or back-references; put \\ before a literal bracket)", err)
	}
	paths, err := t.Files(ctx)
	if err != nil {
		return nil, err
	}
	m := matcher{Query: q, re: re, scanner: textfile.Scanner{MaxLine: maxLine}}
	if t.Remote != nil {
		files, err := t.grepRemote(ctx, &m, slices.Collect(paths))
		return slices.Values(files), err
	}
	return func(yield func(File) bool) {
		for path := range t.sieve(ctx, q.Pattern, paths) {
			if f := m.file(ctx, path); ctx.Err() != nil || f.Matches > 0 && !yield(f) {
				return
			}
		}
	}, nil
}

type matcher struct {
	Query
	re      *regexp.Regexp
	scanner textfile.Scanner
	seen    int // matches so far, in all files
}

// file searches one file. A binary or unreadable one has no matches.
func (m *matcher) file(ctx context.Context, path string) File {
	f, err := os.Open(path)
	if err != nil {
		return File{Path: path}
	}
	defer f.Close()
	defer context.AfterFunc(ctx, func() { _ = f.Close() })() // some files of /proc block
	return m.scan(ctx, path, f)
}

func (m *matcher) scan(ctx context.Context, path string, f io.Reader) File {
	found := File{Path: path}
	var before []Line
	after := 0
	_ = m.scanner.Scan(ctx, f, func(n int, text []byte) bool {
		match := m.re.Match(text) && !slices.Contains(text, 0)
		if match {
			found.Matches++
			m.seen++
		}
		onPage := m.seen-m.Offset <= m.Limit
		switch {
		case match && m.seen > m.Offset && onPage:
			found.Lines = append(append(found.Lines, before...), Line{path, n, excerpt(text, m.re.FindIndex(text)[0]), true})
			before, after = nil, m.Context
		case match: // it belongs to another page, and so does what lies beyond it
			before, after = nil, 0
		case after > 0:
			found.Lines = append(found.Lines, Line{path, n, excerpt(text, 0), false})
			after--
		case m.Context > 0 && onPage:
			before = append(before[max(0, len(before)-m.Context+1):], Line{path, n, excerpt(text, 0), false})
		}
		return true
	})
	return found
}

// excerpt shortens a long line to the part around an offset.
func excerpt(line []byte, at int) string {
	const lead = maxShown / 5
	if len(line) <= maxShown || at < maxShown-lead {
		return strings.ToValidUTF8(textfile.Cut(line, maxShown), "\ufffd")
	}
	start := at - lead
	for start < at && !utf8.RuneStart(line[start]) {
		start++
	}
	return "..." + excerpt(line[start:], 0)
}
