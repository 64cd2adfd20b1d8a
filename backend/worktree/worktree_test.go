package worktree

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"hermes/backend/fsutil"
)

// clone is a checkout with a remote beside it, and a git that knows nothing of the developer's.
type clone struct {
	*testing.T
	Git
	dir string
}

func newClone(t *testing.T) clone {
	t.Parallel()
	base := fsutil.Resolve(t.TempDir())
	c := clone{t, func() []string {
		return []string{
			"PATH=" + os.Getenv("PATH"), "HOME=" + base, "GIT_CONFIG_NOSYSTEM=1",
			"GIT_AUTHOR_NAME=a", "GIT_AUTHOR_EMAIL=a@example.com", "GIT_COMMITTER_NAME=a", "GIT_COMMITTER_EMAIL=a@example.com",
		}
	}, filepath.Join(base, "my repo")}
	c.sh(base, `git init -q -b main origin && cd origin && echo one >a && printf '.env\nnode_modules\n' >.gitignore &&
		git add . && git commit -qm one && git clone -q . "../my repo"`)
	return c
}

func (c clone) sh(dir, script string) string {
	c.Helper()
	cmd := exec.Command("sh", "-c", script)
	cmd.Dir, cmd.Env = dir, c.Git()
	out, err := cmd.CombinedOutput()
	if err != nil {
		c.Fatalf("%s: %v\n%s", script, err, out)
	}
	return strings.TrimSpace(string(out))
}

func (c clone) create(name string, sync bool) Tree {
	c.Helper()
	tree, err := c.Create(c.Context(), c.dir, name, sync)
	if err != nil {
		c.Fatal(err)
	}
	c.Cleanup(tree.Release)
	return tree
}

func TestWhereATreeStarts(t *testing.T) {
	for name, test := range map[string]struct {
		before       string
		sync         bool
		want, origin string
	}{
		"upstream":        {"", true, "two", "origin/main, just fetched"},
		"no upstream":     {"git switch -qc mine", true, "two", "origin/main"},
		"detached":        {"git switch -q --detach", true, "two", "origin/main"},
		"no sync":         {"", false, "one", "from HEAD."},
		"no remote":       {"git remote remove origin", true, "one", "from HEAD."},
		"remote is gone":  {"mv ../origin ../away", true, "one", "could not be fetched"},
		"branch is there": {"git branch hermes/fix", true, "one", "there already"},
	} {
		t.Run(name, func(t *testing.T) {
			c := newClone(t)
			c.sh(c.dir, "(cd ../origin && echo two >a && git commit -qam two); printf mine >.git/info/exclude; "+test.before)
			tree := c.create("fix", test.sync)
			if got := c.sh(tree.Dir, "cat a; git branch --show-current"); got != test.want+"\nhermes/fix" || !strings.Contains(tree.Origin, test.origin) {
				t.Errorf("it has %q, and says %q", got, tree.Origin)
			}
			if got := c.sh(c.dir, "cat a; git status --porcelain; cat .git/info/exclude"); got != "one\nmine\n/.worktrees/" {
				t.Errorf("the checkout has %q", got)
			}
		})
	}
}

func TestOnlyATreeWithoutWorkIsRemoved(t *testing.T) {
	const commit = "echo x >a && git commit -qam x"
	for script, keep := range map[string]string{
		"true": "",
		"mkdir node_modules && touch node_modules/x":    "",
		commit + " && git push -q origin HEAD":          "",
		commit + " && git -C ../.. merge -q hermes/fix": "",
		`rm -r "$PWD"`:           "",
		"echo x >a":              "1 uncommitted file",
		"echo x >b && git add b": "1 uncommitted file",
		"git config status.showUntrackedFiles no && touch b": "1 uncommitted file",
		"touch .env": `".env"`,
		"git update-index --assume-unchanged a && echo x >a": `"a"`,
		"git update-index --skip-worktree a && echo x >a":    `"a"`,
		commit:                      "1 unpushed commit",
		commit + ` && rm -r "$PWD"`: "1 unpushed commit",
		commit + " && git switch -q --detach main": "1 unpushed commit",
		"git switch -q --detach && " + commit:      "1 unpushed commit",
		"git switch -qc other && " + commit:        "1 unpushed commit",
		"git worktree lock .":                      "locked",
		"git branch -m mine":                       "may not be Hermes's",
		"git worktree move . ../../../moved":       "no longer lists",
		"rm .git":                                  "lost its link",
	} {
		t.Run(script, func(t *testing.T) {
			c := newClone(t)
			tree := c.create("fix", false)
			c.sh(tree.Dir, script)
			r := c.Leave(t.Context(), tree)
			left := c.sh(c.dir, "git branch --list hermes/fix mine; ls .worktrees 2>/dev/null; true")
			if r.Removed != (keep == "") || r.Removed != (left == "") || !strings.Contains(r.Keep, keep) {
				t.Errorf("%s Left: %q", r, left)
			}
		})
	}
}

func TestATreeInUseIsNotPruned(t *testing.T) {
	c := newClone(t)
	tree := c.create("", false)
	other, ok := Use(filepath.Join(tree.Dir, "sub"))
	if r := c.Leave(t.Context(), tree); !ok || !strings.Contains(r.Keep, "a running Hermes") {
		t.Fatal(ok, r)
	}
	other.Release()
	if r, err := c.Prune(t.Context(), tree.Dir); err != nil || r[0].Keep != "you are in it" {
		t.Fatal(r, err)
	}
	if r, err := c.List(t.Context(), c.dir); err != nil || r[0].Keep != "" || !fsutil.IsDir(tree.Dir) {
		t.Fatal(r, err)
	}
	if r, err := c.Prune(t.Context(), c.dir); err != nil || !r[0].Removed || fsutil.IsDir(tree.Dir) {
		t.Fatal(r, err)
	}
}

func TestTreesMadeAtOnceAndFromWithinOne(t *testing.T) {
	c := newClone(t)
	first := c.create("first", false)
	c.sh(c.dir, "cd ../origin && git commit -qm two --allow-empty")
	var wg sync.WaitGroup
	for range 3 {
		wg.Go(func() {
			tree, err := c.Create(t.Context(), first.Dir, "", true)
			tree.Release()
			if err != nil || filepath.Dir(tree.Dir) != filepath.Dir(first.Dir) || !strings.Contains(tree.Origin, "just fetched") {
				t.Error(tree, err)
			}
		})
	}
	wg.Wait()
}

func TestWhatCannotBeMade(t *testing.T) {
	c := newClone(t)
	c.create("taken", false)
	c.sh(c.dir, "git init -q ../empty")
	for _, test := range [][3]string{
		{".", "taken", "there already"}, {".", "../up", "name is"}, {".", "-f", "name is"}, {".", "a b", "name is"},
		{"../empty", "", "has none"}, {"..", "", "not in a git repository"},
	} {
		if _, err := c.Create(t.Context(), filepath.Join(c.dir, test[0]), test[1], true); err == nil || !strings.Contains(err.Error(), test[2]) {
			t.Errorf("%q: %v", test, err)
		}
	}
}
