package diff

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestMerge(t *testing.T) {
	for _, c := range []struct{ name, base, ours, theirs, want string }{
		{"apart", "a\nb\nc\n", "A\nb\nc\n", "a\nb\nC\n", "A\nb\nC\n"},
		{"neighbours", "a\nb\n", "A\nb\n", "a\nB\n", "A\nB\n"},
		{"the same change", "a\nb\n", "A\nb\n", "A\nb\n", "A\nb\n"},
		{"CRLF and a BOM", "\ufeffa\r\nb\r\nc", "\ufeffa\r\nb\r\nC", "\ufeffA\r\nb\r\nc", "\ufeffA\r\nb\r\nC"},
		{"a last line that no longer is", "a\r\nb\r\n", "a\r\nb\r\nc\r\n", "a\r\nB", "a\r\nB\r\nc\r\n"},
		{"the same line", "a\n", "b\n", "c\n", "conflict"},
		{"two additions in one place", "a\n", "a\nb\n", "a\nc\n", "conflict"},
		{"an edit inside a removal", "a\nb\nc\nd\n", "a\nb\nx\nc\nd\n", "a\nd\n", "conflict"},
		{"binary", "\x00\na\nb\n", "\x00\nA\nb\n", "\x00\na\nB\n", "conflict"},
	} {
		got, ok := Merge([]byte(c.base), []byte(c.ours), []byte(c.theirs))
		if !ok {
			got = []byte("conflict")
		}
		if string(got) != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestMergeKeepsOneEditAmongAThousand(t *testing.T) {
	var base, theirs strings.Builder
	for i := range 1000 {
		fmt.Fprintf(&base, "kept %d\nold %d\n", i, i)
		fmt.Fprintf(&theirs, "kept %d\nnew %d\n", i, i)
	}
	edit := func(text string) []byte { return []byte(strings.Replace(text, "kept 500\n", "mine\n", 1)) }
	if got, _ := Merge([]byte(base.String()), edit(base.String()), []byte(theirs.String())); !slices.Equal(got, edit(theirs.String())) {
		t.Errorf("got %d bytes", len(got))
	}
}

func TestMergingWithNoChangeGivesTheOtherSide(t *testing.T) {
	text := rapid.StringOf(rapid.SampledFrom([]rune("abc\n\n\r")))
	rapid.Check(t, func(t *rapid.T) {
		a, b := []byte(text.Draw(t, "a")), []byte(text.Draw(t, "b"))
		if got, ok := Merge(a, a, b); !ok || !slices.Equal(got, b) {
			t.Fatalf("got %q, %v", got, ok)
		}
	})
}

func TestCompare(t *testing.T) {
	p := Compare([]byte("a\n-- b\n"), []byte("a\n++ c\nd"))
	if want := "@@ -1,2 +1,3 @@\n a\n--- b\n+++ c\n+d\n\\ No newline at end of file\n"; p.Added != 2 || p.Removed != 1 || p.Hunks[0].Text != want {
		t.Errorf("got %+v", p)
	}
	if p := Compare(nil, []byte("\x00")); p.Note != NoteBinary {
		t.Errorf("got %+v", p)
	}
	if p := Compare(nil, []byte(strings.Repeat("x\n", MaxSize/2))); p.Note != NoteTooLarge || p.Hunks != nil || p.Added != MaxSize/2 {
		t.Errorf("got %q, %d hunks, %d lines", p.Note, len(p.Hunks), p.Added)
	}
}

func TestAnyPathSurvivesJSON(t *testing.T) {
	for _, path := range []Path{"plain é.txt", "caf\xe9.txt", `"quoted"`} {
		var back Path
		data, _ := json.Marshal(path)
		if err := json.Unmarshal(data, &back); err != nil || back != path {
			t.Errorf("%q came back as %q, %v", path, back, err)
		}
	}
}
