package edit

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func noise(pieces ...string) *rapid.Generator[string] {
	return rapid.Map(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 12), func(s []string) string { return strings.Join(s, "") })
}

func TestOnlyTheEditedLineChanges(t *testing.T) {
	around := noise("a", " ", "\t", "\n", "\r\n", "\r", "\xff", "\ufeff", "“", "…", "--")
	rapid.Check(t, func(t *rapid.T) {
		head, tail := around.Draw(t, "head")+"\n", around.Draw(t, "tail")
		indent := rapid.SampledFrom([]string{"", "  ", "\t"}).Draw(t, "indent")
		ending := rapid.SampledFrom([]string{"\n", "\r\n"})
		head += indent + "first line of the block" + ending.Draw(t, "first") + indent
		tail = ending.Draw(t, "second") + indent + "third line of the block" + ending.Draw(t, "third") + tail

		misquote := rapid.SampledFrom([][2]string{
			{"", ""}, {"\n", "  \n"}, {" of ", "   of "}, {"\n", "\r\n"}, {"third", "thurd"}, {"line of the t", "line of txe t"},
		}).Draw(t, "misquote")
		margin := rapid.SampledFrom([]string{indent, "", "      "}).Draw(t, "margin")
		quote := func(s string) string { return margin + strings.ReplaceAll(s, misquote[0], misquote[1]) }
		first, old, third := quote("first line of the block\n"), quote("line of the target\n"), quote("third line of the block\n")
		repl := margin + "changed\n"

		text, want := head+"line of the target"+tail, head+"changed"+tail
		if got, err := Replace(t.Context(), text, first+old+third, first+repl+third, false); err != nil || got.Text != want {
			t.Fatalf("Replace gave %q, %v; want %q", got.Text, err, want)
		}
		if got, err := update(t.Context(), text, fmt.Sprintf(" %s-%s+%s %s", first, old, repl, third)); err != nil || got != want {
			t.Fatalf("Apply gave %q, %v; want %q", got, err, want)
		}
	})
}

func TestExactReplaceAllIsLiteral(t *testing.T) {
	text := noise("a", "b", " ", "\n", "\xff")
	rapid.Check(t, func(t *rapid.T) {
		old, repl := text.Draw(t, "old")+"b", text.Draw(t, "repl")+"!"
		file := text.Draw(t, "head") + old + text.Draw(t, "tail")
		got, err := Replace(t.Context(), file, old, repl, true)
		if want := strings.ReplaceAll(file, old, repl); err != nil || got.Text != want {
			t.Fatalf("got %q, %v; want %q", got.Text, err, want)
		}
	})
}

func TestAnyEditSparesUnquotedLines(t *testing.T) {
	const head, tail = "\xfe<<<<\r\n", "\n>>>>\xfe"
	text := noise("a", "bb", " ", "\t", "\n", "\n", "\r\n", `\n`, "…", ".", "-")
	rapid.Check(t, func(t *rapid.T) {
		file, old, repl := head+text.Draw(t, "file")+tail, text.Draw(t, "old"), text.Draw(t, "repl")
		check := func(got string, err error) {
			if err == nil && (!strings.HasPrefix(got, "\xfe<<<<") || !strings.HasSuffix(got, ">>>>\xfe")) {
				t.Fatalf("got %q", got)
			}
		}
		r, err := Replace(t.Context(), file, old, repl, rapid.Bool().Draw(t, "all"))
		check(r.Text, err)
		check(update(t.Context(), file, "-"+strings.ReplaceAll(old, "\n", "\n-")+"\n+"+strings.ReplaceAll(repl, "\n", "\n+")))
	})
}

func FuzzPatch(f *testing.F) {
	f.Add("a\r\nb\n", "@@ a\n-b\n+c\n*** End of File")
	f.Add("\tif a {\n", " if a {\n+b\n*** Move to: g\n*** Add File: h\n+x")
	f.Fuzz(func(t *testing.T, text, hunks string) {
		const head = "\xfe\xfd a line that no patch quotes \xfc\n"
		got, err := update(t.Context(), head+text, hunks)
		if err == nil && !strings.Contains(got, head[:len(head)-1]) && !strings.Contains(hunks, "quotes") {
			t.Fatalf("got %q", got)
		}
	})
}
