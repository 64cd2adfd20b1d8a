package post

import (
	"cmp"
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

func TestWhereAPathEndsAndWhatItIsRelativeTo(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "Bo's files")
	if err := os.Mkdir(dir, 0o700); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"c.txt", "a b.txt", "c.txt copy.txt", "My MEMO (2)"} {
		if err := os.WriteFile(filepath.Join(dir, name), nil, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	// @ is the folder. Where nothing is wanted, the text must stay as it is.
	for text, want := range map[string]string{
		"MEDIA:./c.txt": "|@c.txt", "MEDIA:c.txt": "|@c.txt", "**MEDIA: a b.txt**\r\n": "|@a b.txt", `So MEDIA:"a b.txt".`: "So .|@a b.txt",
		"See MEDIA:c.txt, and MEDIA:./gone.": "See , and MEDIA:./gone.|@c.txt", "MEDIA:gone.png": "", "MEDIA:./not here.png": "|@not here.png",
		"MEDIA:@c.txt is the same as notes.txt": "is the same as notes.txt|@c.txt", "MEDIA:@gone.txt is like notes.txt": "is like notes.txt|@gone.txt",
		"MEDIA:@a b.txt is like c.txt": "is like c.txt|@a b.txt", "MEDIA:@c.txt copy.txt": "|@c.txt copy.txt", "MEDIA:@My MEMO (2)": "|@My MEMO (2)",
		"In MEDIA:@a b.txt.": "In .|@a b.txt", "MEDIA:@v1.2 final.png": "|@v1.2 final.png",
		"Write `MEDIA:./path/to/file` to send a file.": "", "SOCIAL MEDIA: ./plan is late": "", "MEDIA:www.example.com": "",
		"SOCIAL MEDIA: c.txt": "", "NO_MEDIA:c.txt": "", "MEDIA: example.com": "", "MEDIA:https://a.test/b.png": "", "MEDIA:none": "", "MEDIA:": "",
		"Write `MEDIA:` and `c.txt`, or MEDIA:name.png": "", "```\nMEDIA:c.txt\n```": "",
	} {
		here := strings.NewReplacer("@", dir+string(filepath.Separator))
		rest, paths := TakeMedia(AnchorMedia(dir, here.Replace(text)))
		if got := rest + "|" + strings.Join(paths, ","); got != here.Replace(cmp.Or(want, text+"|")) {
			t.Errorf("%q gave %q", text, got)
		}
	}
	t.Chdir(dir)
	if _, paths := TakeMedia("MEDIA:./c.txt\nMEDIA:c.txt"); paths != nil {
		t.Errorf("the folder of the process gave %q", paths)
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
