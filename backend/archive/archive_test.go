package archive

import (
	"archive/tar"
	"archive/zip"
	"compress/gzip"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

type entry struct {
	name, text string
	kind       byte
}

func asTar(out io.Writer, entries []entry) (err error) {
	packed := gzip.NewWriter(out)
	w := tar.NewWriter(packed)
	for _, e := range entries {
		h := &tar.Header{Name: e.name, Typeflag: e.kind, Size: int64(len(e.text)), Mode: 0o4777}
		if e.kind != 0 {
			h.Linkname = ".."
		}
		failed := w.WriteHeader(h)
		_, short := io.WriteString(w, e.text)
		err = errors.Join(err, failed, short)
	}
	return errors.Join(err, w.Close(), packed.Close())
}

func asZip(out io.Writer, entries []entry) error {
	w := zip.NewWriter(out)
	for _, e := range entries {
		h := &zip.FileHeader{Name: e.name, Method: zip.Deflate}
		if h.SetMode(0o777); e.kind != 0 {
			h.SetMode(fs.ModeSymlink)
		}
		content, err := w.CreateHeader(h)
		if err == nil {
			_, err = io.WriteString(content, e.text)
		}
		if err != nil {
			return err
		}
	}
	return w.Close()
}

func TestUnpackingStaysInItsFolderAndItsLimits(t *testing.T) {
	for _, c := range []struct {
		entries []entry
		problem string
	}{
		{[]entry{{name: "./a/run", text: "1234567890"}}, ""},
		{[]entry{{name: "../out"}}, "leads out"},
		{[]entry{{name: "a/../../out"}}, "leads out"},
		{[]entry{{name: `a\..\..\out`}}, "leads out"},
		{[]entry{{name: "$BASE/out"}}, "leads out"},
		{[]entry{{name: "up", kind: tar.TypeSymlink}, {name: "up/out"}}, "link"},
		{[]entry{{name: "twin", kind: tar.TypeLink}}, "link"},
		{[]entry{{name: "pipe", kind: tar.TypeFifo}}, "device"},
		{[]entry{{name: "a"}, {name: "a"}}, "exists"},
		{[]entry{{name: "a", text: "123456"}, {name: "b", text: "12345"}}, "limit of 10 B"},
		{[]entry{{name: "a"}, {name: "b"}, {name: "c"}}, "limit of 2 files"},
	} {
		for _, zipped := range []bool{false, true} {
			base := t.TempDir()
			file, dir := filepath.Join(base, "file"), filepath.Join(base, "dir")
			pack, unpack := asTar, Untar
			if zipped {
				pack, unpack = asZip, Unzip
			}
			entries := append([]entry{}, c.entries...)
			entries[0].name = strings.ReplaceAll(entries[0].name, "$BASE", base)
			if err := errors.Join(os.Mkdir(dir, 0o700), Create(file, func(out io.Writer) error { return pack(out, entries) })); err != nil {
				t.Fatal(err)
			}
			err := unpack(t.Context(), file, dir, Limit{Bytes: 10, Files: 2})
			if c.problem == "" {
				if info, _ := os.Stat(filepath.Join(dir, "a", "run")); err != nil || info.Mode() != 0o700 {
					t.Errorf("%v: %v, %v", entries, info, err)
				}
			} else if err == nil || !strings.Contains(err.Error(), c.problem) {
				t.Errorf("%v: %v", entries, err)
			}
			if beside, _ := os.ReadDir(base); len(beside) != 2 {
				t.Errorf("%v left %v", entries, beside)
			}
		}
	}
}
