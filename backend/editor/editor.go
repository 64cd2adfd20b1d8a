// Package editor reads and saves the files that people edit in the window.
// Saving changes no byte that they did not, and never overwrites a version
// that they have not been told of.
package editor

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"mime"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"unicode/utf8"

	"hermes/backend/browser/files"
	"hermes/backend/chat"
	"hermes/backend/fsutil"
)

const (
	maxText  = 2 << 20
	maxImage = 20 << 20
)

// Editor opens files by their absolute paths.
type Editor struct {
	// Protected reports the files that must not be opened.
	Protected func(path string) bool
}

// File is the state of a file on disk. Unless it is missing, it has one of Format, Image and Refusal.
type File struct {
	// Version differs whenever the content does. It is empty if there is no such file.
	Version string `json:"version"`
	Text    string `json:"text"`
	// Format is set for text.
	Format   *Format     `json:"format,omitempty"`
	ReadOnly bool        `json:"readOnly,omitempty"`
	Image    *chat.Image `json:"image,omitempty"`
	// Refusal says why it cannot be shown.
	Refusal string `json:"refusal,omitempty"`
}

// Read reads a file.
func (e Editor) Read(path string) (File, error) {
	if !filepath.IsAbs(path) {
		return File{}, fmt.Errorf("%q is not a whole path", path)
	}
	info, err := os.Stat(path)
	missing := errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
	switch {
	case e.Protected(path) || e.Protected(fsutil.Resolve(path)):
		return File{}, errors.New("this file holds keys or is one of Hermes's live databases, so it is not opened here")
	case missing && strings.ContainsRune(path, utf8.RuneError):
		return File{}, errors.New("this file's name is not valid Unicode; rename it to open it here")
	case missing:
		return File{}, nil
	case err != nil:
		return File{}, err
	}
	refuse := func(reason string) (File, error) {
		return File{Version: fmt.Sprint(info.Size(), " ", info.ModTime().UnixNano()), Refusal: reason}, nil
	}
	limit, isImage := int64(maxText), isImageName(path)
	if isImage {
		limit = maxImage
	}
	switch {
	case info.IsDir():
		return refuse("this is a folder")
	case !info.Mode().IsRegular():
		return refuse("this is a pipe, socket or device")
	case info.Size() > limit:
		return refuse(fmt.Sprintf("this file is over the limit of %d MiB", limit>>20))
	}
	data, err := readAtMost(path, limit)
	if err != nil {
		return File{}, err
	}
	if isImage && len(data) > 0 {
		return File{Version: versionOf(data), Image: &chat.Image{MediaType: imageType(path, data), Data: data}}, nil
	}
	text, format := decode(data)
	if strings.ContainsRune(text, 0) {
		return refuse("this file is binary, not text")
	}
	format.Mode = info.Mode().Perm()
	return File{Version: versionOf(data), Text: text, Format: &format, ReadOnly: format.Mode&0o222 == 0}, nil
}

// isImageName leaves out SVG, which is text to edit, and which the preview can show.
func isImageName(path string) bool {
	return files.KindOf(path) == files.Image && !strings.EqualFold(filepath.Ext(path), ".svg")
}

func imageType(path string, data []byte) string {
	if sniffed := http.DetectContentType(data); strings.HasPrefix(sniffed, "image/") {
		return sniffed
	}
	return mime.TypeByExtension(filepath.Ext(path))
}

// readAtMost fails rather than return a part, which saving would make the whole.
func readAtMost(path string, limit int64) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	data, err := io.ReadAll(io.LimitReader(f, limit+1))
	if int64(len(data)) > limit {
		return nil, fmt.Errorf("this file is over the limit of %d MiB", limit>>20)
	}
	return data, err
}

func versionOf(data []byte) string { return fmt.Sprintf("%x", sha256.Sum256(data)) }

// Draft is text to save.
type Draft struct {
	Text   string `json:"text"`
	Format Format `json:"format"`
	// Over is the Version that it may replace.
	Over string `json:"over"`
}

// ErrChanged refuses a Draft whose file is no longer the version that it may replace.
var ErrChanged = errors.New("the file has changed on disk, so it was not saved")

// Save writes a file, and returns its new Version.
func (e Editor) Save(path string, d Draft) (string, error) {
	data, err := encode(d.Text, d.Format)
	if err != nil {
		return "", err
	}
	switch now, err := e.Read(path); {
	case err != nil:
		return "", err
	case now.Version != d.Over:
		return "", ErrChanged
	case len(data) > maxText:
		return "", fmt.Errorf("the text is over the limit of %d MiB", maxText>>20)
	case now.Version == "":
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return "", err
		}
	case now.ReadOnly || !writable(path):
		return "", errors.New("the file is read-only")
	}
	return versionOf(data), fsutil.WriteAtomic(path, data, d.Format.Mode.Perm())
}

// writable asks the file itself, because replacing it takes only its folder's permission.
func writable(path string) bool {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return false
	}
	f, err := os.OpenFile(path, os.O_WRONLY, 0)
	return err == nil && f.Close() == nil
}
