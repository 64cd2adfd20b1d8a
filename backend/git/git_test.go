//go:build unix

package git

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"hermes/backend/diff"
)

// rig is a repository with no commit, and a home whose bin is all of the PATH.
type rig struct {
	*testing.T
	dir, home string
}

func newRig(t *testing.T) *rig {
	t.Parallel()
	r := &rig{t, t.TempDir(), t.TempDir()}
	r.must(os.Mkdir(filepath.Join(r.home, "bin"), 0o755))
	for _, name := range []string{"git", "cat"} {
		path, err := exec.LookPath(name)
		r.must(err)
		r.must(os.Symlink(path, filepath.Join(r.home, "bin", name)))
	}
	// The settings after the name must make no difference.
	r.write("~/.gitconfig", "[user]\nname = Ada\nemail = ada@example.com\n[diff]\nnoprefix = true\ncontext = 0\n[color]\nui = always\n")
	r.git("init", "-q", "-b", "main")
	return r
}

func (r *rig) env() []string {
	return []string{"HOME=" + r.home, "PATH=" + filepath.Join(r.home, "bin"), "GIT_CONFIG_NOSYSTEM=1"}
}

func (r *rig) path(name string) string {
	if rest, ok := strings.CutPrefix(name, "~/"); ok {
		return filepath.Join(r.home, rest)
	}
	return filepath.Join(r.dir, name)
}

func (r *rig) write(name, text string) {
	r.must(os.MkdirAll(filepath.Dir(r.path(name)), 0o755))
	r.must(os.WriteFile(r.path(name), []byte(text), 0o644))
}

// script has a child write the file, since a parallel test's fork would keep one of ours busy.
func (r *rig) script(name, text string) {
	r.must(exec.Command("sh", "-c", `printf '#!/bin/sh\n%s\n' "$1" >"$0" && chmod +x "$0"`, r.path(name), text).Run())
}

func (r *rig) read(name string) string {
	data, err := os.ReadFile(r.path(name))
	if err != nil {
		return "missing"
	}
	return string(data)
}

func (r *rig) try(args ...string) (string, error) {
	cmd := exec.Command("git", args...)
	cmd.Dir, cmd.Env = r.dir, r.env()
	out, err := cmd.CombinedOutput()
	return string(out), err
}

func (r *rig) git(args ...string) string {
	r.Helper()
	out, err := r.try(args...)
	if err != nil {
		r.Fatal(args, out)
	}
	return out
}

func (r *rig) commit(subject string) {
	r.git("add", "-A")
	r.git("commit", "-q", "--allow-empty", "-m", subject)
}

func (r *rig) open() *Repository {
	r.Helper()
	repo, err := Open(r.Context(), r.dir, r.env)
	r.must(err)
	return repo
}

func (r *rig) status() Status {
	r.Helper()
	s, err := r.open().Status(r.Context())
	r.must(err)
	return s
}

func (r *rig) patch(area Area, f diff.File) diff.Patch {
	r.Helper()
	p, err := r.open().Patch(r.Context(), area, f)
	r.must(err)
	return p
}

func (r *rig) must(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func (r *rig) equal(got any, want string) {
	r.Helper()
	if fmt.Sprint(got) != want {
		r.Errorf("got:\n%v\nwant:\n%v", got, want)
	}
}

func (r *rig) fails(err error, part string) {
	r.Helper()
	if err == nil || !strings.Contains(err.Error(), part) {
		r.Errorf("got %v, want an error with %q", err, part)
	}
}

func second[T any](_ T, err error) error { return err }

func TestStatusAndPatchesOfEachKindOfChange(t *testing.T) {
	r := newRig(t)
	for _, name := range []string{"binary", "gone", "mode", "old name"} {
		r.write(name, name+"\n")
	}
	r.commit("Start")
	r.git("mv", "old name", "new name")
	r.write("binary", "\x00")
	r.write("empty", "")
	r.write("huge", strings.Repeat("line\n", 1<<20))
	r.must(os.Remove(r.path("gone")))
	r.must(os.Chmod(r.path("mode"), 0o755))

	s := r.status()
	r.equal(s.Staged, "[{new name old name renamed}]")
	r.equal(r.patch(Staged, s.Staged[0]).Note, "Only its name changed.")
	r.equal(s.Unstaged, "[{binary  modified} {gone  deleted} {mode  modified} {empty  untracked} {huge  untracked}]")
	for i, note := range []string{diff.NoteBinary, "", "Its mode changes from 644 to 755.", diff.NoteEmpty, diff.NoteTooLarge} {
		r.equal(r.patch(Unstaged, s.Unstaged[i]).Note, note)
	}
	r.equal(r.patch(All, s.Unstaged[1]).Hunks[0].Text, "@@ -1 +0,0 @@\n-gone\n")
	r.fails(second(r.open().Patch(t.Context(), Unstaged, diff.File{Path: "../x", Status: diff.Untracked})), "not a path in the repository")
}

func TestOddNamesAreOnlyNames(t *testing.T) {
	r := newRig(t)
	r.write("bystander", "x\n")
	for _, name := range []diff.Path{"*", "--all", ":(top)", "two\nlines", "é \"q\""} {
		r.write(string(name), "x\n")
		f := diff.File{Path: name, Status: diff.Untracked}
		r.equal(r.patch(Unstaged, f).Added, "1")
		r.must(r.open().Stage(t.Context(), f, ""))
		r.equal(r.status().Staged, fmt.Sprintf("[{%s  added}]", name))
		r.fails(r.open().Revert(t.Context(), f, ""), "changed since")
		r.must(r.open().Unstage(t.Context(), f, ""))
		r.must(r.open().Revert(t.Context(), f, ""))
		r.equal(r.status().Unstaged, "[{bystander  untracked}]")
	}
}

func TestOneHunkIsStagedUnstagedAndReverted(t *testing.T) {
	r := newRig(t)
	same := strings.Repeat("same\r\n", 20)
	f := diff.File{Path: "a é.txt", Status: diff.Modified}
	r.write("a é.txt", "top\r\n"+same+"end")
	r.commit("Start")
	r.write("a é.txt", "TOP\r\nmore\r\n"+same+"END")
	hunks := r.patch(Unstaged, f).Hunks

	r.must(r.open().Stage(t.Context(), f, hunks[1].ID))
	r.equal(r.git("show", ":a é.txt"), "top\r\n"+same+"END")
	r.fails(r.open().Stage(t.Context(), f, hunks[1].ID), "changed since")
	r.must(r.open().Unstage(t.Context(), f, r.patch(Staged, f).Hunks[0].ID))
	r.equal(r.status().Staged, "[]")
	r.must(r.open().Revert(t.Context(), f, hunks[0].ID))
	r.equal(r.read("a é.txt"), "top\r\n"+same+"END")
	r.must(r.open().Revert(t.Context(), f, ""))
	r.equal(r.read("a é.txt"), "top\r\n"+same+"end")
}

func TestCommit(t *testing.T) {
	r := newRig(t)
	r.write("file", "1\n")
	r.must(r.open().StageAll(t.Context()))
	r.must(r.open().UnstageAll(t.Context()))
	r.equal(r.status().Unstaged, "[{file  untracked}]")
	r.fails(second(r.open().Commit(t.Context(), " \n", true)), "message first")
	id, err := r.open().Commit(t.Context(), "#12 is fixed\n\n$(body)", true)
	r.must(err)
	r.equal(r.git("log", "--format=%h %B"), id+" #12 is fixed\n\n$(body)\n\n")

	r.script(".git/hooks/pre-commit", "echo not tidy; exit 1")
	r.write("file", "2\n")
	r.fails(second(r.open().Commit(t.Context(), "Two", true)), "nothing was committed:\nnot tidy")
}

func TestAConflictIsResolvedOnlyByName(t *testing.T) {
	r := newRig(t)
	r.commit("Start")
	r.git("switch", "-qc", "side")
	r.write("file", "side\n")
	r.commit("Side")
	r.git("switch", "-q", "main")
	r.write("file", "main\n")
	r.commit("Main")
	_, _ = r.try("merge", "side")

	r.must(r.open().StageAll(t.Context()))
	s := r.status()
	r.equal([]any{s.Operation, s.Conflicts}, "[merge [{file  conflicted}]]")
	r.fails(second(r.open().Commit(t.Context(), "Merge", true)), "resolve the conflicts")
	r.write("file", "both\n")
	r.must(r.open().Stage(t.Context(), s.Conflicts[0], ""))
	r.must(second(r.open().Commit(t.Context(), "Merge", false)))
	r.equal(r.status().Operation, "")
}

func TestLookingRunsNothingThatTheRepositoryNames(t *testing.T) {
	r := newRig(t)
	r.write("file", "1\n")
	r.commit("Start")
	r.script("~/bin/mark", "echo >> ~/ran; cat")
	r.write(".gitattributes", "file filter=x diff=x\n")
	for _, key := range []string{"core.fsmonitor", "filter.x.clean", "diff.x.textconv", "diff.external"} {
		r.git("config", key, "mark")
	}
	r.write("file", "2\n")
	index := r.read(".git/index")
	r.equal(r.patch(Unstaged, r.status().Unstaged[0]).Added, "1")
	r.open().Watchable(t.Context())
	r.equal(r.read("~/ran"), "missing")
	r.equal(r.read(".git/index") == index, "true")
}

func (r *rig) addRemote() {
	r.git("init", "-q", "--bare", r.path("~/remote"))
	r.git("remote", "add", "origin", r.path("~/remote"))
}

func (r *rig) pushed() string {
	return r.git("-C", r.path("~/remote"), "for-each-ref", "--format=%(refname:short) %(subject)")
}

func TestPush(t *testing.T) {
	r := newRig(t)
	push := func() error { return second(r.open().Push(t.Context())) }
	r.fails(push(), "no commit to push")
	r.commit("Start")
	r.fails(push(), "has no remote")
	r.addRemote()
	r.must(push())

	r.git("switch", "-qc", "topic", "origin/main") // which follows main, and must not be pushed there
	r.commit("Topic")
	r.equal(r.status().Ahead, "1")
	r.must(push())
	r.equal(r.status().Upstream, "origin/topic")
	r.git("commit", "-q", "--amend", "--allow-empty", "-m", "Rewritten")
	r.fails(push(), "rejected")
	r.equal(r.pushed(), "main Start\ntopic Topic\n")
	r.git("switch", "-q", "--detach")
	r.fails(push(), "HEAD is detached")
}

func TestPullRequest(t *testing.T) {
	r := newRig(t)
	r.commit("Start")
	r.addRemote()
	open := func(branch string) (string, error) {
		return r.open().OpenPullRequest(t.Context(), PullRequest{Title: "--web", Body: "Why", Branch: branch})
	}
	r.fails(second(open("topic")), "needs gh")
	r.script("~/bin/gh", "echo You are not logged in; exit 1")
	r.fails(second(open("topic")), "gh auth login")
	r.script("~/bin/gh", `[ $1 = auth ] && exit
[ -e ~/asked ] && { echo "it already exists: https://example.com/1" >&2; exit 1; }
{ echo "$@"; cat; } > ~/asked; echo https://example.com/1`)
	r.fails(second(open("")), "a branch other than main")
	r.fails(second(open("two words")), "not a valid branch name")
	r.equal(r.pushed(), "")
	for range 2 {
		url, err := open("topic")
		r.must(err)
		r.equal(url, "https://example.com/1")
	}
	r.equal(r.read("~/asked"), "pr create --title=--web --body-file=-\nWhy")
	r.equal(r.pushed(), "topic Start\n")
}

func TestALinkedWorktreeIsFoundAndWatched(t *testing.T) {
	for name, change := range map[string]func(*rig){
		"file":   func(r *rig) { r.write("dir/file", "2\n") },
		"commit": func(r *rig) { r.commit("Next") },
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			r.write("dir/file", "1\n")
			r.commit("Start")
			r.git("worktree", "add", "-qb", "fix/it", r.path("~/linked"))
			r.dir = r.path("~/linked")
			place, _ := Locate(r.path("dir"))
			r.equal(place.Branch(), "fix/it")

			told := make(chan struct{}, 1000)
			w := NewWatcher(func() { told <- struct{}{} })
			defer w.Close()
			w.Watch(place, r.open().Watchable(t.Context()))
			change(r)
			select {
			case <-told:
			case <-time.After(time.Minute):
				t.Error("nothing was told")
			}
		})
	}
}
