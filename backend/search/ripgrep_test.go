package search

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp/syntax"
	"slices"
	"testing"
)

// A translation that ripgrep rejects would only make searches slow, which the
// tests of results cannot see.
func TestRipgrepAcceptsTranslations(t *testing.T) {
	if _, err := exec.LookPath("rg"); err != nil {
		t.Skip(err)
	}
	hit, miss := filepath.Join(t.TempDir(), "hit"), filepath.Join(t.TempDir(), "miss")
	for path, text := range map[string]string{hit: "-Key \xff{1} ω\r\n", miss: "nothing\n"} {
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	tree := Tree{Command: exec.CommandContext}
	for _, pattern := range []string{`^-Key\b`, `(?i)kEY\s+.`, `\Q{1}\E`, `K[^a]{1,3}\W`, `(|x)(K|\d)e?y`, `\p{Greek}$`, `(?s)K.*ω`, `\bK\w+\b|^$x`} {
		re, err := syntax.Parse(pattern, syntax.Perl)
		if err != nil {
			t.Fatal(err)
		}
		if got := tree.ripgrep(t.Context(), translate(re), []string{hit, miss}); !slices.Equal(got, []string{hit}) {
			t.Errorf("%s as %s kept %q", pattern, translate(re), got)
		}
	}
}
