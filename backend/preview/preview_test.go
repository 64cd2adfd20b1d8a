package preview

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestDocuments(t *testing.T) {
	root := t.TempDir()
	for name, content := range map[string]string{
		"doc/notepad.md": "\xff\xfeh\x00i\x00", "doc/a b.svg": "<svg/>", "doc/big.txt": strings.Repeat("x", maxText+1),
		"doc/program": "\x7fELF\x00", "outside.png": "secret",
	} {
		path := filepath.Join(root, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	markdown := filepath.Join(root, "doc", "notepad.md")
	if err := os.Symlink("../outside.png", filepath.Join(root, "doc", "link.png")); err != nil {
		t.Fatal(err)
	}

	if d, err := ReadDocument(markdown); d.Text != "hi" {
		t.Errorf("UTF-16 gives %q, %v", d.Text, err)
	}
	if d, err := ReadIllustration(markdown, "./a%20b.svg?raw=true"); err != nil || d.Image.MediaType != "image/svg+xml" {
		t.Errorf("an image beside it gives %+v, %v", d, err)
	}
	for name, want := range map[string]string{"big.txt": "limit of 2 MiB", "program": "not text", "gone.go": "there is no file"} {
		if _, err := ReadDocument(filepath.Join(root, "doc", name)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v, want %q", name, err, want)
		}
	}
	for _, link := range []string{"../outside.png", "%2e%2e/outside.png", "link.png", filepath.Join(root, "outside.png"), "notepad.md"} {
		if _, err := ReadIllustration(markdown, link); err == nil {
			t.Errorf("%s was read", link)
		}
	}
}

func TestMacEditingKeys(t *testing.T) {
	for key, want := range map[Key][]string{
		{Key: "a", Modifiers: 4}:         {"selectAll"},
		{Key: "Z", Modifiers: 4 | 8}:     {"redo"},
		{Key: "ArrowLeft", Modifiers: 9}: {"moveWordLeftAndModifySelection"},
		{Key: "a", Modifiers: 2}:         nil,
	} {
		if got := key.macCommands(); !slices.Equal(got, want) {
			t.Errorf("%+v gives %q, want %q", key, got, want)
		}
	}
}

func TestAnImagePastTheLimitIsNotShown(t *testing.T) {
	path := filepath.Join(t.TempDir(), "huge.png")
	if err := os.WriteFile(path, make([]byte, maxImage+1), 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := ReadDocument(path); err == nil || !strings.Contains(err.Error(), "limit of 25 MiB") {
		t.Error("got", err)
	}
}
