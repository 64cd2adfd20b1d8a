package engine

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"unicode"
)

// MaxAttachment is the size limit on a pasted or dropped file.
const MaxAttachment = 25 << 20

// Attach saves a file that the user handed over without a path, and returns where.
func (e *Engine) Attach(name string, data []byte) (string, error) {
	if len(data) > MaxAttachment {
		return "", errors.New("the file is over the limit of 25 MiB; give its path instead")
	}
	name = strings.Map(func(r rune) rune {
		if unicode.IsControl(r) || strings.ContainsRune(`/\:*?"<>|`, r) {
			return '_'
		}
		return r
	}, name)
	if !filepath.IsLocal(name) || name == "." {
		name = "file"
	}
	root := e.Home.Path("attachments")
	if err := os.MkdirAll(root, 0o700); err != nil {
		return "", err
	}
	dir, err := os.MkdirTemp(root, "")
	if err != nil {
		return "", err
	}
	path := filepath.Join(dir, name)
	return path, os.WriteFile(path, data, 0o600)
}
