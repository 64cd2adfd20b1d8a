package diff

import (
	"slices"
	"sort"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"
)

// An edit puts lines in the place of those from start up to end.
type edit struct {
	start, end int
	lines      []string
}

func lines(data []byte) []string { return slices.Collect(strings.Lines(string(data))) }

// edits returns what turns a into b, in order.
//
// Package lcs gives up after about a hundred differences and calls the rest one
// change, which a merge would then take for a conflict. So it gets only the
// stretches between lines that are known to match.
func edits(a, b []string) (list []edit) {
	var from pair
	for _, to := range append(anchors(a, b), pair{len(a), len(b)}) {
		if x, y := a[from.a:to.a], b[from.b:to.b]; !slices.Equal(x, y) {
			for _, d := range lcs.DiffLines(x, y) {
				list = append(list, edit{from.a + d.Start, from.a + d.End, y[d.ReplStart:d.ReplEnd]})
			}
		}
		from = pair{to.a + 1, to.b + 1}
	}
	return list
}

// A pair is the place of one line in both texts.
type pair struct{ a, b int }

// anchors returns the longest run of lines that each text has once, and both in the same order.
func anchors(a, b []string) []pair {
	inA, inB := places(a), places(b)
	type link struct {
		pair
		before *link
	}
	var ends []*link // of the best run of each length
	for i, line := range a {
		j, ok := inB[line]
		if !ok || j < 0 || inA[line] < 0 {
			continue
		}
		n := sort.Search(len(ends), func(n int) bool { return ends[n].b > j })
		l := &link{pair: pair{i, j}}
		if n > 0 {
			l.before = ends[n-1]
		}
		if n == len(ends) {
			ends = append(ends, nil)
		}
		ends[n] = l
	}
	if len(ends) == 0 {
		return nil
	}
	run := make([]pair, len(ends))
	for n, l := len(ends)-1, ends[len(ends)-1]; l != nil; n, l = n-1, l.before {
		run[n] = l.pair
	}
	return run
}

// places maps each line to its index, or to -1 if it is there more than once.
func places(lines []string) map[string]int {
	at := make(map[string]int, len(lines))
	for i, line := range lines {
		if _, seen := at[line]; seen {
			i = -1
		}
		at[line] = i
	}
	return at
}
