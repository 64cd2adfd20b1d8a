//go:build unix

package mention

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestFind(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("HOME", filepath.Join(dir, "home"))
	for _, name := range []string{"a.go", "src/b.go", "my notes.txt", "メモ", "odd\n\"`", "wow!", "at:3", "home/todo", "example.com"} {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, nil, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for text, want := range map[string]string{
		"@a.go @src/b.go\r\n@a.go":                "a.go|src/b.go",
		"Is (@a.go) like @src/b.go?! See @wow!.":  "a.go|src/b.go|wow!",
		`@"my notes.txt", @src/ and @src`:         "my notes.txt|src/",
		"これを@メモ。":                                 "メモ",
		`@"odd\n\"` + "`\" @a.go":                 "odd\n\"`|a.go",
		`@a.go:3-5, @a.go:7 @"my notes.txt":2-9.`: "a.go 3-5|a.go 7-7|my notes.txt 2-9",
		"@at:3 @a.go: fine":                       "at:3|a.go",
		"@~/todo @" + dir + "/a.go":               "home/todo|a.go",
		"ann@example.com @nobody @. @/ @ @@ @...": "",
		"`@a.go` and\n```\n@src\n```\n@メモ":        "メモ",
		"```py\n@a.go":                            "",
		strings.Repeat("@x ", 500) + "@a.go":      "",
	} {
		var got []string
		for _, m := range Find(text, dir) {
			name := strings.TrimPrefix(m.Path, dir+"/")
			if m.Folder {
				name += "/"
			}
			if m.From > 0 {
				name += fmt.Sprint(" ", m.From, "-", m.To)
			}
			got = append(got, name)
		}
		if strings.Join(got, "|") != want {
			t.Errorf("%.80q mentions %q, want %q", text, got, want)
		}
	}
}
