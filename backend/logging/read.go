package logging

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/fsnotify/fsnotify"
)

// Reader reads a log as it grows and is moved aside.
type Reader struct {
	Path string
	// Least is the lowest level that is wanted.
	Least slog.Level

	// seen is the file that was read last, up to offset.
	seen   os.FileInfo
	offset int64
}

// Tail returns the last n lines, going back into the older file if need be.
func (r *Reader) Tail(n int) ([]string, error) {
	older, err := (&Reader{Least: r.Least}).more(r.Path + ".1")
	newer, failed := r.more(r.Path)
	lines := slices.Concat(older, newer)
	return lines[max(0, len(lines)-n):], errors.Join(err, failed)
}

// Follow passes on the lines that come after those of Tail, until ctx ends.
func (r *Reader) Follow(ctx context.Context, show func(line string) error) error {
	w, err := fsnotify.NewWatcher()
	if err != nil {
		return err
	}
	defer w.Close()
	if err := errors.Join(os.MkdirAll(filepath.Dir(r.Path), 0o700), w.Add(filepath.Dir(r.Path))); err != nil {
		return err
	}
	for {
		var lines []string
		if aside, err := os.Stat(r.Path + ".1"); err == nil && os.SameFile(aside, r.seen) {
			lines, _ = r.more(r.Path + ".1")
		}
		newer, err := r.more(r.Path)
		for _, line := range append(lines, newer...) {
			err = errors.Join(err, show(line))
		}
		if err != nil {
			return err
		}
		select {
		case <-ctx.Done():
			return nil
		case <-w.Events:
		case <-w.Errors: //nolint:errcheck // events were lost, and the file is read anyway
		}
	}
}

// more returns the whole lines that are new. It keeps nothing open, or Windows could not move the file aside.
func (r *Reader) more(path string) (lines []string, err error) {
	f, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		return nil, err
	}
	if !os.SameFile(info, r.seen) || info.Size() < r.offset {
		r.seen, r.offset = info, 0
	}
	data, err := io.ReadAll(io.NewSectionReader(f, r.offset, info.Size()-r.offset))
	for line := range strings.Lines(string(data)) {
		if !strings.HasSuffix(line, "\n") {
			break
		}
		r.offset += int64(len(line))
		_, name, _ := strings.Cut(line, " level=")
		name, _, _ = strings.Cut(name, " ")
		var level slog.Level
		if _ = level.UnmarshalText([]byte(name)); level >= r.Least { // a line without one counts as INFO
			lines = append(lines, strings.TrimRight(line, "\r\n"))
		}
	}
	return lines, err
}
