package e2e

import (
	"os"
	"strings"
	"testing"
)

func TestCheckpointsFlag(t *testing.T) {
	u := newUser(t)
	copies := func() int {
		files, _ := os.ReadDir(u.path("~/.hermes/rewind/objects"))
		return len(files)
	}
	u.resultOf(shell("echo 1 > notes.txt"))
	u.equal(copies(), 0)
	u.resultOf(shell("echo 2 > notes.txt"), "--checkpoints")
	u.equal(copies(), 2)

	u.configure("checkpoints: {max_total_size_mb: 1}")
	u.write("big", strings.Repeat("x", 600<<10))
	u.model.Script(shell("echo 3 > notes.txt"), say("done"))
	u.has(u.run(0, "--checkpoints", "-z", "go").stderr, "Warning: Commands get no checkpoints in ")
	u.equal(u.read("notes.txt"), "3\n")
}
