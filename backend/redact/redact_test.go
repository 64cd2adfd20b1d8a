package redact

import (
	"strings"
	"testing"

	"pgregory.net/rapid"
)

const (
	key      = "made-up-key-0001"
	password = `pa"ss wörd\9 made`
)

// unknown has the shape of a GitHub token.
var unknown = "ghp_" + strings.Repeat("x1", 18)

func masker() *Masker {
	m := new(Masker)
	m.Add(key, key+"-longer", password, "ollama", "")
	return m
}

func TestMask(t *testing.T) {
	for text, want := range map[string]string{
		"a" + key + "b " + key:                    "a#b #",
		key + "-longer":                           "#",
		`{"p":"pa\"ss wörd\\9 made"}`:             `{"p":"#"}`,
		"T=" + unknown + " " + unknown:            "T=# #",
		`{"output":"a\n` + unknown + `"}`:         `{"output":"a\n#"}`,
		"ollama task-list sk-learn ghp_short":     "ollama task-list sk-learn ghp_short",
		unknown + " é" + unknown + ` \` + unknown: `# é# \#`,
		"x" + unknown + " -" + unknown:            "x" + unknown + " -" + unknown,
		// Neither secret may spoil the match of the other.
		password + strings.TrimPrefix(key, "made"): "#",
	} {
		if got := masker().Mask(text); got != strings.ReplaceAll(want, "#", Mark) {
			t.Errorf("%q became %q", text, got)
		}
	}
	if got := (*Masker)(nil).Mask(unknown); got != unknown {
		t.Errorf("no Masker gave %q", got)
	}
}

func TestAStreamMasksTheSameWhereverItIsCut(t *testing.T) {
	m := masker()
	words := rapid.SampledFrom([]string{key, key[:9], key[4:], "-longer", password, password[:7], unknown, "ghp_", " ", "\n", "é", "x", `\n`})
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(words, 0, 12).Draw(t, "words"), "")
		var got strings.Builder
		stream := m.Stream(func(piece string) { got.WriteString(piece) })
		for rest := text; rest != ""; {
			n := rapid.IntRange(1, len(rest)).Draw(t, "n")
			stream.Write(rest[:n])
			rest = rest[n:]
		}
		stream.Flush()
		if got.String() != m.Mask(text) {
			t.Fatalf("got %q, want %q", got.String(), m.Mask(text))
		}
	})
}

func TestAStreamHoldsBackLittle(t *testing.T) {
	var got strings.Builder
	stream := masker().Stream(func(piece string) { got.WriteString(piece) })
	if stream.Write("step 1\n"); got.String() != "step 1\n" {
		t.Errorf("got %q", got.String())
	}
	for range 1000 {
		if stream.Write(strings.Repeat("x", 100)); len(stream.held) > maxHeld {
			t.Fatalf("it holds %d bytes", len(stream.held))
		}
	}
}
