package post

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf16"
	"unicode/utf8"

	"pgregory.net/rapid"
)

// within counts as Telegram does, and has an exclamation mark take two units, as an escape would.
func within(limit int) func(string) bool {
	return func(text string) bool { return len(utf16.Encode([]rune(text)))+strings.Count(text, "!") <= limit }
}

func TestSplitPrefersBreaksAndReopensCode(t *testing.T) {
	for text, want := range map[string][]string{
		"\n  \n": nil,
		"One two three four five.\n\nSix seven eight nine ten.":     {"One two three four five.", "Six seven eight nine ten."},
		"```go\nfirst := 1\n\tsecond := 2\n\tthird := 3\n```\nEnd.": {"```go\nfirst := 1\n\tsecond := 2\n```", "```go\n\tthird := 3\n```\nEnd."},
		strings.Repeat("😀", 20):                                     {strings.Repeat("😀", 18), "😀😀"},
	} {
		if got := Split(text, within(36)); !slices.Equal(got, want) {
			t.Errorf("%q gave %q", text, got)
		}
	}
}

func TestSplitLosesNothingAndEveryPieceFits(t *testing.T) {
	bits := []string{"word", " ", "\n", "\n\n", "\r\n", "!", "😀", "é", `\`, "\n```\n", "\n```sh\n", "\n~~~~\n", "`", "**", ". "}
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(rapid.SampledFrom(bits), 0, 400).Draw(t, "text"), "")
		checkSplit(t, text, rapid.IntRange(100, 200).Draw(t, "limit"))
	})
}

func FuzzSplit(f *testing.F) {
	f.Add("```go\n" + strings.Repeat("x := `😀`!\n", 30) + "```\n" + strings.Repeat(`\`, 150))
	f.Fuzz(func(t *testing.T, text string) { checkSplit(t, strings.ToValidUTF8(text, ""), 120) })
}

func checkSplit(t interface{ Fatalf(string, ...any) }, text string, limit int) {
	fits := within(limit)
	pieces := Split(text, fits)
	for _, piece := range pieces {
		if !fits(piece) || !utf8.ValidString(piece) || strings.TrimSpace(piece) == "" {
			t.Fatalf("a piece is %q", piece)
		}
	}
	// Only white space may go, and only fences may come.
	rest := strings.Join(pieces, "")
	for _, r := range strings.Join(strings.Fields(text), "") {
		var found bool
		if _, rest, found = strings.Cut(rest, string(r)); !found {
			t.Fatalf("%q is lost from %q", r, pieces)
		}
	}
}
