package terminal

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"
)

func TestPlainTextDoesNotDependOnHowItIsRead(t *testing.T) {
	const raw = "\x1b[1;31mé\x1b[0m\x1b]0;title\a語\x00\b\x1b(B\x1b]8;;link\x1b\\\tok\xff\x1b]torn\nnext\xe8"
	const want = "é語\tok\ufffd\nnext\ufffd"
	for size := 1; size <= len(raw); size++ {
		var filter plainText
		var got []byte
		for piece := range slices.Chunk([]byte(raw), size) {
			got = filter.append(got, piece, false)
		}
		if got = filter.append(got, nil, true); string(got) != want {
			t.Fatalf("in pieces of %d: got %q, want %q", size, got, want)
		}
	}
}

func TestRedrawnLinesKeepTheirLastState(t *testing.T) {
	log := newLog()
	log.write([]byte("10%\r50%\r100%\r\ndone\r\nwaiting\r"))
	if got := log.Text(100); got != "100%\ndone\nwaiting" {
		t.Errorf("got %q", got)
	}
}

func TestLinesKeepTheirNumbersAfterOthersAreDropped(t *testing.T) {
	const total = 200_000
	log := newLog()
	for i := range total {
		log.write(fmt.Appendln(nil, i))
	}
	lines, first := log.Lines()
	if first == 0 || lines[0] != fmt.Sprint(first) || first+len(lines) != total {
		t.Errorf("%d lines from number %d, which is %q", len(lines), first, lines[0])
	}
}

func TestCutsNeverSplitACharacter(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		log, piece := newLog(), strings.Repeat(rapid.StringOfN(rapid.RuneFrom([]rune("aé語\n")), 1, 5, -1).Draw(t, "unit"), 1000)
		for range rapid.IntRange(1, 100).Draw(t, "writes") {
			log.write([]byte(piece))
		}
		limit := rapid.IntRange(10, 50_000).Draw(t, "limit")
		fresh, _ := log.after(0, limit)
		live := string(fresh)
		for _, got := range []string{log.Text(limit), log.Tail(limit), live} {
			if !utf8.ValidString(got) || len(got) > limit+len(gap(1<<30)) {
				t.Fatalf("got %d bytes, valid: %v", len(got), utf8.ValidString(got))
			}
		}
	})
}
