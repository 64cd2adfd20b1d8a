package worktree

import (
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"hermes/backend/fsutil"
	"hermes/backend/git"
)

// Report says how a tree stands.
type Report struct {
	Name   string `json:"name"`
	Dir    string `json:"dir"`
	Branch string `json:"branch"`
	// Keep is why it must stay. It is empty if removing it loses nothing.
	Keep    string `json:"keep,omitempty"`
	Removed bool   `json:"removed,omitempty"`
}

// String is a sentence about what pruning did, or would do.
func (r Report) String() string {
	switch {
	case r.Keep != "":
		return fmt.Sprintf("Kept the worktree %s: %s.", r.Dir, r.Keep)
	case r.Removed:
		return fmt.Sprintf("Removed the worktree %s, which held no work.", r.Dir)
	}
	return fmt.Sprintf("Would remove the worktree %s, which holds no work.", r.Dir)
}

// List reports on the trees of the repository that dir is in.
func (g Git) List(ctx context.Context, dir string) ([]Report, error) {
	return g.visit(ctx, dir, "", false)
}

// Prune removes those of them that hold no work and are not in use, with their branches.
func (g Git) Prune(ctx context.Context, dir string) ([]Report, error) {
	return g.visit(ctx, dir, "", true)
}

// Leave releases a tree, and prunes it alone.
func (g Git) Leave(ctx context.Context, t Tree) Report {
	t.Release()
	reports, err := g.visit(ctx, filepath.Dir(filepath.Dir(t.Dir)), t.Name, true)
	if err != nil {
		return Report{Name: t.Name, Dir: t.Dir, Branch: t.Branch, Keep: unchecked(err)}
	} else if len(reports) == 0 {
		return Report{Name: t.Name, Dir: t.Dir, Keep: "git no longer lists it there, so nothing was touched"}
	}
	return reports[0]
}

func (g Git) visit(ctx context.Context, dir, only string, remove bool) ([]Report, error) {
	repo, all, err := g.open(ctx, dir)
	if err != nil {
		return nil, err
	}
	reports := []Report{}
	for _, w := range all[1:] {
		r := Report{Name: filepath.Base(w.Dir), Dir: w.Dir, Branch: w.Branch}
		if filepath.Dir(w.Dir) != fsutil.Resolve(filepath.Join(all[0].Dir, folder)) || only != "" && r.Name != only {
			continue
		}
		switch {
		case !repo.Has(ctx, "refs/heads/"+branchPrefix+r.Name):
			r.Keep = "it has no branch " + branchPrefix + r.Name + ", so it may not be Hermes's"
		case w.Locked:
			r.Keep = "it is locked with git worktree lock"
		case only == "" && w.Dir == repo.Root:
			r.Keep = "you are in it"
		default:
			if err := g.settle(ctx, repo, &r, remove); err != nil {
				r.Keep = unchecked(err)
			}
		}
		reports = append(reports, r)
	}
	return reports, ctx.Err()
}

func unchecked(err error) string {
	cause, _, _ := strings.Cut(err.Error(), "\n")
	return "git could not check or remove it (" + cause + ")"
}

// settle holds the tree's lock from the look to the removal, so that nobody moves in between them.
func (g Git) settle(ctx context.Context, repo *git.Repository, r *Report, remove bool) error {
	lock, err := lockFile(repo.Place, r.Name)
	if err != nil {
		return err
	}
	free, err := lock.TryLock()
	if err != nil {
		return err
	}
	defer lock.Close()
	work, err := g.workIn(ctx, repo, *r)
	if err != nil {
		return err
	}
	var reasons []string
	if !free {
		reasons = append(reasons, "a running Hermes uses it")
	}
	if len(work) > 0 {
		reasons = append(reasons, "it has "+english.WordSeries(work, "and"))
	}
	if r.Keep = strings.Join(reasons, ", and "); r.Keep != "" || !remove {
		return nil
	}
	if err := repo.RemoveWorktree(ctx, r.Dir); err != nil {
		return err
	}
	r.Removed = true
	_ = repo.DeleteBranch(ctx, branchPrefix+r.Name) // it stays if another tree has it checked out
	_ = lock.Close()
	_ = os.Remove(lock.Path())
	_ = os.Remove(filepath.Dir(r.Dir)) // only if it is empty
	return nil
}

// workIn names whatever exists only in a tree.
func (g Git) workIn(ctx context.Context, repo *git.Repository, r Report) (work []string, err error) {
	tips, own := []string{"refs/heads/" + branchPrefix + r.Name}, []string{branchPrefix + "*"}
	if r.Branch != "" {
		tips, own = append(tips, "refs/heads/"+r.Branch), append(own, r.Branch)
	}
	if _, err := os.Lstat(r.Dir); err == nil {
		if repo, err = git.Open(ctx, r.Dir, g); err != nil {
			return nil, err
		} else if repo.Root != r.Dir {
			return []string{"lost its link to the repository"}, nil
		}
		if work, err = filesIn(ctx, repo); err != nil {
			return nil, err
		}
		tips = append(tips, "HEAD")
	} else if r.Branch == "" {
		return []string{"lost its folder while HEAD was detached"}, nil
	}
	commits, err := repo.Unshared(ctx, tips, own)
	if commits > 0 {
		work = append(work, english.Plural(commits, "unpushed commit", ""))
	}
	return work, err
}

// caches are the ignored folders that tools fill again by themselves. Anything else that is ignored may be somebody's work.
const caches = "node_modules __pycache__ .pytest_cache .mypy_cache .ruff_cache .tox .venv .gradle .next .turbo .DS_Store"

func filesIn(ctx context.Context, tree *git.Repository) (work []string, err error) {
	status, err := tree.Status(ctx)
	if err != nil {
		return nil, err
	}
	if status.Operation != "" {
		work = append(work, "a "+status.Operation+" under way")
	}
	if status.Count > 0 {
		work = append(work, english.Plural(status.Count, "uncommitted file", ""))
	}
	unwatched, err := tree.Unwatched(ctx)
	if i := slices.IndexFunc(unwatched, func(file string) bool {
		return !slices.Contains(strings.Fields(caches), path.Base(file)) && path.Ext(file) != ".pyc"
	}); i >= 0 {
		work = append(work, fmt.Sprintf("files that git ignores, such as %q", unwatched[i]))
	}
	return work, err
}
