package edit

import (
	"context"
	"reflect"
	"strings"
	"testing"
)

func update(ctx context.Context, text, hunks string) (string, error) {
	ops, err := Parse("*** Begin Patch\n*** Update File: f\n" + hunks + "\n*** End Patch\n")
	if err != nil {
		return "", err
	}
	r, err := Apply(ctx, text, ops[0].Hunks)
	return r.Text, err
}

func TestHunks(t *testing.T) {
	const twins = "class A:\n def f():\n  pass\nclass B:\n def f():\n  pass\n"
	for _, c := range []struct{ name, text, hunks, want string }{
		{"whole lines only", "max\nx\n", "-x\n+y", "max\ny\n"},
		{"hint", twins, "@@ class B @@\n-  pass\n+  b", strings.TrimSuffix(twins, "pass\n") + "b\n"},
		{"nested hints", twins, "@@ class B:\n@@ def f():\n-  pass\n+  b", strings.TrimSuffix(twins, "pass\n") + "b\n"},
		{"hint within the hunk", "a\nb\nc\n", "@@ b\n a\n b\n-c\n+C", "a\nb\nC\n"},
		{"stale hint", "a\n", "@@ gone\n-a\n+b", "b\n"},
		{"line numbers", "a\n", "@@ -9,1 +9,1 @@\n-a\n+b", "b\n"},
		{"in order", "x\na\nx\n", "-a\n+A\n@@\n-x\n+X", "x\nA\nX\n"},
		{"out of order", "a\nb\n", "-b\n+B\n@@\n-a\n+A", "A\nB\n"},
		{"end of file", "x\nx\nx\n", " x\n x\n+y\n*** End of File", "x\nx\nx\ny\n"},
		{"blank lines at the end", "x\nx\n\n", "-x\n+y\n*** End of File", "x\ny\n\n"},
		{"bare blank context", "a\n\nb\n", " a\n\n-b\n+c\n", "a\n\nc\n"},
		{"append", "a\r\nb", "+c", "a\r\nb\r\nc"},
		{"insert after hint", "a\nb\n", "@@ a\n+c", "a\nc\nb\n"},
		{"empty file", "", "+a", "a\n"},
		{"everything goes", "a\n", "-a", ""},
		{"loose context", "\tif a {\r\n\t\tb\r\n", "   if a {\n+    c\n     b", "\tif a {\r\n\t\tc\r\n\t\tb\r\n"},
		{"done already", "value = 22\n", "-value = 21\n+value = 22", "value = 22\n"},
	} {
		t.Run(c.name, func(t *testing.T) {
			if got, err := update(t.Context(), c.text, c.hunks); err != nil || got != c.want {
				t.Errorf("got %q, %v; want %q", got, err, c.want)
			}
		})
	}
}

func TestBadHunks(t *testing.T) {
	for hunks, want := range map[string]string{
		"-x\n+y":                  "hunk 1 matches 2 places",
		"-a\n+b\n@@\n-zzz":        "hunk 2 is not in the file",
		"-a\n+b\n*** End of File": "hunk 1 is not in the file",
		"@@ gone\n+b":             "no context lines",
		"a\n+b":                   "line 3 of the patch",
		"@@":                      "has no lines",
	} {
		if got, err := update(t.Context(), "a\nx\nx\n", hunks); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %q, %v; want an error with %q", hunks, got, err, want)
		}
	}
}

func TestParse(t *testing.T) {
	got, err := Parse("```\r\n*** Begin Patch\r\n*** Add File: C:\\a b\r\n+1\r\n\r\n+*** 2\r\n\r\n*** Delete File: d\r\n*** End Patch\r\n```")
	if want := []Op{{Kind: Add, Path: `C:\a b`, Content: "1\n\n*** 2\n"}, {Kind: Delete, Path: "d"}}; err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v", got, err)
	}
	for patch, want := range map[string]string{
		"--- a\n+++ b":                         "names no file",
		"*** Begin Patch\n*** Add File: a\n+1": "cut short",
		"*** Add File:":                        "needs a path",
		"*** Move to: a":                       "must follow",
	} {
		if _, err := Parse(patch); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want an error with %q", patch, err, want)
		}
	}
}
