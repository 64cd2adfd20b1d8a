package edit

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// Strategy is a way of finding a model's quotation in a file.
type Strategy string

// The strategies. The first that has a hit decides.
const (
	Exact                Strategy = "exact"
	LineTrimmed          Strategy = "line_trimmed"
	WhitespaceNormalized Strategy = "whitespace_normalized"
	IndentationFlexible  Strategy = "indentation_flexible"
	EscapeNormalized     Strategy = "escape_normalized"
	TrimmedBoundary      Strategy = "trimmed_boundary"
	UnicodeNormalized    Strategy = "unicode_normalized"
	BlockAnchor          Strategy = "block_anchor"
	ContextAware         Strategy = "context_aware"
)

// looser returns whichever of two strategies is tried later.
func looser(a, b Strategy) Strategy {
	order := []Strategy{
		Exact, LineTrimmed, WhitespaceNormalized, IndentationFlexible, EscapeNormalized,
		TrimmedBoundary, UnicodeNormalized, BlockAnchor, ContextAware,
	}
	if slices.Index(order, b) > slices.Index(order, a) {
		return b
	}
	return a
}

// A change replaces old by repl. Both have LF line endings.
type change struct {
	old, repl string
	// wholeLines rules out hits that start or end within a line.
	wholeLines bool
	// all is set if the change is meant for every place.
	all bool
}

// A match is where a change applies. A strategy may have rewritten the change.
type match struct {
	change
	strategy Strategy
	// hits are in order and disjoint. Each has as many lines as old.
	hits []span
	// overlaps is set if old also fits at a place that overlaps the only hit.
	overlaps bool
}

func (m match) ambiguous() bool { return len(m.hits) > 1 || m.overlaps }

// errApplied means that the file lacks the old text and has the new.
var errApplied = errors.New("is already applied")

// find looks for the change in text, from an offset that starts a line.
// Its errors are sentences that lack a subject.
func (c change) find(ctx context.Context, text string, from int) (match, error) {
	lines := c.byLine()
	attempts := []struct {
		strategy Strategy
		change   change
		rule     rule
	}{
		{Exact, c, verbatim},
		{LineTrimmed, lines, trimLines},
		{WhitespaceNormalized, c, collapseBlanks},
		{IndentationFlexible, c, dropIndent},
		{EscapeNormalized, c.unescaped(), verbatim},
		{TrimmedBoundary, c.trimmed(), verbatim},
		{UnicodeNormalized, c, typography},
	}
	for _, a := range attempts {
		if err := ctx.Err(); err != nil {
			return match{}, fmt.Errorf("was not looked for: %w", err)
		}
		m := match{change: a.change, strategy: a.strategy}
		if m.scan(text, from, a.rule); len(m.hits) > 0 {
			return m, nil
		}
	}

	// Similarity would take the neighbours of a finished edit for its target.
	switch n := c.countRepl(text[from:]); {
	case n == 0:
		return lines.findSimilar(ctx, text, from)
	case n > 1 && !c.all, strings.Contains(c.old, strings.TrimSpace(c.repl)): // it may have been there all along
		return match{}, c.notFound(text)
	}
	return match{}, errApplied
}

// countRepl counts the replacement in text, unless it is short enough to be
// there by chance.
func (c change) countRepl(text string) int {
	const distinctive = 8
	if len(strings.TrimSpace(c.repl)) < distinctive {
		return 0
	}
	m := match{change: change{old: c.repl, wholeLines: c.wholeLines}}
	m.scan(text, 0, verbatim)
	return len(m.hits)
}

// scan collects the places where text and old are equal once folded by r.
func (m *match) scan(text string, from int, r rule) {
	v := fold(text[from:], r)
	hay, needle, pad := v.text, fold(m.old, r).text, 0
	if m.strategy == TrimmedBoundary && !m.wholeLines {
		needle = strings.TrimSpace(needle)
	}
	if m.strategy != Exact && isBlank(needle) {
		return
	}
	size := len(needle)
	if m.wholeLines {
		// With the line breaks in the needle, no time goes on hits to be rejected.
		hay, needle, pad = "\n"+terminated(hay), "\n"+terminated(needle), 1
	}
	first := -1
	for at := 0; ; at += len(needle) - pad {
		i := strings.Index(hay[at:], needle)
		if i < 0 {
			break
		}
		at += i
		h, ok := v.source(span{at, min(at+size, len(v.text))})
		h = span{from + h.start, from + h.end}
		if ok && (m.strategy == Exact || !splitsWord(text, h.start) && !splitsWord(text, h.end)) {
			m.hits, first = append(m.hits, h), at
		}
	}
	if len(m.hits) == 1 {
		m.overlaps = strings.Contains(hay[first+1:min(len(hay), first+2*len(needle)-pad-1)], needle)
	}
}

func terminated(text string) string {
	if strings.HasSuffix(text, "\n") {
		return text
	}
	return text + "\n"
}

// splitsWord reports whether i lies inside a word. Only ASCII counts, since
// many scripts put no spaces between words.
func splitsWord(text string, i int) bool {
	word := func(b byte) bool { return b < utf8.RuneSelf && isWord(rune(b)) }
	return i > 0 && i < len(text) && word(text[i-1]) && word(text[i])
}

func (c change) byLine() change {
	c.wholeLines = true
	return c
}

// unescaped undoes a doubled escaping. A sequence that only repl has is
// left alone: it may well belong to a string literal.
func (c change) unescaped() change {
	for _, e := range [][2]string{{`\r\n`, "\n"}, {`\n`, "\n"}, {`\t`, "\t"}, {`\r`, "\r"}} {
		if strings.Contains(c.old, e[0]) {
			r := strings.NewReplacer(`\`+e[0], e[0], e[0], e[1])
			c.old, c.repl = r.Replace(c.old), r.Replace(c.repl)
		}
	}
	return c
}

// trimmed drops the blank lines before old and the white space after it, and
// the same from repl.
func (c change) trimmed() change {
	body := strings.TrimLeft(c.old, " \t\n")
	head := c.old[:lineStart(c.old, len(c.old)-len(body))]
	tail := body[len(strings.TrimRight(body, " \t\n")):]
	if c.wholeLines {
		tail = tail[nextLine(tail, 0):]
	}
	trim := func(s string) string { return strings.TrimSuffix(strings.TrimPrefix(s, head), tail) }
	c.old, c.repl = trim(c.old), trim(c.repl)
	return c
}

// places says where the hits of an ambiguous match are.
func (m match) places(text string) string {
	const maxListed = 8
	var lines []string
	for _, h := range m.hits[:min(len(m.hits), maxListed)] {
		lines = append(lines, strconv.Itoa(1+strings.Count(text[:h.start], "\n")))
	}
	if m.overlaps {
		return "matches overlapping places from line " + lines[0]
	}
	if len(m.hits) > maxListed {
		lines = append(lines, "...")
	}
	return fmt.Sprintf("matches %d places (lines %s)", len(m.hits), strings.Join(lines, ", "))
}
