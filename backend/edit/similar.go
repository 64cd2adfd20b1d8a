package edit

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"

	"hermes/backend/redact"
	"hermes/backend/textfile"
)

const minSimilarity = 0.8

// findSimilar tries the two strategies that accept different words. They need
// a single candidate, whatever replace_all says.
func (c change) findSimilar(ctx context.Context, text string, from int) (match, error) {
	if strings.Contains(c.old, redact.Mark) {
		return match{}, fmt.Errorf("has %s, which only hides a secret and is not in the file; quote text beside it instead", redact.Mark)
	}
	want, _ := trimmedLines(c.old)
	have, starts := trimmedLines(text[from:])
	j := &judge{ctx: ctx, budget: 200_000_000}
	for _, s := range []struct {
		strategy Strategy
		fits     func(want, have []string) bool
	}{{BlockAnchor, j.anchored}, {ContextAware, j.linewise}} {
		m := match{change: c, strategy: s.strategy}
		for i := 0; i+len(want) <= len(have) && len(m.hits) < 2 && !j.spent(); i++ {
			if !s.fits(want, have[i:i+len(want)]) {
				continue
			}
			h := span{from + starts[i], from + starts[i+len(want)]}
			if !strings.HasSuffix(c.old, "\n") && text[h.end-1] == '\n' {
				h.end--
			}
			if !strings.Contains(text[h.start:h.end], redact.Mark) {
				m.hits = append(m.hits, h)
			}
		}
		switch {
		case ctx.Err() != nil:
			return match{}, fmt.Errorf("was not looked for: %w", ctx.Err())
		case j.spent(): // there may be a second candidate
		case len(m.hits) == 1 && !isBlank(c.old):
			return m, nil
		case len(m.hits) > 1:
			return match{}, fmt.Errorf("is not in the file, and loosely %s or more; read the file and quote it exactly", m.places(text))
		}
	}
	return match{}, c.notFound(text)
}

// trimmedLines also returns where each line starts, and then where text ends.
func trimmedLines(text string) (lines []string, starts []int) {
	starts = []int{0}
	for line := range strings.Lines(text) {
		lines = append(lines, strings.TrimSpace(line))
		starts = append(starts, starts[len(starts)-1]+len(line))
	}
	return lines, starts
}

// A judge compares lines until its budget is spent, since edit distance is
// quadratic and files may be huge or repetitive.
type judge struct {
	ctx    context.Context
	budget int // in pairs of bytes compared
}

func (j *judge) spent() bool { return j.budget < 0 || j.ctx.Err() != nil }

// anchored accepts equal first and last lines around a similar middle.
func (j *judge) anchored(want, have []string) bool {
	last := len(want) - 1
	if last < 2 || want[0] == "" || want[last] == "" || want[0] != have[0] || want[last] != have[last] {
		return false
	}
	var edits, size int
	for i := 1; i < last && !j.spent(); i++ {
		e, s := j.distance(want[i], have[i])
		edits, size = edits+e, size+s
	}
	return similarity(edits, size) >= minSimilarity
}

// linewise accepts lines that are each similar.
func (j *judge) linewise(want, have []string) bool {
	for i := range want {
		j.budget -= len(want[i])
		if j.spent() || !mayResemble(want[i], have[i], minSimilarity) || similarity(j.distance(want[i], have[i])) < minSimilarity {
			return false
		}
	}
	return true
}

// distance returns the edits between two lines and the length of the longer.
func (j *judge) distance(a, b string) (edits, size int) {
	const overhead, maxPairs = 50, 25_000_000
	size = max(utf8.RuneCountInString(a), utf8.RuneCountInString(b))
	j.budget -= overhead + size
	switch pairs := len(a) * len(b); {
	case a == b:
		return 0, size
	case pairs > maxPairs:
		return size, size
	default:
		j.budget -= pairs
		return levenshtein.ComputeDistance(a, b), size
	}
}

func similarity(edits, size int) float64 {
	if size == 0 {
		return 1
	}
	return float64(size-edits) / float64(size)
}

// mayResemble rules out most lines in linear time: two lines cannot have more
// characters in common than their bytes allow.
func mayResemble(a, b string, threshold float64) bool {
	var counts [256]int32
	for i := range len(a) {
		counts[a[i]]++
	}
	shared := 0
	for i := range len(b) {
		if counts[b[i]]--; counts[b[i]] >= 0 {
			shared++
		}
	}
	size := max(utf8.RuneCountInString(a), utf8.RuneCountInString(b))
	return similarity(size-shared, size) >= threshold
}

// notFound shows the model the part of the file that it probably meant.
func (c change) notFound(text string) error {
	const maxLines, maxChars = 30, 300
	want, _ := trimmedLines(c.old)
	have, starts := trimmedLines(text)
	first, ok := closest(want, have)
	if !ok {
		return errors.New("is not in the file, nor is anything like it; read the file again")
	}
	var out strings.Builder
	for i := max(0, first-1); i < min(len(have), first+min(len(want)+1, maxLines)); i++ {
		line := strings.TrimSuffix(text[starts[i]:starts[i+1]], "\n")
		fmt.Fprintf(&out, "\n%d|%s", i+1, textfile.Cut([]byte(line), maxChars))
	}
	return fmt.Errorf("is not in the file. Quote it exactly, without line numbers. The closest lines are:%s", &out)
}

// closest returns the line of have at which want fits best. Equal lines vote,
// by their length; if there are none, the longest line seeks its likeness.
func closest(want, have []string) (first int, ok bool) {
	const minLine, minLikeness = 4, 0.4
	index, longest := map[string]int{}, 0
	for i, line := range want {
		if len(line) >= minLine {
			index[line] = i
		}
		if len(line) > len(want[longest]) {
			longest = i
		}
	}
	votes := map[int]int{}
	for i, line := range have {
		if at, found := index[line]; found {
			start := max(0, i-at)
			if votes[start] += len(line); votes[start] > votes[first] || !ok {
				first, ok = start, true
			}
		}
	}
	if ok {
		return first, true
	}
	j, best := &judge{budget: 20_000_000}, minLikeness
	for i := 0; i < len(have) && j.budget > 0; i++ {
		j.budget -= len(want[longest])
		if !mayResemble(want[longest], have[i], best) {
			continue
		}
		if s := similarity(j.distance(want[longest], have[i])); s > best {
			first, ok, best = max(0, i-longest), true, s
		}
	}
	return first, ok
}
