package fsutil

import (
	"os"
	"path/filepath"
	"testing"
)

func TestAbsTakesPathsOfWindowsAndOfGitBash(t *testing.T) {
	t.Setenv("USERPROFILE", `C:\Users\ada`)
	for path, want := range map[string]string{
		`a/b`: `D:\work\a\b`, `c/b`: `D:\work\c\b`, `C:/a`: `C:\a`, `~\a`: `C:\Users\ada\a`, `\\host\share\a`: `\\host\share\a`,
		`/c/a b`: `C:\a b`, `/c`: `C:\`, `/tmp/a`: filepath.Join(os.TempDir(), "a"),
		`\c\a`: `D:\c\a`, `/code/a`: `D:\code\a`, `/tmpl`: `D:\tmpl`, `/./a`: `D:\a`,
	} {
		if got := Abs(`D:\work`, path); got != want {
			t.Errorf("%s: got %s, want %s", path, got, want)
		}
	}
}

func TestPlain(t *testing.T) {
	for path, want := range map[string]string{
		`\\?\C:\a\b`: `C:\a\b`, `\\.\C:\a`: `C:\a`, `C:\a. \b::$DATA`: `C:\a\b`, `..\.env.`: `..\.env`,
		`\\host\share\a.`: `\\host\share\a`, `C:\`: `C:\`,
	} {
		if got := Plain(path); got != want {
			t.Errorf("%s: got %s, want %s", path, got, want)
		}
	}
}
