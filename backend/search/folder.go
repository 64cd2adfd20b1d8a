package search

import (
	"path/filepath"
	"slices"

	"hermes/backend/fsutil"
)

// Folder applies the ignore files of a search to one folder, for those who list folders themselves.
type Folder struct {
	walker walker
	dir    string
	rules  *rules
}

// Top returns the Folder at the root of a tree. Of the tree, it uses Root and Skip.
func (t Tree) Top() Folder {
	w := walker{Tree: t, resolved: fsutil.Resolve(t.Root)}
	return Folder{w, w.resolved, w.loadRules(w.inheritedRules(), w.resolved)}
}

// Enter returns the Folder of that name inside f.
func (f Folder) Enter(name string) Folder {
	dir := filepath.Join(f.dir, name)
	return Folder{f.walker, dir, f.walker.loadRules(f.rules, dir)}
}

// Ignores reports whether an entry of f is ignored.
func (f Folder) Ignores(name string, isDir bool) bool {
	return f.rules.ignore(filepath.Join(f.dir, name), isDir)
}

// IsIgnoreFile reports whether a file of this name says what is ignored.
func IsIgnoreFile(name string) bool { return slices.Contains(ignoreFiles, name) }
