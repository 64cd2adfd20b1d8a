// Package logging writes a home's log file, with secrets masked.
package logging

import (
	"log/slog"
	"os"
	"path/filepath"

	"hermes/backend/redact"
)

// maxSize is when a log moves aside. One older file is kept.
const maxSize = 5 << 20

// New returns a logger that appends to path, which it creates on first use.
func New(path string, secrets *redact.Masker) *slog.Logger {
	return slog.New(slog.NewTextHandler(file{path, secrets}, nil))
}

// file opens the log for each line. Lines are rare, and this way any number
// of processes can share and rotate it.
type file struct {
	path    string
	secrets *redact.Masker
}

func (f file) Write(line []byte) (int, error) {
	if info, err := os.Stat(f.path); err != nil {
		_ = os.MkdirAll(filepath.Dir(f.path), 0o700) // opening the file reports a failure
	} else if info.Size() > maxSize {
		_ = os.Rename(f.path, f.path+".1")
	}
	out, err := os.OpenFile(f.path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return 0, err
	}
	defer out.Close()
	_, err = out.WriteString(f.secrets.Mask(string(line)))
	return len(line), err
}
