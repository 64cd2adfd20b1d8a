package git

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"hermes/backend/fsutil"
)

// Worktree is one of a repository's working trees.
type Worktree struct {
	Dir string
	// Branch is empty if HEAD is detached.
	Branch string
	// Locked is set by git worktree lock.
	Locked bool
}

// Shared returns the path of a file in the folder that all of a repository's working trees share.
func (p Place) Shared(elem ...string) string {
	return filepath.Join(append([]string{p.common}, elem...)...)
}

// Worktrees lists them, the main one first.
func (r *Repository) Worktrees(ctx context.Context) (trees []Worktree, err error) {
	out, err := r.look(ctx, "worktree", "list", "--porcelain")
	for record := range strings.SplitSeq(strings.TrimSpace(out), "\n\n") {
		var tree Worktree
		for line := range strings.SplitSeq(record, "\n") {
			switch name, value, _ := strings.Cut(line, " "); name {
			case "worktree":
				tree.Dir = filepath.FromSlash(value)
			case "branch":
				tree.Branch = strings.TrimPrefix(value, "refs/heads/")
			case "locked":
				tree.Locked = true
			}
		}
		trees = append(trees, tree)
	}
	if len(trees) > 0 && r.dir == r.common {
		trees[0].Dir = r.Root // for a submodule, git names its own folder instead
	}
	return trees, err
}

// Has reports whether a revision names a commit.
func (r *Repository) Has(ctx context.Context, revision string) bool {
	_, err := r.look(ctx, "rev-parse", "--quiet", "--verify", revision+"^{commit}")
	return err == nil
}

// FetchTip fetches the branch's upstream, or else the remote's default branch,
// and returns the ref that now holds it. That is empty if there is nothing to fetch.
func (r *Repository) FetchTip(ctx context.Context) (string, error) {
	if !r.hasRemote {
		return "", nil
	}
	var remote, theirs string
	if ref, err := r.branchRef(ctx); err == nil {
		out, _ := r.look(ctx, "for-each-ref", "--format=%(upstream:remotename)%00%(upstream:remoteref)%00", ref)
		if known := fields(out); len(known) == 2 && known[0] != "." {
			remote, theirs = known[0], known[1]
		}
	}
	remote, err := r.remote(ctx, remote)
	if err != nil {
		return "", err
	}
	if theirs == "" {
		out, err := r.do(ctx, "", "ls-remote", "--symref", "--", remote, "HEAD")
		named, ok := strings.CutPrefix(out, "ref: ")
		if err != nil || !ok {
			return "", err
		}
		theirs, _, _ = strings.Cut(named, "\t")
	}
	ours := "refs/remotes/" + remote + "/" + strings.TrimPrefix(theirs, "refs/heads/")
	if _, err := r.do(ctx, "", "fetch", "--quiet", "--no-tags", "--no-write-fetch-head", "--", remote, "+"+theirs+":"+ours); err != nil {
		return "", err
	}
	return ours, nil
}

// AddWorktree checks out a branch in a new folder. Unless start is empty, the branch is made there first.
func (r *Repository) AddWorktree(ctx context.Context, dir, branch, start string) error {
	args := []string{"--", dir, branch}
	if start != "" {
		// Tracking would have a plain push go to the branch that it started from.
		args = []string{"--no-track", "-b", branch, "--", dir, start}
	}
	_, err := r.do(ctx, "", append([]string{"worktree", "add", "--quiet"}, args...)...)
	return err
}

// RemoveWorktree never forces, so git itself refuses a tree that has changes.
func (r *Repository) RemoveWorktree(ctx context.Context, dir string) error {
	_, err := r.look(ctx, "-c", "status.showUntrackedFiles=all", "worktree", "remove", "--", dir)
	return err
}

// DeleteBranch deletes one whether or not it is merged.
func (r *Repository) DeleteBranch(ctx context.Context, branch string) error {
	_, err := r.look(ctx, "branch", "--quiet", "-D", "--", branch)
	return err
}

// Unshared counts the commits of some revisions that are on no remote, and on
// no local branch apart from those that the patterns match.
func (r *Repository) Unshared(ctx context.Context, revisions, apartFrom []string) (int, error) {
	args := slices.Concat([]string{"rev-list", "--count"}, revisions, []string{"--not", "--remotes"})
	for _, pattern := range apartFrom {
		args = append(args, "--exclude="+pattern)
	}
	out, err := r.look(ctx, append(args, "--branches", "--")...)
	if err != nil {
		return 0, err
	}
	return strconv.Atoi(strings.TrimSpace(out))
}

// Unwatched lists what Status cannot speak for: ignored files, with a folder that is
// ignored whole as one entry ending in a slash, and files that git was told not to look at.
func (r *Repository) Unwatched(ctx context.Context) (paths []string, err error) {
	ignored, err := r.look(ctx, "status", "--porcelain=v2", "-z", "--ignored=matching", "--untracked-files=all", "--no-renames", "--ignore-submodules=dirty")
	if err != nil {
		return nil, err
	}
	for _, record := range fields(ignored) {
		if path, ok := strings.CutPrefix(record, "! "); ok {
			paths = append(paths, path)
		}
	}
	tracked, err := r.look(ctx, "ls-files", "-v", "-z")
	for _, record := range fields(tracked) {
		if tag, path, _ := strings.Cut(record, " "); tag != "H" {
			if _, err := os.Lstat(filepath.Join(r.Root, path)); err == nil { // a sparse checkout leaves it out
				paths = append(paths, path)
			}
		}
	}
	return paths, err
}

// Exclude has git ignore a pattern in this clone alone, without a change to any tracked file.
func (p Place) Exclude(pattern string) error {
	file := p.Shared("info", "exclude")
	data, err := os.ReadFile(file)
	if err != nil && !errors.Is(err, fs.ErrNotExist) || slices.Contains(strings.Fields(string(data)), pattern) {
		return err
	}
	if len(data) > 0 && data[len(data)-1] != '\n' {
		data = append(data, '\n')
	}
	if err := os.MkdirAll(filepath.Dir(file), 0o777); err != nil {
		return err
	}
	return fsutil.WriteAtomic(file, append(data, pattern+"\n"...), 0o644)
}
