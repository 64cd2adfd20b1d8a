package preview

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"hermes/backend/browser"
)

// SaveDownload moves a finished download into a folder, replacing nothing there, and returns its path.
func SaveDownload(w *browser.Window, id, dir string) (string, error) {
	all := w.State().Downloads
	i := slices.IndexFunc(all, func(d browser.Download) bool { return d.ID == id && d.Path != "" })
	if i < 0 {
		return "", errors.New("that download is not complete")
	}
	from, err := os.Open(all[i].Path)
	if err != nil {
		return "", err
	}
	to, err := createBeside(dir, all[i].Name)
	if err != nil {
		return "", errors.Join(err, from.Close())
	}
	_, err = io.Copy(to, from) // the folder may be on another disk
	if err = errors.Join(err, to.Close(), from.Close()); err != nil {
		return "", errors.Join(err, os.Remove(to.Name()))
	}
	DiscardDownload(w, id)
	return to.Name(), nil
}

// createBeside creates "name.ext" or, if that is taken, "name (2).ext" and so on.
func createBeside(dir, name string) (*os.File, error) {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return nil, err
	}
	ext := filepath.Ext(name)
	for n, try := 2, name; ; n++ {
		f, err := os.OpenFile(filepath.Join(dir, try), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
		if !errors.Is(err, fs.ErrExist) {
			return f, err
		}
		try = fmt.Sprintf("%s (%d)%s", strings.TrimSuffix(name, ext), n, ext)
	}
}

// DiscardDownload stops a download and deletes what there is of it.
func DiscardDownload(w *browser.Window, id string) {
	if d, _ := w.TakeDownload(id); d.Path != "" {
		_ = os.Remove(d.Path)
	}
}
