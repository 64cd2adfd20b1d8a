package diff

import (
	"bytes"
	"cmp"
	"slices"
)

// Merge makes in base both the changes that lead to ours and those that lead to
// theirs. It reports false if they differ over the same lines, or if a text is binary.
func Merge(base, ours, theirs []byte) ([]byte, bool) {
	if IsBinary(base) || IsBinary(ours) || IsBinary(theirs) {
		return nil, false
	}
	old := lines(base)
	all := slices.Concat(edits(old, lines(ours)), edits(old, lines(theirs)))
	slices.SortStableFunc(all, func(x, y edit) int { return cmp.Or(x.start-y.start, x.end-y.end) })

	var merged []string
	last := edit{start: -1}
	for _, e := range all {
		samePlace := e.start == last.start && e.end == last.end
		if samePlace && slices.Equal(e.lines, last.lines) {
			continue
		}
		if samePlace || e.start < last.end {
			return nil, false
		}
		merged = append(append(merged, old[last.end:e.start]...), e.lines...)
		last = e
	}
	ending := "\n"
	if bytes.Contains(ours, []byte("\r\n")) {
		ending = "\r\n"
	}
	return join(append(merged, old[last.end:]...), ending), true
}

// join gives an ending to a line that was the last in its own text, and no longer is.
func join(lines []string, ending string) []byte {
	text := []byte{}
	for _, line := range lines {
		if len(text) > 0 && text[len(text)-1] != '\n' {
			text = append(text, ending...)
		}
		text = append(text, line...)
	}
	return text
}
