package git

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"hermes/backend/diff"
)

// diffArgs give the same text whatever the user has configured, so that it can be applied again.
var diffArgs = []string{
	"-c", "diff.suppressBlankEmpty=false", "diff", "--no-ext-diff", "--no-textconv", "--no-color", "--no-relative", "--find-renames",
	"--unified=3", "--inter-hunk-context=0", "--src-prefix=a/", "--dst-prefix=b/", "--submodule=short", "--ignore-submodules=dirty",
}

// Patch returns the diff of a file that Status or Files listed.
func (r *Repository) Patch(ctx context.Context, area Area, f diff.File) (diff.Patch, error) {
	if f.Status == diff.Untracked && strings.HasSuffix(string(f.Path), "/") {
		return diff.Patch{Note: "This is a repository of its own."}, nil
	}
	text, err := r.diff(ctx, area, f, r.guard)
	p := diff.Parse(text)
	header, _, _ := strings.Cut(text, "\n@@ ")
	switch mode := modeChange.FindStringSubmatch(header); {
	case p.Note != "":
	case strings.Contains(header, "\nBinary files "):
		p.Note = diff.NoteBinary
	case mode != nil:
		p.Note = fmt.Sprintf("Its mode changes from %s to %s.", mode[1], mode[2])
	case len(p.Hunks) > 0:
	case f.Status == diff.Conflicted:
		p.Note = "It is the same as in HEAD, but the other side changed or deleted it."
	case f.Status == diff.Renamed:
		p.Note = "Only its name changed."
	case text != "":
		p.Note = diff.NoteEmpty
	}
	return p, err
}

var modeChange = regexp.MustCompile(`\nold mode 100(\d+)\nnew mode 100(\d+)`)

func (r *Repository) diff(ctx context.Context, area Area, f diff.File, env []string) (string, error) {
	if _, err := r.Abs(f.Path); err != nil {
		return "", err
	}
	var args []string
	switch {
	case f.Status == diff.Untracked:
		args = []string{"--no-index", "--", "/dev/null", "./" + string(f.Path)}
	case area == Staged:
		args = append([]string{"--cached", "--"}, literal(f.Path, f.From)...)
	case area == All || f.Status == diff.Conflicted:
		args = append([]string{r.base(ctx), "--"}, literal(f.Path, f.From)...)
	default:
		args = append([]string{"--"}, literal(f.Path, f.From)...)
	}
	text, err := r.run(ctx, call{program: "git", args: slices.Concat(diffArgs, args), env: env})
	if f.Status == diff.Untracked && exitedWith(err, 1) && text != "" { // it means that they differ
		err = nil
	}
	return text, err
}

// base names HEAD or, before the first commit, the empty tree.
func (r *Repository) base(ctx context.Context) string {
	if _, err := r.look(ctx, "rev-parse", "--quiet", "--verify", "HEAD"); err == nil {
		return "HEAD"
	}
	empty, _ := r.look(ctx, "hash-object", "-t", "tree", "--stdin")
	return strings.TrimSpace(empty)
}

var (
	errStale   = errors.New("that part has changed since it was shown; look at it again")
	hunkHeader = regexp.MustCompile(`^@@ -(\d+)(,\d+)? \+(\d+)(,\d+)? @@`)
	newName    = regexp.MustCompile(`(?m)^\+\+\+ (.*)$`)
)

// applyHunk applies one hunk of a file's diff in an area, if that is still exactly as it was shown.
func (r *Repository) applyHunk(ctx context.Context, area Area, f diff.File, id string, flags ...string) error {
	text, err := r.diff(ctx, area, f, nil) // with the filters, as the index must have it
	if err != nil {
		return err
	}
	hunks, name := diff.Parse(text).Hunks, newName.FindStringSubmatch(text)
	i := slices.IndexFunc(hunks, func(h diff.Hunk) bool { return h.ID == id })
	if i < 0 || name == nil {
		return errStale
	}
	if len(hunks) == 1 && (strings.Contains(text, "\n--- /dev/null\n") || name[1] == "/dev/null") || strings.Contains(text, "\ndiff --git ") {
		return errors.New("this change cannot be split; use the whole file")
	}
	// Without its neighbours, the hunk starts at the same line on both sides. Left
	// as it is, git would start looking in the wrong place, and might find a likeness there.
	start := "${1}"
	if slices.Contains(flags, "--reverse") {
		start = "${3}"
	}
	hunk := hunkHeader.ReplaceAllString(hunks[i].Text, "@@ -"+start+"${2} +"+start+"${4} @@")
	_, err = r.do(ctx, "--- "+name[1]+"\n+++ "+name[1]+"\n"+hunk, slices.Concat([]string{"apply", "--whitespace=nowarn", "--no-ignore-whitespace"}, flags)...)
	return err
}
