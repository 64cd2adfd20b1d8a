package prose

import (
	"strings"
	"testing"
	"unicode/utf8"
)

func TestWhatIsSaid(t *testing.T) {
	for markdown, want := range map[string]string{
		"It is 3.14, e.g. Pi. Ask Dr. Who! Really?":                          "It is 3.14, e.g. Pi.|Ask Dr. Who!|Really?",
		"# Title\r\n\r\n**Bold. Still bold.** And _this_ ~~too~~ 🎉\r\n":      "Title|Bold.|Still bold. And this too",
		"Run:\n```sh\nrm it. Now.\n~~~\n```\nDone.":                          "Run:|Done.",
		"````md\n```\nInner.\n```\n````\nOuter.":                             "Outer.",
		"1. First:\n   ```\n   code\n   ```\n    - [x] Deep\n2. Second":      "First:|Deep|Second",
		"Text.\n\n    indented(code)\n\n> Quoted.\n\n---":                    "Text.|Quoted.",
		"Open `my_notes.txt` with `cat -n x | less. Y` now.":                 "Open my notes.txt with now.",
		"See [the docs. Here](http://a.test/x?Y=1) ![a cat](c.png) <b>x</b>": "See the docs. Here x",
		"Go to https://www.go.test/doc?Q=1. Then stop.":                      "Go to go.test.|Then stop.",
		"| Name | Age |\n|---|--:|\n| Ann | 5 |":                             "Name, Age|Ann, 5",
		"Tom &amp; Jerry cost 2 \\# at 20°C.":                                "Tom & Jerry cost 2 # at 20°C.",
		"你好。再见！":                                                             "你好。|再见！",
		"42.":                                                                "42.",
		"The year? 1969. Yes.\n\n1. **One**":                                 "The year?|1969.|Yes.|One",
		"6 * 7 is 42, as is 2*3*7.":                                          "6 × 7 is 42, as is 2 × 3 × 7.",
		"It is in `src/main.go`, or `/etc/hosts`.":                           "It is in src/main.go, or /etc/hosts.",
		"Use gsk_0a1B2c3D4e5F6g7H8i9J0k for state-of-the-art-and-more.":      "Use for state-of-the-art-and-more.",
		"```\nNever closed.":                                                 "",
	} {
		for _, size := range []int{1, 3, 1000} {
			if got := strings.Join(read(markdown, size), "|"); got != want {
				t.Errorf("%q in pieces of %d:\n got %q\nwant %q", markdown, size, got, want)
			}
		}
	}
}

func read(markdown string, size int) (said []string) {
	var r Reader
	for rest := []rune(markdown); len(rest) > 0; rest = rest[min(size, len(rest)):] {
		said = append(said, r.Add(string(rest[:min(size, len(rest))]))...)
	}
	return append(said, r.End()...)
}

func TestASentenceIsSaidOnceTheNextBegins(t *testing.T) {
	var r Reader
	if said := r.Add("One. Two is not ov"); len(said) != 1 || said[0] != "One." {
		t.Error(said)
	}
}

func TestEndlessSentencesAreCutAndKeptWhole(t *testing.T) {
	for _, text := range []string{strings.Repeat("and on ", 300), strings.Repeat("字", 700)} {
		said := read(text, 7)
		for _, part := range said {
			if len(part) > longest || !utf8.ValidString(part) {
				t.Errorf("%q", part)
			}
		}
		if got := strings.Join(said, ""); strings.ReplaceAll(got, " ", "") != strings.ReplaceAll(text, " ", "") {
			t.Errorf("%q", got)
		}
	}
}
