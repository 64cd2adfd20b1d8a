package engine

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"hermes/backend/chat"
	"hermes/backend/fsutil"
)

func TestAChatMovesToAWorktreeAndFindsItAgain(t *testing.T) {
	u := newUser(t, "")
	commit := exec.Command("sh", "-c", "git init -q && git add . && git -c user.name=a -c user.email=a@example.com commit -qm one")
	commit.Dir = u.dir
	u.must(commit.Run())
	u.enter("/worktree new fix")
	u.enter("/title Fix")
	tree := filepath.Join(fsutil.Resolve(u.dir), ".worktrees", "fix")
	if rows := u.enter("/worktree").Rows; len(rows) != 2 || rows[0].Value != tree || rows[1].Value != "hermes/fix" {
		t.Fatal(rows)
	}
	if reports, err := u.elsewhere(Pipe()).engine.Worktrees().Prune(t.Context(), u.dir); err != nil || reports[0].Removed {
		t.Fatal(reports, err)
	}
	if said := u.engine.LeaveWorktrees(); len(said) != 1 || fsutil.IsDir(tree) {
		t.Fatal(said)
	}

	u.model.Script(run("touch made"), say("done"))
	u.must(u.chat.Run(t.Context(), chat.Input{Text: "go on"}, func() {}))
	said := strings.Join(u.engine.LeaveWorktrees(), "\n")
	if _, err := os.Stat(filepath.Join(tree, "made")); err != nil || !strings.Contains(said, "1 uncommitted file") {
		t.Error(said, err)
	}
}
