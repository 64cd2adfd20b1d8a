// Package filetree shows people their folders: it lists them, tells when they
// change, and finds a file from a few letters of its name.
package filetree

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"hermes/backend/search"
)

// maxEntries bounds both a listing and an index.
const maxEntries = 100_000

// Tree is a set of folders and all that is below them.
type Tree struct {
	// Roots are absolute. The first is the one that paths are shown relative to.
	Roots []string
	// Protected reports the files that must not be opened.
	Protected func(path string) bool
}

// Entry is a file or a folder.
type Entry struct {
	Name    string `json:"name"`
	Folder  bool   `json:"folder,omitempty"`
	Ignored bool   `json:"ignored,omitempty"`
}

// Listing is what a folder holds: its folders and then its files, by name.
type Listing struct {
	Entries []Entry `json:"entries"`
	// Problem says why entries are missing, or may be out of date.
	Problem string `json:"problem,omitempty"`
}

// List lists a folder. A link counts as what it leads to.
func (t Tree) List(dir string) Listing {
	found, err := readDir(dir, maxEntries+1)
	list := Listing{Entries: make([]Entry, 0, len(found))}
	switch {
	case errors.Is(err, fs.ErrNotExist):
		list.Problem = "This folder no longer exists"
	case errors.Is(err, fs.ErrPermission):
		list.Problem = "You may not read this folder"
	case err != nil:
		list.Problem = err.Error()
	case len(found) > maxEntries:
		found, list.Problem = found[:maxEntries], "Only 100,000 entries are shown"
	}
	rules := t.rulesOf(dir)
	for _, e := range found {
		if name := e.Name(); name != ".git" {
			list.Entries = append(list.Entries, Entry{name, leadsToDir(dir, e), rules.Ignores(name, e.IsDir())})
		}
	}
	slices.SortFunc(list.Entries, compareEntries)
	return list
}

func readDir(dir string, limit int) ([]fs.DirEntry, error) {
	// With the dot, opening anything but a folder fails. A pipe would block instead.
	f, err := os.Open(dir + string(filepath.Separator) + ".")
	if err != nil {
		return nil, err
	}
	defer f.Close()
	entries, err := f.ReadDir(limit)
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return entries, err
}

func compareEntries(a, b Entry) int {
	switch {
	case a.Folder == b.Folder:
		return cmp.Or(cmp.Compare(strings.ToLower(a.Name), strings.ToLower(b.Name)), cmp.Compare(a.Name, b.Name))
	case a.Folder:
		return -1
	}
	return 1
}

func (t Tree) top(root string) search.Folder { return search.Tree{Root: root, Skip: t.Protected}.Top() }

// rulesOf gathers the ignore files from the nearest root down to dir.
func (t Tree) rulesOf(dir string) search.Folder {
	if parent := filepath.Dir(dir); parent != dir && !slices.Contains(t.Roots, dir) {
		return t.rulesOf(parent).Enter(filepath.Base(dir))
	}
	return t.top(dir)
}
