package post

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"mime"
	"net/http"
	"os"
	"path/filepath"
	"strings"

	"github.com/dustin/go-humanize"

	"hermes/backend/fsutil"
	"hermes/backend/platform"
)

// Files reads what is to be sent, and keeps credentials from leaving the machine.
type Files struct {
	// Protected knows Hermes's own secrets, and private keys.
	Protected func(path string) bool
	// Mask knows a secret in any text.
	Mask func(string) string
}

// Read refuses a file of more than limit bytes.
func (f Files) Read(path string, limit int64) (*platform.Upload, error) {
	data, err := f.read(fsutil.Abs("", path), limit)
	if err != nil {
		if cause := errors.Unwrap(err); cause != nil {
			err = cause // without the path again
		}
		return nil, fmt.Errorf("cannot attach %s: %w", filepath.Base(path), err)
	}
	kind := http.DetectContentType(data)
	if kind == "application/ogg" {
		kind = "audio/ogg"
	} else if !strings.HasPrefix(kind, "image/") {
		kind = cmp.Or(mime.TypeByExtension(filepath.Ext(path)), kind)
	}
	return &platform.Upload{Name: filepath.Base(path), Type: kind, Data: data}, nil
}

func (f Files) read(path string, limit int64) ([]byte, error) {
	resolved := fsutil.Resolve(path)
	switch info, err := os.Stat(resolved); {
	case f.Protected(resolved) || namedLikeCredentials(path) || namedLikeCredentials(resolved):
		return nil, errCredentials
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular() || info.Size() == 0: // those of /proc have no size
		return nil, errors.New("it is empty, or not a file")
	case info.Size() > limit:
		return nil, fmt.Errorf("it is over this platform's limit of %s", humanize.IBytes(uint64(limit)))
	}
	file, err := os.Open(resolved)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, limit))
	if err == nil {
		err = checkContent(resolved, data, f.Mask)
	}
	return data, err
}
