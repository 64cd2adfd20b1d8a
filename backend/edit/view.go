package edit

import (
	"sort"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A view is text with some differences folded away, which remembers where
// each of its offsets lies in the source.
type view struct {
	text  string
	folds []folded
}

// folded is a span of a view that stands for other bytes, which end at sourceEnd.
type folded struct {
	span
	sourceEnd int
}

type span struct{ start, end int }

// A rule says what stands for the n bytes at text[i]. Zero n keeps the byte.
type rule func(text string, i int) (n int, with string)

func fold(source string, r rule) view {
	var v view
	var out strings.Builder
	copied := 0
	for i := 0; i < len(source); {
		n, with := r(source, i)
		if n == 0 || source[i:i+n] == with {
			i += max(n, 1)
			continue
		}
		out.WriteString(source[copied:i])
		out.WriteString(with)
		i += n
		copied = i
		v.folds = append(v.folds, folded{span{out.Len() - len(with), out.Len()}, i})
	}
	if copied == 0 {
		return view{text: source}
	}
	out.WriteString(source[copied:])
	v.text = out.String()
	return v
}

// source maps a span back. Where bytes were dropped, an offset means the place
// before them. It is not ok if the span begins or ends inside a fold.
func (v view) source(s span) (_ span, ok bool) {
	ok = true
	offset := func(at int) int {
		i := sort.Search(len(v.folds), func(i int) bool { return v.folds[i].start >= at })
		if i == 0 {
			return at
		}
		f := v.folds[i-1]
		ok = ok && at >= f.end
		return f.sourceEnd + at - f.end
	}
	s = span{offset(s.start), offset(s.end)}
	return s, ok
}

func verbatim(string, int) (int, string) { return 0, "" }

func crlf(text string, i int) (int, string) {
	if strings.HasPrefix(text[i:], "\r\n") {
		return 2, "\n"
	}
	return 0, ""
}

func trimLines(text string, i int) (int, string) {
	run := indentOf(text[i:])
	if startsLine(text, i) || endsLine(text, i+len(run)) {
		return len(run), ""
	}
	return len(run), run
}

func collapseBlanks(text string, i int) (int, string) { return len(indentOf(text[i:])), " " }

func dropIndent(text string, i int) (int, string) {
	if startsLine(text, i) {
		return len(indentOf(text[i:])), ""
	}
	return 0, ""
}

func typography(text string, i int) (int, string) {
	if strings.HasPrefix(text[i:], "--") { // as people type a long dash
		return 2, "-"
	}
	if text[i] < utf8.RuneSelf {
		return 0, ""
	}
	switch r, n := utf8.DecodeRuneInString(text[i:]); {
	case strings.ContainsRune("‘’‚‛", r):
		return n, "'"
	case strings.ContainsRune("“”„‟", r):
		return n, `"`
	case r == '…':
		return n, "..."
	case r == '−' || unicode.Is(unicode.Pd, r):
		return n, "-"
	case unicode.Is(unicode.Zs, r):
		return n, " "
	}
	return 0, ""
}

func indentOf(line string) string {
	n := 0
	for n < len(line) && (line[n] == ' ' || line[n] == '\t') {
		n++
	}
	return line[:n]
}

func isBlank(text string) bool { return strings.TrimSpace(text) == "" }

func startsLine(text string, i int) bool { return i == 0 || text[i-1] == '\n' }

func endsLine(text string, i int) bool { return i == len(text) || text[i] == '\n' }

func lineStart(text string, i int) int { return strings.LastIndexByte(text[:i], '\n') + 1 }

// nextLine returns where the line after the one at i starts, or the end of text.
func nextLine(text string, i int) int {
	if n := strings.IndexByte(text[i:], '\n'); n >= 0 {
		return i + n + 1
	}
	return len(text)
}

// linesBack returns the start of the nth line before the one at i.
func linesBack(text string, i, n int) int {
	for i = lineStart(text, i); n > 0 && i > 0; n-- {
		i = lineStart(text, i-1)
	}
	return i
}
