package edit

import (
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"
)

// splice replaces the hits in source, of which file is the view with LF endings.
func (m match) splice(source string, file view) string {
	s := splicer{match: m, oldLines: strings.Split(m.old, "\n"), newLines: strings.Split(m.repl, "\n")}
	s.diffs = lcs.DiffLines(s.oldLines, s.newLines)
	s.tabs = strings.Contains(file.text, "\n\t")
	usual := Ending(source)

	var out strings.Builder
	copied, eol := 0, 0
	for _, h := range m.hits {
		at, _ := file.source(h) // a line break is one byte in the view, so no hit splits it
		if m.strategy != Exact && m.strategy != EscapeNormalized {
			at.start, s.margin = widen(source, at.start, copied)
		}
		if eol <= at.start { // hits on one long line share one search for its end
			eol = nextLine(source, at.start)
		}
		ending := usual
		if source[eol-1] == '\n' {
			ending = Ending(source[max(0, eol-2):eol])
		}
		out.WriteString(source[copied:at.start])
		out.WriteString(s.rewrite(source[at.start:at.end], ending))
		copied = at.end
	}
	out.WriteString(source[copied:])
	return out.String()
}

// widen moves start back over its line's indentation, if only that precedes it.
func widen(source string, start, limit int) (_ int, margin bool) {
	if i := limit + len(strings.TrimRight(source[limit:start], " \t")); startsLine(source, i) {
		return i, true
	}
	return start, false
}

type splicer struct {
	match
	oldLines, newLines []string
	diffs              []lcs.Diff
	tabs               bool // the file indents with tabs
	margin             bool // the hit starts a line
}

// rewrite returns what replaces one hit. Lines that the model only repeated
// keep the file's own bytes, however loosely they were quoted.
func (s splicer) rewrite(hit, ending string) string {
	if toLF(hit) == s.repl {
		return hit
	}
	have := strings.Split(toLF(hit), "\n")
	// A quoted final line break also matches the end of a file that has none.
	unterminated := len(have) < len(s.oldLines)
	if unterminated {
		have = append(have, "")
	}
	raw := strings.SplitAfter(hit, "\n")
	in := s.indenter(have)

	var out strings.Builder
	pending := "" // the ending of the last line, written once another follows
	write := func(line string) {
		out.WriteString(pending)
		out.WriteString(line)
		pending = ending
	}
	pass := func(i int) {
		if i < len(raw)-1 {
			ending = Ending(raw[i])
		}
		in.learn(i)
	}
	next := 0
	keepUntil := func(end int) {
		for ; next < end; next++ {
			pass(next)
			write(have[next])
		}
	}
	for _, d := range s.diffs {
		keepUntil(d.Start)
		for i := d.ReplStart; i < d.ReplEnd; i++ {
			if next < d.End {
				pass(next)
				next++
			}
			write(in.fit(s.newLines[i], i == 0 && !s.margin))
		}
		next = d.End
	}
	keepUntil(len(have))
	if unterminated {
		return strings.TrimSuffix(out.String(), ending)
	}
	return out.String()
}
