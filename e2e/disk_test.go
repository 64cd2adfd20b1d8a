//go:build linux

package e2e

import (
	"bufio"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"testing"
)

// disk is a small file system that only the user's processes see.
type disk struct {
	*user
	dir string
}

// onOwnDisk puts a folder, with what it has, on 4 MiB of memory in a private namespace.
func (u *user) onOwnDisk(dir string) disk {
	const script = `cp -a "$0" "$0.was" && mount -t tmpfs -o size=4m none "$0" && cp -a "$0.was/." "$0" && echo ready && cat`
	holder := exec.Command("unshare", "--map-root-user", "--mount", "sh", "-c", script, u.path(dir))
	in, _ := holder.StdinPipe()
	out, _ := holder.StdoutPipe()
	if holder.Start() != nil {
		u.Skip("there is no unshare")
	}
	u.Cleanup(func() { _, _ = in.Close(), holder.Wait() })
	if !bufio.NewScanner(out).Scan() {
		u.Skip("this system allows no private mounts")
	}
	u.within = []string{"nsenter", "--target", strconv.Itoa(holder.Process.Pid), "--user", "--mount", "--preserve-credentials", "env", "--chdir", u.dir}
	return disk{u, u.path(dir)}
}

// do runs shell text beside the disk, whose folder is $0.
func (d disk) do(script string) string {
	d.Helper()
	words := append(slices.Clone(d.within), "sh", "-c", script, d.dir)
	out, err := exec.Command(words[0], words[1:]...).CombinedOutput()
	if err != nil {
		d.Fatalf("%s: %v\n%s", script, err, out)
	}
	return string(out)
}

const fill = `cat /dev/zero >>"$0/filler" 2>/dev/null; true`

func TestAFullDiskStopsTheTurnAndLosesNothing(t *testing.T) {
	u := newUser(t)
	d := u.onOwnDisk("~/.hermes")
	id := u.ask("before")
	settings := d.do(`cat "$0/config.yaml"`)

	u.model.Script(shell(`cat /dev/zero >"$HOME/.hermes/"filler; echo ran >>log; seq 5000`), say("never asked for"))
	u.has(u.run(1, "chat", "-Q", "--yolo", "--resume", id, "-q", "fill it").stderr, "disk is full")
	u.equal(len(u.model.Requests()), 2)
	u.model.Reset()
	d.do(fill)
	u.has(u.run(1, "chat", "-Q", "-q", "while full").stderr, "no space left")
	u.has(u.run(1, "config", "set", "display.skin", "mono").stderr, "no space left")
	u.equal(len(u.model.Requests()), 0)
	u.equal(d.do(`cat "$0/config.yaml"`), settings)

	d.do(`rm "$0/filler"`)
	u.ask("after", "--resume", id)
	u.has(u.history(), "before", "fill it", "after")
	u.equal(u.read("log"), "ran\n")
	u.has(u.run(0, "doctor").stdout, "sound, with 1 conversation")
}

func TestAFullDiskLeavesAnEditedFileWhole(t *testing.T) {
	u := newUser(t)
	d := u.onOwnDisk(".")
	d.do(fill)
	for _, c := range []step{
		call("patch", args{"path": "notes.txt", "old_string": "red", "new_string": "green"}),
		call("write_file", args{"path": "new.txt", "content": "text"}),
	} {
		u.has(u.resultOf(c), "no space left")
	}
	u.equal(d.do(`cd "$0"; ls -A; cat notes.txt`), "filler\nnotes.txt\ncolour: red\n")
}

func TestAReadOnlyHomeSaysSo(t *testing.T) {
	u := newUser(t)
	id := u.ask("before")
	u.equal(os.Mkdir(u.path("~/.hermes/profiles"), 0o700), nil)
	d := u.onOwnDisk("~/.hermes")
	d.do(`mount -o remount,ro "$0"`)
	for _, words := range [][]string{{"chat", "-Q", "-q", "hello"}, {"config", "set", "display.skin", "mono"}, {"gateway"}, {"profile", "create", "work"}} {
		u.has(u.run(1, words...).stderr, u.path("~/.hermes"), "read-only file system")
	}
	u.equal(len(u.model.Requests()), 1)
	u.has(u.run(1, "doctor").stdout, "read-only file system")
	u.has(u.run(0, "config", "get", "model.default").stdout, "test-model")

	d.do(`mount -o remount,rw "$0"`)
	u.ask("after", "--resume", id)
	u.has(u.history(), "before", "after")
}
