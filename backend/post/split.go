package post

import (
	"sort"
	"strings"
	"unicode"
	"unicode/utf8"
)

// farthest bounds the search for a cut, so that a long text is not measured whole for each piece.
const farthest = 128 << 10

// Split cuts Markdown into pieces that each fit and are valid alone: a code
// block that is cut is closed, and opened again in the next piece.
func Split(text string, fits func(string) bool) (pieces []string) {
	text = strings.TrimRightFunc(strings.TrimLeft(text, "\r\n"), unicode.IsSpace)
	if fits(text) && text != "" {
		return []string{text}
	}
	var open fence
	for text != "" {
		piece := func(n int) string {
			return open.reopen() + strings.TrimRight(text[:n], "\r\n") + open.after(text[:n]).close()
		}
		n := cut(text, func(n int) bool { return fits(piece(n)) })
		if strings.TrimSpace(text[:n]) != "" {
			pieces = append(pieces, piece(n))
		}
		if open, text = open.after(text[:n]), text[n:]; open.mark == "" {
			text = strings.TrimLeft(text, "\r\n")
		}
	}
	return pieces
}

// cut returns how much of text to take: as much as fits, back to the best break in its second half.
func cut(text string, fits func(n int) bool) int {
	whole := func(n int) int {
		for n > 0 && n < len(text) && !utf8.RuneStart(text[n]) {
			n--
		}
		return n
	}
	_, least := utf8.DecodeRuneInString(text)
	most := min(len(text), farthest)
	// Markup makes length grow unevenly, so whatever is picked is measured again.
	for most > least {
		most = whole(sort.Search(most, func(n int) bool { return !fits(whole(n + 1)) }))
		if most == len(text) && fits(most) {
			return most
		}
		for _, gap := range []string{"\n\n", "\n", ". ", " "} {
			if i := strings.LastIndex(text[:most], gap) + len(gap); i > max(most/2, len(gap)) && fits(i) {
				return i
			}
		}
		if most > least && text[most-1] != '\\' && fits(most) {
			return most
		}
		most--
	}
	return least
}

// fence is the code block that is open at some point, if mark is not empty.
type fence struct{ mark, language string }

func (f fence) after(text string) fence {
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		rest := strings.TrimLeft(line, "`")
		if strings.HasPrefix(line, "~") {
			rest = strings.TrimLeft(line, "~")
		}
		switch mark := line[:len(line)-len(rest)]; {
		case len(mark) < 3 || len(line) > 40:
		case f.mark == "" && !strings.Contains(rest, "`"):
			f = fence{mark, rest}
		case f.mark != "" && rest == "" && strings.HasPrefix(mark, f.mark):
			f = fence{}
		}
	}
	return f
}

func (f fence) reopen() string {
	if f.mark == "" {
		return ""
	}
	return f.mark + f.language + "\n"
}

func (f fence) close() string {
	if f.mark == "" {
		return ""
	}
	return "\n" + f.mark
}
