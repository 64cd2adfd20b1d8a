//go:build unix

package machine_test

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"
	"time"

	"hermes/backend/chat"
	"hermes/backend/machine"
	"hermes/backend/terminal"
	"hermes/backend/tool"
	"hermes/backend/tools/code"
	"hermes/backend/tools/file"
	"hermes/backend/tools/shell"
	"hermes/e2e/farside"
)

type args = map[string]any

// A desk is the tools on one backend. It sees that side through them alone.
type desk struct {
	*testing.T
	ctx    context.Context
	live   func(string)
	shell  *terminal.Shell
	runner *tool.Runner
	// here is the folder on this machine.
	here string
}

func env() []string { return []string{"PATH=" + os.Getenv("PATH"), "ONLY_HERE=1"} }

func newDesk(t *testing.T, o machine.Options) *desk {
	d := &desk{T: t, ctx: t.Context(), here: t.TempDir()}
	d.shell = terminal.NewShell(terminal.Options{Dir: d.here, Env: env})
	t.Cleanup(d.shell.Close)
	if o.Transport != nil {
		if o.Env == nil {
			o.Env = env
		}
		d.shell.Use(machine.New(o))
		if _, err := d.shell.Machine().Connect(t.Context()); err != nil {
			t.Fatal(err)
		}
	}
	tools := append(shell.Tools(d.shell), file.Tools(file.Options{Dir: d.shell.WorkDir, Machine: d.shell.Machine})...)
	limits := func() (time.Duration, int) { return time.Minute, 50 }
	d.runner = &tool.Runner{Tools: append(tools, code.Tool(code.Options{Shell: d.shell, Limits: limits}))}
	return d
}

func overSSH(server *farside.SSH) machine.Options {
	return machine.Options{Transport: machine.SSH{Host: "box", Config: server.Config}, Dir: "~"}
}

// call makes a call whose result must have each of the parts.
func (d *desk) call(name string, a args, parts ...string) chat.Message {
	d.Helper()
	data, _ := json.Marshal(a)
	m := d.runner.Run(d.ctx, chat.ToolCall{Name: name, Args: string(data)}, d.live)
	for _, part := range parts {
		if !strings.Contains(m.Text, part) {
			d.Errorf("%s %.300s: %s is missing from %.700s", name, data, part, m.Text)
		}
	}
	return m
}

// prints runs a command that must succeed with just that output.
func (d *desk) prints(command, want string) {
	d.Helper()
	if m := d.call("terminal", args{"command": command}); m.Failed || m.Details.Output != want {
		d.Errorf("%s: got %.700s, want %q", command, m.Text, want)
	}
}

func (d *desk) start(a args) string {
	d.Helper()
	a["background"] = true
	return regexp.MustCompile(`proc_\w+`).FindString(d.call("terminal", a, "Started").Text)
}

// interrupted makes a call, and stops it once it has printed "ready".
func (d *desk) interrupted(name string, a args, parts ...string) {
	d.Helper()
	ctx, cancel := context.WithCancel(d.ctx)
	defer cancel()
	stopping := *d
	stopping.ctx, stopping.live = ctx, func(text string) {
		if strings.Contains(text, "ready") {
			cancel()
		}
	}
	stopping.call(name, a, parts...)
}

// ends waits for the end of the processes whose ids are in a file.
func (d *desk) ends(file string) {
	d.Helper()
	d.prints(`for p in $(cat `+file+`); do while grep -qs '^State:.[^Z]' /proc/$p/status; do sleep 0.05; done; done; test -s `+file, "")
}

// HERMES_TEST_CONTAINER, as in "podman python:3", adds a real engine and an image that has bash, git and Python.
func TestEveryBackendKeepsTheContract(t *testing.T) {
	backends := map[string]func(*testing.T) machine.Options{
		"local": func(*testing.T) machine.Options { return machine.Options{} },
		"ssh":   func(t *testing.T) machine.Options { return overSSH(farside.StartSSH(t)) },
		"stand-in for docker": func(t *testing.T) machine.Options {
			return machine.Options{Transport: machine.Container{Program: farside.NewDocker(t).Program, Image: "any"}}
		},
	}
	if program, image, ok := strings.Cut(os.Getenv("HERMES_TEST_CONTAINER"), " "); ok {
		backends["container"] = func(*testing.T) machine.Options {
			return machine.Options{Transport: machine.Container{Program: program, Image: image}, Env: os.Environ}
		}
	}
	for name, backend := range backends {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			d := newDesk(t, backend(t))
			root := d.shell.WorkDir()
			for i, clause := range []func(*desk){commands, stopping, background, files, searching, scripts} {
				d.prints(fmt.Sprintf("mkdir %s/%d && cd $_", machine.Quote(root), i), "")
				clause(d)
			}
			if entries, _ := os.ReadDir(d.here); (len(entries) == 0) == (name == "local") {
				t.Errorf("this machine's folder has %v", entries)
			}
		})
	}
}

func commands(d *desk) {
	d.call("terminal", args{"command": "echo out; echo err >&2; exit 255"}, `"output":"out\nerr","exit_code":255,"error":null`)
	d.call("terminal", args{"command": `mkdir "it's é" && cd "it's é" && export A='1 "$x"'$'\n2' && unset PAGER`}, `/it's é"`)
	d.prints(`echo "${PWD##*/} $A ${PAGER-none}"; cat`, "it's é 1 \"$x\"\n2 none")
	d.call("terminal", args{"command": "cd /; echo $A", "workdir": ".."}, `2","exit_code":0`)
	d.call("terminal", args{"command": "true", "workdir": "nowhere"}, "there is no directory")
	d.call("terminal", args{"command": `rmdir "$PWD"`})
	d.call("terminal", args{"command": "true"})
	d.prints(`echo ${PWD##*/}`, "0")
	d.call("terminal", args{"command": "seq 200000"}, `"1\n2\n`, `\n200000"`)
	d.call("terminal", args{"command": "test -t 1 && cat && stty size", "pty": true}, `40 120","exit_code":0`)
}

func stopping(d *desk) {
	// One ignores the request to end, and one is in a process group of its own.
	const stubborn = `(trap '' TERM; exec sleep 600) & echo $! >pids; set -m; sleep 600 & echo $! $$ >>pids; echo ready; wait`
	d.interrupted("terminal", args{"command": stubborn}, `"exit_code":130`)
	d.ends("pids")
	d.call("terminal", args{"command": "sleep 600", "timeout": 1}, `"exit_code":124`)
	d.call("terminal", args{"command": "sleep 600 & echo $! >left; echo done"}, `"output":"done","exit_code":0`, "left something running")
	d.prints("nohup sleep 600 >/dev/null 2>&1 & echo $! >>left", "")
	d.prints("for p in $(cat left); do kill -0 $p; done", "")
	if n := d.shell.KillAll(); n != 2 {
		d.Errorf("KillAll found %d commands", n)
	}
	d.ends("left")
}

func background(d *desk) {
	for _, pty := range []bool{false, true} {
		id := d.start(args{"command": `read -r name; echo "hello $name"; cat; exit 3`, "pty": pty})
		d.call("process", args{"action": "submit", "session_id": id, "data": "~. you"})
		d.call("process", args{"action": "close", "session_id": id})
		d.call("process", args{"action": "wait", "session_id": id}, "hello ~. you", `"exit_code":3`)
	}
	id := d.start(args{"command": "sleep 600 & echo $! $$ >pids; wait"})
	p, _ := d.shell.Find(id)
	d.prints(fmt.Sprintf("until [ -s pids ]; do sleep 0.05; done; kill -0 %d", p.PID()), "")
	d.call("process", args{"action": "kill", "session_id": id}, `"status":"killed"`)
	d.ends("pids")
}

func files(d *desk) {
	const odd = "new dir/-it's $(x) é.txt"
	d.call("write_file", args{"path": odd, "content": "a\\n\nb\n"}, `"bytes_written":6,"dirs_created":true,"verified":true`)
	d.prints("cat new*/*; ls -A new* | wc -l", "a\\n\nb\n1")
	d.call("read_file", args{"path": odd, "offset": 2}, `"2|b"`, `"file_size":6`)
	d.call("write_file", args{"path": "big", "content": strings.Repeat("0123456789\n", 200_000)}, `"verified":true`)
	d.call("write_file", args{"path": "empty", "content": ""}, `"verified":true`)

	d.prints(`printf '\xef\xbb\xbfone\r\ntwo\r\n' >run.txt; chmod 751 run.txt; ln -s run.txt link; ln -s made/later dangling; mkfifo pipe; printf 'a\0b' >bin; echo x >fixed; chmod 444 fixed`, "")
	d.call("patch", args{"path": "link", "old_string": "two", "new_string": "2\n3"}, `"success":true`)
	d.call("write_file", args{"path": "dangling", "content": "through"}, `"verified":true`)
	d.prints(`printf '\xef\xbb\xbfone\r\n2\r\n3\r\n' | cmp - run.txt; test -L link && stat -c %a run.txt; cat made/later`, "751\nthrough")
	for path, want := range map[string]string{"pipe": "not a regular file", ".": "is a directory", "bin": `"is_binary":true`, "run.tx": "similar names: run.txt"} {
		d.call("read_file", args{"path": path}, want)
	}
	d.call("write_file", args{"path": "fixed", "content": "y"}, "read-only")
	d.call("write_file", args{"path": "bad.json", "content": "{"}, `"lint":{"status":"error"`)

	const patch = "*** Begin Patch\n*** Delete File: link\n*** Update File: run.txt\n*** Move to: moved/run.txt\n-one\n+1\n%s*** End Patch"
	d.call("patch", args{"patch": fmt.Sprintf(patch, "*** Add File: bin/below\n+x\n")}, "nothing was changed")
	d.prints("test -L link -a -f run.txt -a ! -e moved", "")
	d.call("patch", args{"patch": fmt.Sprintf(patch, "")}, `"files_created":["moved/run.txt"]`)
	d.prints("test ! -L link -a ! -e run.txt && stat -c %a moved/run.txt; find . -name '.hermes-*'", "751")
}

func searching(d *desk) {
	d.prints(`git init -q . && mkdir a a.b out .ci sub && git init -q sub && echo out >.gitignore
for f in a/x.go "a.b/y z.go" out/x.go .ci/x.yml sub/s.go; do printf 'one\nfunc Needle%s()\n' 7 >"$f"; done
printf 'Needle7\0' >bin; ln -s a/x.go link.go`, "")
	d.call("search_files", args{"pattern": "*.go", "target": "files"}, `"files":["a/x.go","a.b/y z.go","sub/s.go"]`)
	for _, pattern := range []string{`Needle\d`, `(?i)NEEDLE`, `absent|func`, `\w{4} \w+`} {
		d.call("search_files", args{"pattern": pattern, "output_mode": "count"}, `"total_count":3,`)
	}
	d.call("search_files", args{"pattern": "needle"}, `"total_count":0`)
	d.call("search_files", args{"pattern": `7\(`, "path": "out", "context": 1}, `{"path":"out/x.go","line":1,"content":"one","context":true}`)
	d.call("search_files", args{"pattern": "one", "path": "a/x.go"}, `"total_count":1`)
	d.call("search_files", args{"pattern": "one", "file_glob": ".ci/**"}, `".ci/x.yml"`)
	d.call("search_files", args{"pattern": "x", "path": "nowhere"}, "does not exist")
}

func scripts(d *desk) {
	d.prints("export FROM_SHELL=yes; echo 'raise SystemExit(9)' >json.py; echo 'N = 4' >mine.py", "")
	d.call("execute_code", args{"code": `
import json, os, mine
from hermes_tools import write_file, terminal
write_file("é.txt", "é" * 100000)
print(len(open("é.txt", encoding="utf-8").read()), terminal("cat é.txt | wc -c")["output"], os.environ["FROM_SHELL"], mine.N)
`}, `"status":"success","output":"100000 200000 yes 4","tool_calls_made":2`)
	d.interrupted("execute_code", args{"code": `import os; os.system("echo $$ >pids; echo ready; sleep 600")`}, `"status":"interrupted"`)
	d.ends("pids")
}
