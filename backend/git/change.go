package git

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"hermes/backend/diff"
)

// Stage adds a file to the index, or only the hunk with the given id. For a file in conflict, that marks it resolved.
func (r *Repository) Stage(ctx context.Context, f diff.File, hunk string) error {
	if hunk != "" {
		return r.applyHunk(ctx, Unstaged, f, hunk, "--cached")
	}
	return r.onFile(ctx, f, "add", "--all", "--force") // a tracked file in an ignored folder needs the force
}

// Unstage takes a file's changes out of the index, or only the hunk with the given id.
func (r *Repository) Unstage(ctx context.Context, f diff.File, hunk string) error {
	if hunk != "" {
		return r.applyHunk(ctx, Staged, f, hunk, "--cached", "--reverse")
	}
	return r.onFile(ctx, f, "reset", "--quiet")
}

func (r *Repository) onFile(ctx context.Context, f diff.File, args ...string) error {
	if _, err := r.Abs(f.Path); err != nil {
		return err
	}
	_, err := r.do(ctx, "", slices.Concat(args, []string{"--"}, literal(f.Path, f.From))...)
	return err
}

// StageAll stages every file but those in conflict, which it must not pass off as resolved.
func (r *Repository) StageAll(ctx context.Context) error { return r.onAll(ctx, "add", "--all") }

// UnstageAll empties the index of changes, and leaves a merge under way.
func (r *Repository) UnstageAll(ctx context.Context) error { return r.onAll(ctx, "reset", "--quiet") }

func (r *Repository) onAll(ctx context.Context, args ...string) error {
	s, err := r.Status(ctx)
	if err != nil {
		return err
	}
	specs := []string{"."}
	for _, f := range s.Conflicts {
		specs = append(specs, ":(exclude,literal)"+string(f.Path))
	}
	_, err = r.do(ctx, strings.Join(specs, "\x00"), append(args, "--pathspec-from-file=-", "--pathspec-file-nul")...)
	return err
}

// Revert discards a file's unstaged changes, or only the hunk with the given id. It deletes a file that is new.
func (r *Repository) Revert(ctx context.Context, f diff.File, hunk string) error {
	// What the caller saw may be old: a file that has been staged since must not be deleted.
	files, err := r.Files(ctx, Unstaged)
	switch {
	case err != nil:
		return err
	case !slices.Contains(files, f):
		return errStale
	case f.Status == diff.Conflicted || f.Status == diff.Renamed:
		return fmt.Errorf("%s is %s, so it cannot be reverted from here", f.Path, f.Status)
	case hunk != "":
		return r.applyHunk(ctx, Unstaged, f, hunk, "--reverse")
	case f.Status != diff.Untracked && f.Status != diff.Added:
		_, err = r.do(ctx, "", "checkout-index", "--force", "--index", "--", string(f.Path))
		return err
	}
	path, err := r.Abs(f.Path)
	if err != nil {
		return err
	}
	return os.Remove(path)
}

// Commit commits what is staged, or with all set every change, and returns the new commit's short id.
func (r *Repository) Commit(ctx context.Context, message string, all bool) (string, error) {
	s, err := r.Status(ctx)
	switch {
	case err != nil:
		return "", err
	case strings.TrimSpace(message) == "":
		return "", errors.New("write a commit message first")
	case len(s.Conflicts) > 0:
		return "", errors.New("resolve the conflicts first")
	case all:
		if err := r.StageAll(ctx); err != nil {
			return "", err
		}
	}
	// Other ways of cleaning up would drop a line such as "#12 is fixed".
	if _, err := r.do(ctx, message, "commit", "--quiet", "--cleanup=whitespace", "--file=-"); err != nil {
		return "", fmt.Errorf("nothing was committed:\n%w", err)
	}
	id, err := r.look(ctx, "rev-parse", "--short", "HEAD")
	return strings.TrimSpace(id), err
}
