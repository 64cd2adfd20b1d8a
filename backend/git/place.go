package git

import (
	"os"
	"path/filepath"
	"strings"

	"hermes/backend/fsutil"
)

// Place is where a repository is. Finding it and its branch starts no process.
type Place struct {
	// Root is the top of the working tree.
	Root string
	// dir holds HEAD and the index, and common the refs. They differ in a linked worktree.
	dir, common string
}

// Locate finds the repository that dir is in.
func Locate(dir string) (Place, bool) {
	for dir = fsutil.Resolve(dir); ; dir = filepath.Dir(dir) {
		p := Place{Root: dir, dir: filepath.Join(dir, ".git")}
		if target, ok := strings.CutPrefix(readLine(p.dir), "gitdir: "); ok {
			p.dir = fsutil.Abs(dir, target)
		}
		if readLine(filepath.Join(p.dir, "HEAD")) != "" {
			p.common = fsutil.Abs(p.dir, readLine(filepath.Join(p.dir, "commondir")))
			return p, true
		}
		if dir == filepath.Dir(dir) {
			return Place{}, false
		}
	}
}

// readLine returns the text of a small regular file, or "".
func readLine(path string) string {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > 4096 {
		return ""
	}
	data, _ := os.ReadFile(path)
	return strings.TrimSpace(string(data))
}

// Branch returns the branch, or the start of the commit's id if HEAD is
// detached. It is empty in a repository that keeps HEAD in a reftable.
func (p Place) Branch() string {
	if p.Root == "" {
		return ""
	}
	head := readLine(filepath.Join(p.dir, "HEAD"))
	if ref, ok := strings.CutPrefix(head, "ref: "); ok {
		return strings.TrimPrefix(strings.TrimPrefix(ref, "refs/heads/"), ".invalid")
	}
	return head[:min(len(head), 7)]
}

// isTrunk goes by origin's default branch, or else by the usual names.
func (p Place) isTrunk(branch string) bool {
	if trunk, ok := strings.CutPrefix(readLine(filepath.Join(p.common, "refs", "remotes", "origin", "HEAD")), "ref: refs/remotes/origin/"); ok {
		return branch == trunk
	}
	return branch == "main" || branch == "master"
}

// operation names what the user is in the middle of, if anything.
func (p Place) operation() string {
	for _, sign := range [][2]string{
		{"rebase-merge", "rebase"}, {"rebase-apply", "rebase"}, {"MERGE_HEAD", "merge"}, {"CHERRY_PICK_HEAD", "cherry-pick"}, {"REVERT_HEAD", "revert"},
	} {
		if _, err := os.Lstat(filepath.Join(p.dir, sign[0])); err == nil {
			return sign[1]
		}
	}
	return ""
}
