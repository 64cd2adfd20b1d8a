package edit

import (
	"context"
	"errors"
	"strings"
	"testing"

	"hermes/backend/redact"
)

func TestReplace(t *testing.T) {
	for _, c := range []struct {
		name, text, old, repl, want string
		strategy                    Strategy
	}{
		{"part of a line", "a = b + c\n", "b", "x", "a = x + c\n", Exact},
		{"deletion", "a\nb\nc", "b\n", "", "a\nc", Exact},
		{"LF edit, CRLF file", "if a:\r\n  b\r\n", "if a:\n  b", "if a:\n  c\n  d", "if a:\r\n  c\r\n  d\r\n", Exact},
		{"CRLF edit, LF file", "a\nb\n", "a\r\nb", "a\r\nc", "a\nc\n", Exact},
		{"mixed endings", "a\r\nb\nc\r\nd\n", "a\nb\nc\nd\n", "a\nB\nc\nd\n", "a\r\nB\nc\r\nd\n", Exact},
		{"another brace", "{{\nx\n}\n", "x\n", "x\n}\n", "{{\nx\n}\n}\n", Exact},
		{"outdented quotation", "    if a:\n        b\n", "if a:\n    b\n", "if a:\n    if c:\n        b\n", "    if a:\n        if c:\n            b\n", LineTrimmed},
		{"spaces for tabs", "\tif a {\n\t\tb\n\t}\n", "  if a {\n    b\n  }", "  if a {\n    for {\n      b\n    }\n  }", "\tif a {\n\t\tfor {\n\t\t\tb\n\t\t}\n\t}\n", LineTrimmed},
		{"one line, spaces for tabs", "\tb()\n", "    b()", "    if a {\n        b()\n    }", "\tif a {\n\t\tb()\n\t}\n", LineTrimmed},
		{"tabs for spaces", "    b\n", "\tb", "\tif a:\n\t\tb", "    if a:\n        b\n", LineTrimmed},
		{"overindented quotation", "  a\n", "      a\n", "      a\n    b\n", "  a\nb\n", LineTrimmed},
		{"context keeps its bytes", "a  \nb\t\nc \n", "a\nb\nc\n", "a\nB\nc\n", "a  \nB\nc \n", LineTrimmed},
		{"no final newline", "a\nb", "b\n", "c\nd\n", "a\nc\nd", LineTrimmed},
		{"blanks", "x = f(a,   b)\n", "f(a, b)", "g(a)", "x = g(a)\n", WhitespaceNormalized},
		{"indentation", "x = f(\n  a) + 1\n", "f(\na)", "f(\na,\nb)", "x = f(\n  a,\n  b) + 1\n", IndentationFlexible},
		{"escapes", "a\n\tb\n", `a\n\tb`, `a\n\tsay("\\n")`, "a\n\tsay(\"\\n\")\n", EscapeNormalized},
		{"boundary", "a\nb\nc\n", "\n\nb\n\n", "\n\nB\n\n", "a\nB\nc\n", TrimmedBoundary},
		{"typography", "“a” — b…\nc\u00a0d\n", "\"a\" -- b...\nc d", "\"a\" -- b...\ne", "“a” — b…\ne\n", UnicodeNormalized},
		{"anchors", "f {\n  total := sum(items)\n  ok\n}\n", "f {\n  total := sum(item)\n  no\n}", "f {\n  total := sum(item)\n  yes\n}", "f {\n  total := sum(items)\n  yes\n}\n", BlockAnchor},
		{"similar line", "x\r\n  colour = 'green'\r\n", "color = 'green'", "hue = 1", "x\r\n  hue = 1\r\n", ContextAware},
		{"done already", "retries = 30\nretried = 10\n", "retries = 10", "retries = 30", "retries = 30\nretried = 10\n", ""},
		{"extended already", "import a\nimport b\n", "import a\n", "import a\nimport b\n", "import a\nimport b\n", ""},
		{"indented already", "  a\n  b\n", "a\nb", "  a\n  b", "  a\n  b\n", LineTrimmed},
	} {
		t.Run(c.name, func(t *testing.T) {
			got, err := Replace(t.Context(), c.text, c.old, c.repl, false)
			if err != nil || got.Text != c.want || got.Strategy != c.strategy {
				t.Errorf("got %q by %q, %v; want %q by %q", got.Text, got.Strategy, err, c.want, c.strategy)
			}
		})
	}
}

func TestReplaceAllFitsEachPlace(t *testing.T) {
	got, err := Replace(t.Context(), "  a\n  b\n    a\r\n    b\r\n", "a\nb", "a\nc\nd", true)
	if want := "  a\n  c\n  d\n    a\r\n    c\r\n    d\r\n"; err != nil || got.Text != want {
		t.Errorf("got %q, %v; want %q", got.Text, err, want)
	}
}

func TestReplaceRefuses(t *testing.T) {
	const key = "the_key_for_the_service_that_we_call_in_production_and_staging_alike = "
	for _, c := range []struct {
		name, text, old, repl string
		all                   bool
		want                  string
	}{
		{"blank", "a b", " ", "x", false, "blank"},
		{"same", "a\r\n", "a\r\n", "a\n", false, "the same"},
		{"twice", "a\nb\na\n", "a", "x", false, "2 places (lines 1, 3)"},
		{"overlap", "a\na\na\n", "a\na", "x", false, "overlapping"},
		{"inside a word", "maxi\n", " ax ", " y ", false, "not in the file"},
		{"two similar", "timeout_a = 1\ntimeout_b = 1\n", "timeout_c = 1", "x", true, "loosely matches 2 places"},
		{"anchors alone", "begin\n  pay(alice, 10)\nend\n", "begin\n  pay(robert, 99)\nend", "x", false, "2|  pay(alice, 10)"},
		{"row deleted already", "row number 1\nrow number 3\n", "row number 1\nrow number 2\n", "row number 1\n", false, "not in the file"},
		{"common replacement", "return err\nreturn err\n", "panic(err)", "return err", false, "not in the file"},
		{"across a secret", key + "s3cr3t-secret\n", key + redact.Mark, "x", false, "hides a secret"},
	} {
		t.Run(c.name, func(t *testing.T) {
			if got, err := Replace(t.Context(), c.text, c.old, c.repl, c.all); err == nil || !strings.Contains(err.Error(), c.want) {
				t.Errorf("got %q, %v; want an error with %q", got.Text, err, c.want)
			}
		})
	}
}

// Compared window by window, these would take many minutes.
func TestRepetitiveText(t *testing.T) {
	for _, c := range []struct{ text, old string }{
		{strings.Repeat("same old line\n", 20_000), strings.Repeat("same old lime\n", 5000) + "other"},
		{strings.Repeat("ab", 100_000), strings.Repeat("ba", 100_000)},
	} {
		if _, err := Replace(t.Context(), c.text, c.old, "x", false); err == nil {
			t.Error("a doubtful match was accepted")
		}
	}
}

func TestReplaceCanBeStopped(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Replace(ctx, "a", "a", "b", false); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
