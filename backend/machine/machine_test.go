//go:build unix

package machine_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"hermes/backend/machine"
	"hermes/backend/tool"
	"hermes/backend/tools/file"
	"hermes/e2e/farside"
)

func TestOneLoginServesAllAndALostOneIsMadeAgain(t *testing.T) {
	t.Parallel()
	server := farside.StartSSH(t)
	d := newDesk(t, overSSH(server))
	d.prints("mkdir work && cd work && export KEPT=yes; echo ${ONLY_HERE-absent}", "absent")
	d.call("write_file", args{"path": "~/at-home", "content": "x"}, `"verified":true`)
	id := d.start(args{"command": "echo $$ >pids; sleep 600"})
	if _, err := os.Stat(server.Home + "/at-home"); err != nil || server.Logins() != 1 {
		t.Errorf("%v, after %d logins", err, server.Logins())
	}

	d.live = func(string) { server.Cut() }
	d.call("terminal", args{"command": "until [ -s pids ]; do sleep 0.05; done; echo $$ >>pids; echo ready; sleep 600"}, "the connection was lost")
	d.live = nil
	d.call("process", args{"action": "wait", "session_id": id}, "the connection was lost")
	d.prints("echo ${PWD##*/} $KEPT", "work yes")
	d.ends("pids")
}

func TestMoreProcessesThanOneConnectionMayCarry(t *testing.T) {
	t.Parallel()
	server := farside.StartSSH(t)
	d := newDesk(t, overSSH(server))
	for range 10 {
		d.start(args{"command": "echo $$ >>pids; exec sleep 600"})
	}
	d.prints("until [ $(wc -l <pids) = 10 ]; do sleep 0.05; done; echo still", "still")
	d.shell.Close()
	newDesk(t, machine.Options{}).ends(server.Home + "/pids")
}

func TestAFileTooLargeToFetchIsRefusedAndTheLoginGoesOn(t *testing.T) {
	t.Parallel()
	server := farside.StartSSH(t)
	d := newDesk(t, overSSH(server))
	d.prints("yes | head -c $(((32 << 20) + 1)) >huge.txt; echo small >small.txt", "")
	d.call("read_file", args{"path": "huge.txt"}, "32 MiB")
	d.call("read_file", args{"path": "small.txt"}, "1|small")
	if server.Logins() != 1 {
		t.Errorf("%d logins", server.Logins())
	}
}

func TestAKeyThatOnlyTheAgentHasLogsIn(t *testing.T) {
	t.Parallel()
	server, socket := farside.StartSSH(t), t.TempDir()+"/a"
	here := newDesk(t, machine.Options{})
	here.start(args{"command": "ssh-agent -D -a " + machine.Quote(socket)})
	here.prints(fmt.Sprintf("until SSH_AUTH_SOCK=%s ssh-add -q %s 2>/dev/null; do sleep 0.05; done; rm %[2]s", machine.Quote(socket), machine.Quote(server.Key)), "")
	o := overSSH(server)
	o.Env = func() []string { return append(env(), "SSH_AUTH_SOCK="+socket) }
	newDesk(t, o).prints("echo in", "in")
}

func TestAFailureToConnectSaysWhy(t *testing.T) {
	t.Parallel()
	known, unknown := farside.StartSSH(t), farside.StartSSH(t)
	if err := os.WriteFile(unknown.KnownHosts, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	for want, o := range map[string]machine.Options{
		"Host key verification failed": overSSH(unknown),
		"Permission denied":            {Transport: machine.SSH{Host: "box", User: "no-such-user", Config: known.Config}},
		"it has no folder /nowhere":    {Transport: overSSH(known).Transport, Dir: "/nowhere"},
		"Unable to find image":         {Transport: machine.Container{Program: farside.NewDocker(t).Program, Image: "missing"}},
		"is not the name of an image":  {Transport: machine.Container{Program: "no-such-engine", Image: "--privileged"}},
		"is not installed":             {Transport: machine.Container{Program: "no-such-engine", Image: "any"}},
	} {
		o.Env = env
		m := machine.New(o)
		if _, err := m.Connect(t.Context()); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
		m.Close()
	}
}

func TestOnlyWhatToolsSavedIsReadOnThisMachine(t *testing.T) {
	t.Parallel()
	saved, private := t.TempDir(), t.TempDir()
	err := errors.Join(os.WriteFile(saved+"/page.md", []byte("the middle"), 0o600), os.WriteFile(private+"/diary", []byte("the middle"), 0o600),
		os.Symlink(private+"/diary", saved+"/link"))
	if err != nil {
		t.Fatal(err)
	}
	nowhere := machine.New(machine.Options{Transport: machine.SSH{}})
	d := &desk{T: t, ctx: t.Context(), runner: &tool.Runner{Tools: file.Tools(file.Options{
		Dir: func() string { return "/" }, Machine: func() *machine.Machine { return nowhere }, Saved: []string{saved},
	})}}
	d.call("read_file", args{"path": saved + "/page.md"}, "1|the middle")
	d.call("search_files", args{"path": saved + "/page.md", "pattern": "mid"}, "the middle")
	for _, path := range []string{private + "/diary", saved + "/link", saved + "/../" + filepath.Base(private) + "/diary"} {
		d.call("read_file", args{"path": path}, "no host is named")
	}
	d.call("write_file", args{"path": saved + "/page.md", "content": "x"}, "no host is named")
}

// Podman ends a command's output with the command, so open output cannot be what tells.
func TestWhatACommandLeftIsReportedThoughItsOutputHasEnded(t *testing.T) {
	t.Parallel()
	d := newDesk(t, machine.Options{Transport: machine.Container{Program: farside.NewDocker(t).Program, Image: "any"}})
	d.call("terminal", args{"command": "sleep 600 >/dev/null 2>&1 &"}, "left something running")
	d.call("terminal", args{"command": "echo done | cat"}, `"exit_code":0,"error":null}`)
}

func TestAContainerKnowsWhereItsVolumesAre(t *testing.T) {
	for volume, want := range map[string]bool{
		"/workspace": true, "name:/workspace": true, "/a:/workspace/:ro": true, `C:\a:/workspace`: true,
		"/workspace:/data": false, "/workspace:/data:ro": false, "/a:/workspace/sub": false,
	} {
		if got := (machine.Container{Volumes: []string{volume}}).Mounts(machine.Workspace); got != want {
			t.Errorf("%s: got %v", volume, got)
		}
	}
}
