package post

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestMediaTagsAsModelsWriteThem(t *testing.T) {
	for text, want := range map[string]string{
		"Here.\nMEDIA:/tmp/My chart.png\nEnjoy.":     `"Here.\nEnjoy." ["/tmp/My chart.png"]`,
		"See MEDIA:/tmp/a.png, and `MEDIA:~/b.pdf`.": `"See , and ." ["/tmp/a.png" "~/b.pdf"]`,
		"MEDIA:/a.png MEDIA:/b.png MEDIA:/a.png":     `"" ["/a.png" "/b.png"]`,
		`It is MEDIA:"C:\My Files\a.txt" there`:      `"It is  there" ["C:\\My Files\\a.txt"]`,
		"Write MEDIA:<path>.\n```\nMEDIA:/a\n```":    `"Write MEDIA:<path>.\n` + "```\\nMEDIA:/a\\n```" + `" []`,
	} {
		rest, paths := TakeMedia(text)
		if got := fmt.Sprintf("%q %q", rest, paths); got != want {
			t.Errorf("%q gave %s", text, got)
		}
	}
}

func TestCredentialsAreNeverAttached(t *testing.T) {
	dir := t.TempDir()
	files := Files{
		Protected: func(path string) bool { return filepath.Base(path) == "auth.json" },
		Mask:      func(text string) string { return strings.ReplaceAll(text, "s3cret", "") },
	}
	for name, c := range map[string]struct{ text, problem string }{
		"notes.txt": {"fine", "<nil>"}, "auth.json": {"{}", "credentials"}, ".ENV.local": {"A=b", "credentials"},
		"copy.txt": {"key: s3cret", "credentials"}, "large.txt": {strings.Repeat("x", 101), "limit of 100 B"}, "empty.txt": {"", "empty"},
	} {
		path := filepath.Join(dir, name)
		if err := os.WriteFile(path, []byte(c.text), 0o600); err != nil {
			t.Fatal(err)
		}
		paths := []string{path}
		if link := path + ".png"; os.Symlink(path, link) == nil {
			paths = append(paths, link)
		}
		for _, path := range paths {
			if _, err := files.Read(path, 100); !strings.Contains(fmt.Sprint(err), c.problem) {
				t.Errorf("%s: %v", path, err)
			}
		}
	}
}
