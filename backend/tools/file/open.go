package file

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

var errNoPath = errors.New(`parameter "path" must name a file`)

// open opens a regular file. It looks first, because merely opening a FIFO or
// a device can block for ever.
func (w workspace) open(path string) (opened, fs.FileInfo, error) {
	info, err := w.disk.Stat(path)
	switch {
	case err != nil:
		return nil, nil, err
	case info.IsDir():
		return nil, nil, fmt.Errorf(`%s is a directory; list it with search_files (target "files", pattern "*")`, w.show(path))
	case !info.Mode().IsRegular():
		return nil, nil, fmt.Errorf("%s is a pipe, socket or device, not a regular file", w.show(path))
	case w.liveDatabase(path) || w.liveDatabase(w.disk.Resolve(path)):
		return nil, nil, fmt.Errorf("%s is a database that Hermes is using; opening it as a plain file could corrupt it", w.show(path))
	}
	f, err := w.disk.Open(path)
	return f, info, err
}

// liveDatabase reports whether this process may hold SQLite locks on path.
// Closing any descriptor of such a file would drop them.
func (w workspace) liveDatabase(path string) bool {
	ext, _, _ := strings.Cut(strings.ToLower(filepath.Ext(path)), "-") // .db-wal, .db-shm
	return ext == ".db" && w.Skip()(path)
}

// missing explains that path does not exist, and what may have been meant.
func (w workspace) missing(path string) error {
	if similar := w.similar(path); len(similar) > 0 {
		return fmt.Errorf("%s does not exist; similar names: %s", w.show(path), strings.Join(similar, ", "))
	}
	return fmt.Errorf(`%s does not exist; look for it with search_files (target "files")`, w.show(path))
}

// similar lists paths that resemble a missing one, closest first. If a folder
// on the way is misspelt, it offers the folders that resemble that one.
func (w workspace) similar(path string) []string {
	const maxEntries, maxSimilar = 10_000, 5
	dir := filepath.Dir(path)
	if info, err := w.disk.Stat(dir); errors.Is(err, fs.ErrNotExist) && dir != path {
		return w.similar(dir)
	} else if err != nil || !info.IsDir() {
		return nil
	}
	names := w.disk.Names(dir, maxEntries)

	want, skip := strings.ToLower(filepath.Base(path)), w.Skip()
	distance := func(name string) int { return levenshtein.ComputeDistance(want, strings.ToLower(name)) }
	stem := func(name string) string { return strings.TrimSuffix(name, filepath.Ext(name)) }
	names = slices.DeleteFunc(names, func(name string) bool {
		a, b := stem(want), stem(strings.ToLower(name))
		related := distance(name) <= max(1, len(want)/3) || a != "" && a == b || len(a) > 2 && strings.Contains(b, a)
		return !related || name == filepath.Base(path) || skip(filepath.Join(dir, name))
	})
	slices.SortFunc(names, func(a, b string) int { return cmp.Or(distance(a)-distance(b), cmp.Compare(a, b)) })
	names = names[:min(len(names), maxSimilar)]
	for i, name := range names {
		names[i] = w.show(filepath.Join(dir, name))
	}
	return names
}
