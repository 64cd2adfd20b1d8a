//go:build unix

package fsutil

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
)

// linked returns a folder that holds the folder real/sub and the given links.
func linked(t *testing.T, links map[string]string) string {
	t.Helper()
	dir := Resolve(t.TempDir())
	err := os.MkdirAll(filepath.Join(dir, "real", "sub"), 0o700)
	for link, target := range links {
		err = errors.Join(err, os.Symlink(target, filepath.Join(dir, link)))
	}
	if err != nil {
		t.Fatal(err)
	}
	return dir
}

func TestResolveSaysWhereAWriteWouldLand(t *testing.T) {
	dir := linked(t, map[string]string{"door": "real/sub", "dangling": "door/new", "up": "door/../new", "loop": "loop"})
	for path, want := range map[string]string{
		"door": "real/sub", "door/a/b": "real/sub/a/b", "dangling": "real/sub/new", "dangling/c": "real/sub/new/c",
		"up": "real/new", "loop": "loop", "absent": "absent",
	} {
		if got := Resolve(filepath.Join(dir, path)); got != filepath.Join(dir, want) {
			t.Errorf("%s: got %s", path, got)
		}
	}
}

func TestWriteAtomicKeepsLinksAndPermissions(t *testing.T) {
	dir := linked(t, map[string]string{"link": "real/sub/file"})
	link, file := filepath.Join(dir, "link"), filepath.Join(dir, "real/sub/file")
	if err := errors.Join(WriteAtomic(link, []byte("old"), 0o640), WriteAtomic(link, []byte("new"), 0o600)); err != nil {
		t.Fatal(err)
	}
	text, _ := ReadText(file)
	entries, _ := os.ReadDir(filepath.Dir(file))
	if info, err := os.Stat(file); err != nil || text != "new" || info.Mode() != 0o640 || len(entries) != 1 {
		t.Errorf("got %q among %v, %v", text, entries, err)
	}
}

func TestWithin(t *testing.T) {
	for path, want := range map[string]bool{"/a/b": true, "/a/b/..c": true, "/a/bc": false, "/a": false, "/a/b/../c": false} {
		if Within("/a/b", path) != want {
			t.Errorf("%s: want %v", path, want)
		}
	}
}
