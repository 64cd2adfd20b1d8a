package drive

import (
	"slices"
	"unicode"
)

// differing drops the start of each line that is longer than most, as far as another line starts alike.
// Cut at its end alone, it might show nothing of what changed.
func (r *run) differing(lines, others []string, most int) []string {
	const (
		compared    = 20 // no report has room for more long lines
		context     = 24
		longestWord = 200
	)
	lines = slices.Clone(lines)
	for i, l := range lines[:min(len(lines), compared)] {
		if len(l) <= most {
			continue
		}
		text, shared := []rune(r.passwords.mask(l)), 0
		for _, other := range others[:min(len(others), compared)] {
			shared = max(shared, commonPrefix(text, []rune(r.passwords.mask(other))))
		}
		if len(text) <= most || shared < most/2 {
			continue
		}
		// Between words if it can be, since a secret that is cut in two is not masked later.
		from := shared - context
		for at := from; at >= max(0, shared-longestWord); at-- {
			if unicode.IsSpace(text[at]) {
				from = at + 1
				break
			}
		}
		lines[i] = "…" + string(text[from:])
	}
	return lines
}

func commonPrefix(a, b []rune) (n int) {
	for n < len(a) && n < len(b) && a[n] == b[n] {
		n++
	}
	return n
}
