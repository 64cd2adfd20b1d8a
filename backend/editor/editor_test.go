//go:build unix

package editor

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"pgregory.net/rapid"
)

// A desk is an Editor and an empty folder, in which a file named keys is protected.
type desk struct {
	*testing.T
	Editor
	dir string
}

func newDesk(t *testing.T) desk {
	return desk{t, Editor{Protected: func(path string) bool { return filepath.Base(path) == "keys" }}, t.TempDir()}
}

func (d desk) must(err error) {
	d.Helper()
	if err != nil {
		d.Fatal(err)
	}
}

func (d desk) path(name string) string { return filepath.Join(d.dir, name) }

func (d desk) write(name, content string) {
	d.Helper()
	d.must(os.WriteFile(d.path(name), []byte(content), 0o640))
}

func (d desk) open(name string) File {
	d.Helper()
	f, err := d.Read(d.path(name))
	d.must(err)
	return f
}

func (d desk) save(name string, opened File, text string) error {
	_, err := d.Save(d.path(name), Draft{Text: text, Format: *opened.Format, Over: opened.Version})
	return err
}

func (d desk) holds(name, want string) {
	d.Helper()
	if got, err := os.ReadFile(d.path(name)); err != nil || string(got) != want {
		d.Errorf("%s holds %.80q, want %.80q (%v)", name, got, want, err)
	}
}

func (d desk) fails(err error, reason string) {
	d.Helper()
	if err == nil || !strings.Contains(err.Error(), reason) {
		d.Errorf("got %v, want %q", err, reason)
	}
}

func TestAnEditKeepsTheFormat(t *testing.T) {
	for _, c := range []struct{ encoding, disk, text, saved string }{
		{"UTF-8", "", "", "é\n"},
		{"UTF-8", "a\nb", "a\nb", "é\na\nb"},
		{"UTF-8", "a\rb\r", "a\nb\n", "é\ra\rb\r"},
		{"UTF-8", "a\r\nb\n", "a\r\nb\n", "é\na\r\nb\n"},
		{"UTF-8 with BOM", "\ufeffa\r\n", "a\n", "\ufeffé\r\na\r\n"},
		{"UTF-16 LE", "\xff\xfea\x00\r\x00\n\x00", "a\n", "\xff\xfe\xe9\x00\r\x00\n\x00a\x00\r\x00\n\x00"},
		{"UTF-16 BE", "\xfe\xff\x00a", "a", "\xfe\xff\x00\xe9\x00\n\x00a"},
		{"Windows-1252", "\x80\r\n", "€\n", "\xe9\r\n\x80\r\n"},
		{"ISO 8859-1", "\x81", "\u0081", "\xe9\n\x81"},
	} {
		d := newDesk(t)
		d.write("f", c.disk)
		f := d.open("f")
		if f.Text != c.text || f.Format.Encoding != c.encoding {
			t.Errorf("%q was read as %q in %s", c.disk, f.Text, f.Format.Encoding)
		}
		d.must(d.save("f", f, "é\n"+f.Text))
		d.holds("f", c.saved)
	}
}

func TestAnyBytesSurviveTheRoundTrip(t *testing.T) {
	pieces := rapid.SampledFrom([]string{"\ufeff", "\xff\xfe", "\xfe\xff", "\r", "\n", "\r\n", "a", "é", "\x00", "\x81", "\xd8", "\ufffd", "😀"})
	rapid.Check(t, func(t *rapid.T) {
		data := []byte(strings.Join(rapid.SliceOfN(pieces, 0, 8).Draw(t, "pieces"), ""))
		if back, err := encode(decode(data)); err != nil || !bytes.Equal(back, data) {
			t.Fatalf("%q came back as %q (%v)", data, back, err)
		}
	})
}

func TestSavingNeverReplacesAVersionUnseen(t *testing.T) {
	d := newDesk(t)
	d.must(os.Mkdir(d.path("sub"), 0o700))
	d.write("sub/f", "one")
	d.must(os.Chmod(d.path("sub/f"), 0o750))
	mine := d.open("sub/f")
	d.write("sub/f", "two") // of the same size, and perhaps the same time
	if err := d.save("sub/f", mine, "mine"); !errors.Is(err, ErrChanged) {
		t.Errorf("saving over a change gave %v", err)
	}
	d.holds("sub/f", "two")

	d.must(os.RemoveAll(d.path("sub")))
	if err := d.save("sub/f", mine, "mine"); !errors.Is(err, ErrChanged) {
		t.Errorf("saving over a deletion gave %v", err)
	}
	mine.Version = d.open("sub/f").Version
	d.must(d.save("sub/f", mine, "mine"))
	d.holds("sub/f", "mine")
	if mode := d.open("sub/f").Format.Mode; mode != 0o750 {
		t.Errorf("it came back with the mode %v", mode)
	}
}

func TestALinkStaysALink(t *testing.T) {
	d := newDesk(t)
	d.write("real", "old")
	d.must(os.Symlink("real", d.path("link")))
	d.must(d.save("link", d.open("link"), "new"))
	d.holds("real", "new")
}

func TestARefusedSaveChangesNothing(t *testing.T) {
	d := newDesk(t)
	d.write("f", "caf\xe9")
	f := d.open("f")
	d.fails(d.save("f", f, "a\n😀"), "Windows-1252, which cannot hold the '😀' in line 2")
	d.fails(d.save("f", f, strings.Repeat("x", maxText+1)), "limit of 2 MiB")
	d.fails(d.save("f", File{Version: f.Version, Format: &Format{}}, "x"), "cannot write")
	d.must(os.Chmod(d.path("f"), 0o440))
	d.fails(d.save("f", f, "x"), "read-only")
	d.holds("f", "caf\xe9")
}

func TestWhatIsNotTextSaysWhy(t *testing.T) {
	d := newDesk(t)
	d.write("program", "\x7fELF\x00")
	d.write("huge", "")
	d.must(os.Truncate(d.path("huge"), 1<<30))
	d.must(syscall.Mkfifo(d.path("pipe"), 0o600))
	for name, reason := range map[string]string{"program": "binary", "huge": "limit of 2 MiB", "pipe": "pipe", ".": "folder"} {
		if f := d.open(name); !strings.Contains(f.Refusal, reason) || f.Format != nil {
			t.Errorf("%s gave %+v", name, f)
		}
	}
	d.write("really a gif.PNG", "GIF89a\x00")
	if f := d.open("really a gif.PNG"); f.Image == nil || f.Image.MediaType != "image/gif" {
		t.Errorf("an image gave %+v", f)
	}
	d.write("logo.svg", "<svg/>")
	if f := d.open("logo.svg"); f.Text != "<svg/>" {
		t.Errorf("a drawing gave %+v", f)
	}

	d.write("keys", "secret")
	d.must(os.Symlink("keys", d.path("innocent")))
	_, err := d.Read(d.path("innocent"))
	d.fails(err, "holds keys")
	_, err = d.Read("relative")
	d.fails(err, "not a whole path")
}

func TestAnImagePastTheLimitIsNotOpened(t *testing.T) {
	d := newDesk(t)
	d.write("huge.png", "")
	d.must(os.Truncate(d.path("huge.png"), maxImage+1))
	if f := d.open("huge.png"); !strings.Contains(f.Refusal, "limit of 20 MiB") || f.Image != nil {
		t.Errorf("got %+v", f)
	}
}
