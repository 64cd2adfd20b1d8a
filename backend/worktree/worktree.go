// Package worktree makes git worktrees for chats to work in apart from each
// other, and removes those that hold no work.
package worktree

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"hermes/backend/fsutil"
	"hermes/backend/git"
)

const (
	folder       = ".worktrees"
	branchPrefix = "hermes/"
	fetchLimit   = 30 * time.Second
)

// Tree is a worktree that this process uses. No other removes it until Release.
type Tree struct {
	Name, Dir, Branch string
	// Origin says, as a sentence, what a new tree started from.
	Origin string
	// Stale is set if that was to be the remote's tip, which could not be fetched.
	Stale bool

	use *flock.Flock
}

// Git runs the user's git with an environment, on whose PATH it is found.
type Git func() []string

// Create is Git.Create in this process's own environment.
func Create(ctx context.Context, dir, name string, sync bool) (Tree, error) {
	return Git(os.Environ).Create(ctx, dir, name, sync)
}

// Create makes a tree in the repository that dir is in, and makes up a name if there is none.
// It starts from the remote's tip if sync is set and that can be fetched, and otherwise from HEAD.
func (g Git) Create(ctx context.Context, dir, name string, sync bool) (Tree, error) {
	if name == "" {
		name = "hermes-" + strings.ToLower(rand.Text()[:8])
	} else if !isName(name) {
		return Tree{}, errors.New("a worktree's name is up to 64 letters, digits, - and _, and does not start with -")
	}
	repo, all, err := g.open(ctx, dir)
	if err != nil {
		return Tree{}, err
	}
	t := Tree{Name: name, Dir: Dir(all[0].Dir, name), Branch: branchPrefix + name}
	// Two fetches of one ref at once would fail.
	turn, err := lockFile(repo.Place, ".create")
	if err == nil {
		_, err = turn.TryLockContext(ctx, 20*time.Millisecond)
	}
	if err != nil {
		return Tree{}, err
	}
	defer turn.Close()
	if _, err := os.Lstat(t.Dir); err == nil {
		return Tree{}, fmt.Errorf("%s is there already; give another name", t.Dir)
	}
	start, err := t.pickStart(ctx, repo, sync)
	if err != nil {
		return Tree{}, err
	}
	if t.use, err = share(repo.Place, name); err != nil {
		return Tree{}, err
	}
	_ = repo.RemoveWorktree(ctx, t.Dir) // git still lists a tree whose folder was deleted by hand
	if err = repo.Exclude("/" + folder + "/"); err == nil {
		err = repo.AddWorktree(ctx, t.Dir, t.Branch, start)
	}
	if err != nil {
		t.Release()
		return Tree{}, err
	}
	return t, nil
}

func isName(name string) bool {
	return len(name) <= 64 && name[0] != '-' && strings.Trim(strings.ToLower(name), "abcdefghijklmnopqrstuvwxyz0123456789_-") == ""
}

func (g Git) open(ctx context.Context, dir string) (*git.Repository, []git.Worktree, error) {
	repo, err := git.Open(ctx, dir, g)
	if err != nil {
		return nil, nil, err
	}
	all, err := repo.Worktrees(ctx)
	return repo, all, err
}

// pickStart returns where a branch is to start, which is "" if it exists, and a sentence that says so.
func (t *Tree) pickStart(ctx context.Context, repo *git.Repository, sync bool) (start string, err error) {
	if repo.Has(ctx, "refs/heads/"+t.Branch) {
		t.Origin = "It goes on with that branch, which was there already."
		return "", nil
	}
	t.Origin = "It starts from HEAD."
	if sync {
		limited, cancel := context.WithTimeoutCause(ctx, fetchLimit, fmt.Errorf("no answer in %v", fetchLimit))
		defer cancel()
		if tip, err := repo.FetchTip(limited); err != nil {
			cause, _, _ := strings.Cut(err.Error(), "\n")
			t.Origin, t.Stale = fmt.Sprintf("It starts from HEAD, since the remote could not be fetched (%s).", cause), true
		} else if tip != "" {
			t.Origin = fmt.Sprintf("It starts from %s, just fetched.", strings.TrimPrefix(tip, "refs/remotes/"))
			return tip, nil
		}
	}
	if !repo.Has(ctx, "HEAD") {
		return "", cmp.Or(ctx.Err(), errors.New("a worktree needs a commit to start from, and this repository has none"))
	}
	return "HEAD", nil
}

// Dir returns the folder of a repository's tree.
func Dir(root, name string) string { return filepath.Join(root, folder, name) }

// Locate tells from the path alone whether dir is in a tree, which need not exist, and of which repository.
func Locate(dir string) (root, name string, ok bool) {
	const sep = string(filepath.Separator)
	i := strings.LastIndex(dir, sep+folder+sep)
	if i < 0 {
		return "", "", false
	}
	name, _, _ = strings.Cut(dir[i+len(sep+folder+sep):], sep)
	return dir[:i], name, name != ""
}

// Use marks the tree that dir is in as being in use. It reports false if there is none.
func Use(dir string) (Tree, bool) {
	root, name, ok := Locate(fsutil.Resolve(dir))
	if !ok {
		return Tree{}, false
	}
	t := Tree{Name: name, Dir: Dir(root, name)}
	place, ok := git.Locate(t.Dir)
	if !ok || place.Root != t.Dir {
		return Tree{}, false
	}
	var err error
	t.Branch = place.Branch()
	t.use, err = share(place, name)
	return t, err == nil
}

// Release lets others remove the tree.
func (t Tree) Release() {
	if t.use != nil {
		_ = t.use.Close()
	}
}

// lockFile is in the repository, so that it holds across profiles, and dies with its holder.
func lockFile(place git.Place, name string) (*flock.Flock, error) {
	dir := place.Shared("hermes-worktrees")
	return flock.New(filepath.Join(dir, name)), os.MkdirAll(dir, 0o777)
}

func share(place git.Place, name string) (*flock.Flock, error) {
	lock, err := lockFile(place, name)
	if err != nil {
		return nil, err
	}
	return lock, lock.RLock()
}
