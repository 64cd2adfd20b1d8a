package search

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"os/exec"
	"regexp/syntax"
	"runtime"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// sieve passes on the paths in which ripgrep finds the pattern, or all of them
// if it is missing or fails.
func (t Tree) sieve(ctx context.Context, pattern string, paths iter.Seq[string]) iter.Seq[string] {
	room := 120_000 // for arguments, in bytes
	if runtime.GOOS == "windows" {
		room = 24_000
	}
	tree, err := syntax.Parse(pattern, syntax.Perl)
	if err != nil {
		return paths
	}
	pattern = translate(tree)
	return func(yield func(string) bool) {
		var batch []string
		size := 0
		flush := func() bool {
			for _, path := range t.ripgrep(ctx, pattern, batch) {
				if !yield(path) {
					return false
				}
			}
			batch, size = batch[:0], 0
			return true
		}
		for path := range paths {
			batch = append(batch, path)
			if size += len(path) + len(` ""`); size > room && !flush() {
				return
			}
		}
		if len(batch) > 0 {
			flush()
		}
	}
}

func (t Tree) ripgrep(ctx context.Context, pattern string, paths []string) []string {
	args := []string{"--no-config", "--no-mmap", "--files-with-matches", "--null", "--regexp=" + pattern, "--"}
	cmd := t.Command(ctx, "rg", append(args, paths...)...)
	if cmd == nil {
		return paths
	}
	out, err := cmd.Output()
	const noMatch = 1
	if exit, ok := errors.AsType[*exec.ExitError](err); err != nil && (!ok || exit.ExitCode() != noMatch || len(exit.Stderr) > 0) {
		return paths
	}
	found := map[string]bool{}
	for path := range strings.SplitSeq(string(out), "\x00") {
		found[path] = true
	}
	return slices.DeleteFunc(paths, func(path string) bool { return !found[path] })
}

// translate writes a pattern that, in ripgrep's dialect, matches at least the
// lines that re does. It spells out classes, on which the dialects disagree
// beyond ASCII, and drops anchors and word boundaries, which only narrow.
func translate(re *syntax.Regexp) string {
	subs := make([]string, len(re.Sub))
	for i, sub := range re.Sub {
		subs[i] = translate(sub)
	}
	switch re.Op {
	case syntax.OpLiteral:
		var out strings.Builder
		for _, r := range re.Rune {
			out.WriteString(class([]rune{r, r}))
		}
		if re.Flags&syntax.FoldCase != 0 {
			return "(?i:" + out.String() + ")"
		}
		return out.String()
	case syntax.OpCharClass:
		return class(re.Rune)
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		return class([]rune{0, '\n' - 1, '\n' + 1, unicode.MaxRune})
	case syntax.OpConcat, syntax.OpCapture:
		return strings.Join(subs, "")
	case syntax.OpAlternate:
		return "(?:" + strings.Join(subs, "|") + ")"
	case syntax.OpStar:
		return "(?:" + subs[0] + ")*"
	case syntax.OpPlus:
		return "(?:" + subs[0] + ")+"
	case syntax.OpQuest:
		return "(?:" + subs[0] + ")?"
	case syntax.OpRepeat:
		return fmt.Sprintf("(?:%s){%d,}", subs[0], re.Min)
	}
	return "(?:)"
}

// class writes pairs of range ends. Go reads an invalid byte as U+FFFD, so a
// class that has that character also takes any byte beyond ASCII.
func class(ranges []rune) string {
	var out strings.Builder
	invalid := false
	for r := range slices.Chunk(ranges, 2) {
		fmt.Fprintf(&out, `\x{%x}-\x{%x}`, r[0], r[1])
		invalid = invalid || r[0] <= utf8.RuneError && utf8.RuneError <= r[1]
	}
	if invalid {
		return `(?:[` + out.String() + `]|(?-u:[\x80-\xff]))`
	}
	return "[" + out.String() + "]"
}
