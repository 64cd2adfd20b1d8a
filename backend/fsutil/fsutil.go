// Package fsutil reads and writes the files that people also edit by hand.
package fsutil

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Decode turns a file's bytes into text, honouring and dropping a byte order mark.
func Decode(data []byte) (string, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	return string(text), err
}

// Encode is the inverse of Decode: it gives text the encoding and byte order
// mark that the file's original bytes had.
func Encode(text string, original []byte) ([]byte, error) {
	var enc encoding.Encoding
	switch {
	case bytes.HasPrefix(original, []byte("\xff\xfe")):
		enc = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	case bytes.HasPrefix(original, []byte("\xfe\xff")):
		enc = unicode.UTF16(unicode.BigEndian, unicode.UseBOM)
	case bytes.HasPrefix(original, []byte("\xef\xbb\xbf")):
		return []byte("\ufeff" + text), nil
	default:
		return []byte(text), nil
	}
	return enc.NewEncoder().Bytes([]byte(text))
}

// LF gives a text the line ends of Unix, whichever it had.
func LF(text string) string { return strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text) }

// ReadText reads a file of up to MaxFile bytes and decodes it.
func ReadText(path string) (string, error) {
	data, err := ReadFile(path, MaxFile)
	if err != nil {
		return "", err
	}
	return Decode(data)
}

// WriteAtomic replaces a file so that a crash leaves the old or the new
// content, never a mix. It writes through symbolic links and keeps an existing
// file's permissions and owner; perm is for a new one.
func WriteAtomic(path string, data []byte, perm fs.FileMode) error {
	path = Resolve(path)
	tmp, err := os.CreateTemp(filepath.Dir(path), ".hermes-*.tmp")
	if err != nil {
		return err
	}
	if info, err := os.Stat(path); err == nil {
		perm = info.Mode().Perm()
		takeOwner(tmp, info)
	}
	_, err = tmp.Write(data)
	if err = errors.Join(err, tmp.Chmod(perm), tmp.Sync(), tmp.Close()); err == nil {
		err = os.Rename(tmp.Name(), path)
	}
	if err != nil {
		_ = os.Remove(tmp.Name())
	}
	if errors.Is(err, syscall.EBUSY) { // a file mounted into a container can be written but not replaced
		return os.WriteFile(path, data, perm)
	}
	return err
}

// Abs expands a leading ~ in path and makes it absolute against dir.
func Abs(dir, path string) string {
	if path == "~" || strings.HasPrefix(filepath.ToSlash(path), "~/") {
		if home, err := os.UserHomeDir(); err == nil {
			return filepath.Join(home, path[1:])
		}
	}
	if path = Native(dir, path); filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(dir, path)
}

// Resolve follows the symbolic links in path, even if it or the links' targets
// do not exist yet. The result is where a write to path would land.
func Resolve(path string) string {
	const maxLinks = 40 // as in Linux; it ends a cycle
	for range maxLinks {
		if resolved, err := filepath.EvalSymlinks(path); err == nil {
			return resolved
		}
		parent := filepath.Dir(path)
		if parent == path {
			break
		}
		parent = Resolve(parent)
		path = filepath.Join(parent, filepath.Base(path))
		target, err := os.Readlink(path)
		if err != nil {
			break
		}
		if _, err := os.Stat(path); !errors.Is(err, fs.ErrNotExist) {
			break
		}
		if !filepath.IsAbs(target) {
			target = parent + string(filepath.Separator) + target
		}
		// Cleaning first would apply a .. to a link's name, not to where it leads.
		dir, name := filepath.Split(target)
		if resolved, err := filepath.EvalSymlinks(dir); err == nil {
			dir = resolved
		}
		path = filepath.Join(dir, name)
	}
	return path
}

// Within reports whether path is dir or lies below it. Both must be absolute.
func Within(dir, path string) bool {
	rel, err := filepath.Rel(dir, path)
	return err == nil && filepath.IsLocal(rel)
}

// IsDir reports whether path is a folder that exists.
func IsDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}
