//go:build unix

package shell_test

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"hermes/backend/approval"
	"hermes/backend/chat"
	"hermes/backend/terminal"
	"hermes/backend/tool"
	"hermes/backend/tools/shell"
)

type args = map[string]any

// A desk is a real shell in an empty folder, worked through a Runner.
type desk struct {
	*testing.T
	ctx    context.Context
	dir    string
	live   func(string)
	action approval.Action
	runner tool.Runner
}

func newDesk(t *testing.T, notify func(string)) *desk {
	d := &desk{T: t, ctx: t.Context(), dir: t.TempDir()}
	s := terminal.NewShell(terminal.Options{
		Dir: d.dir, Timeout: 30 * time.Second, Notify: notify,
		Env: func() []string { return []string{"PATH=" + os.Getenv("PATH"), "HOME=" + d.dir} },
	})
	t.Cleanup(s.Close)
	d.runner = tool.Runner{
		Tools:   shell.Tools(s),
		Approve: func(_ context.Context, a approval.Action) error { d.action = a; return nil },
	}
	return d
}

// call makes a call whose result must have each of the parts.
func (d *desk) call(name string, a args, parts ...string) chat.Message {
	d.Helper()
	data, err := json.Marshal(a)
	if err != nil {
		d.Fatal(err)
	}
	m := d.runner.Run(d.ctx, chat.ToolCall{Name: name, Args: string(data)}, d.live)
	for _, part := range parts {
		if !strings.Contains(m.Text, part) {
			d.Errorf("%s %s: %q is missing from %.500s", name, data, part, m.Text)
		}
	}
	return m
}

func (d *desk) equal(got, want any) {
	d.Helper()
	if got != want {
		d.Errorf("got %#v, want %#v", got, want)
	}
}

// start runs a command in the background and returns its id.
func (d *desk) start(a args, parts ...string) string {
	d.Helper()
	a["background"] = true
	m := d.call("terminal", a, append(parts, `"pid":`)...)
	id := regexp.MustCompile(`"session_id":"(proc_[0-9a-f]{12})"`).FindStringSubmatch(m.Text)
	if id == nil {
		d.Fatalf("there is no id in %s", m.Text)
	}
	return id[1]
}

func on(id, action string) args { return args{"action": action, "session_id": id} }

func with(a args, name string, value any) args {
	a[name] = value
	return a
}

// stopOnOutput has the user interrupt the next call once it prints.
func (d *desk) stopOnOutput() {
	ctx, cancel := context.WithCancel(d.Context())
	d.ctx, d.live = ctx, func(string) {
		d.ctx, d.live = d.Context(), nil
		cancel()
	}
}

func TestSchemas(t *testing.T) {
	d := newDesk(t, nil)
	var got []string
	for _, s := range d.runner.Schemas() {
		got = append(got, s.Name+":")
		for _, name := range regexp.MustCompile(`"(\w+)":\{"type"`).FindAllSubmatch(s.Parameters, -1) {
			got = append(got, string(name[1]))
		}
	}
	d.equal(strings.Join(got, " "), "terminal: command background timeout workdir pty notify_on_complete watch_patterns items "+
		"process: action session_id data timeout offset limit")
}

func TestResults(t *testing.T) {
	d := newDesk(t, nil)
	m := d.call("terminal", args{"command": "echo '<ok>'"})
	d.equal(m.Text, `{"output":"<ok>","exit_code":0,"error":null}`)
	d.equal(m.Failed, false)

	m = d.call("terminal", args{"command": "echo bad >&2; exit 3"})
	d.equal(m.Text, `{"output":"bad","exit_code":3,"error":null}`)
	d.equal(m.Failed, true)
	d.equal(*m.Details.ExitCode, 3)

	d.call("terminal", args{"command": "test -t 1", "pty": true}, `"exit_code":0`)
	d.call("terminal", args{"command": "sleep 100 &"}, `"exit_code":0`, "left something running")
	d.call("terminal", args{"command": " "}, "empty")
	d.call("terminal", args{"command": "true", "workdir": "missing"}, `"exit_code":-1`, "no directory")
}

func TestApprovalSeesTheDirectoryAndExports(t *testing.T) {
	d := newDesk(t, nil)
	d.call("terminal", args{"command": "mkdir -p a/b; cd a; export A=1"}, `"cwd":"`+filepath.Join(d.dir, "a"))
	d.call("terminal", args{"command": "pwd", "workdir": "b"}, `a/b","exit_code":0,"error":null}`)
	d.equal(d.action.Command, "pwd")
	d.equal(d.action.Dir, filepath.Join(d.dir, "a/b"))
	d.equal(d.action.Exports["A"], "1")
}

func TestLongOutputLosesItsMiddle(t *testing.T) {
	d := newDesk(t, nil)
	m := d.call("terminal", args{"command": "seq 200000"}, `"output":"1\n2\n`, "bytes omitted", `\n200000","exit_code":0`)
	d.equal(len(m.Details.Output) < 50_100, true)
}

func TestTimeoutAndInterrupt(t *testing.T) {
	d := newDesk(t, nil)
	d.call("terminal", args{"command": "sleep 100", "timeout": 1}, `"exit_code":124`, "timed out after 1s")
	d.stopOnOutput()
	m := d.call("terminal", args{"command": "echo begun; sleep 100"}, `"output":"begun`, `"exit_code":130`)
	d.equal(m.Kind, chat.Interrupted)
}

func TestConversationWithAProcess(t *testing.T) {
	d := newDesk(t, nil)
	d.call("process", args{"action": "list"}, `{"processes":[]}`)
	id := d.start(args{"command": "tr a-z A-Z"})
	d.call("process_manage", args{"action": "list"}, id, `"status":"running"`, `"command":"tr a-z A-Z"`)
	d.call("process", on(id[:9], "poll"), `"status":"running"`, `"output_preview":""`)
	d.call("process", with(on(id, "write"), "data", "on"))
	d.call("process", with(on(id, "submit"), "data", "e"))
	d.call("process", with(on(id, "write"), "data", "two"))
	d.call("process", on(id, "close"))
	d.equal(d.call("process", on(id, "wait"), `"status":"exited"`, `"exit_code":0`, `"output":"ONE\nTWO"`).Failed, false)
	d.call("process", with(on(id, "submit"), "data", "late"), "has ended")
	d.call("process", on(id, "kill"), `"status":"exited"`)
}

func TestWaitLeavesTheProcessRunning(t *testing.T) {
	d := newDesk(t, nil)
	id := d.start(args{"command": "echo begun; sleep 100"})
	d.stopOnOutput()
	d.equal(d.call("process", on(id, "wait"), `"status":"running"`, "begun").Kind, chat.Interrupted)
	d.equal(d.call("process", with(on(id, "wait"), "timeout", 1), "still running").Failed, false)
	d.call("process", on(id, "kill"), `"status":"killed"`, `"exit_code":143`)
}

func TestLogPages(t *testing.T) {
	d := newDesk(t, nil)
	id := d.start(args{"command": "seq 300"})
	d.call("process", on(id, "wait"))
	d.call("process", on(id, "log"), `"output":"101\n`, `\n300","offset":100,"total_lines":300`)
	d.call("process", with(on(id, "log"), "limit", 2), `"output":"299\n300"`)
	d.call("process", with(with(on(id, "log"), "limit", 2), "offset", 0), `"output":"1\n2"`)
	d.call("process", with(on(id, "log"), "offset", 900), `"output":""`)

	id = d.start(args{"command": "seq 200000"})
	d.call("process", on(id, "wait"))
	d.call("process", with(on(id, "log"), "offset", 0), "no longer kept", `"total_lines":200000`)
}

func TestProcessErrors(t *testing.T) {
	d := newDesk(t, nil)
	d.call("process", args{"action": "poll"}, "session_id", "required")
	d.call("process", on("proc_0", "poll"), "no background process")
	d.call("process", on("proc_0", "pause"), "must be one of")
}

func TestApprovalSeesWholeLinesOfInput(t *testing.T) {
	d := newDesk(t, nil)
	id := d.start(args{"command": "cat"})
	d.call("process", with(on(id, "write"), "data", "first\rsec"))
	d.call("process", with(on(id, "submit"), "data", `ond \`))
	d.call("process", with(on(id, "submit"), "data", "line"))
	d.equal(d.action.Command, "second \\\nline")
	d.equal(*d.action.Receiver, approval.Receiver{Command: "cat", Earlier: "first\n"})
	d.call("process", on(id, "poll"))
	d.equal(d.action.Command, "")
}

func TestEverySpellingOfAlerts(t *testing.T) {
	alerts := make(chan string, 1)
	d := newDesk(t, func(text string) { alerts <- text })
	for _, c := range []struct {
		name  string
		value any
		want  string
	}{
		{"notify_on_complete", true, "exited with code 0"},
		{"notify", true, "exited with code 0"},
		{"watch_patterns", []string{"ready"}, `printed "ready"`},
		{"notify", []string{"ready"}, `printed "ready"`},
	} {
		id := d.start(args{"command": "echo ready", c.name: c.value})
		if got := <-alerts; !strings.Contains(got, id) || !strings.Contains(got, c.want) {
			t.Errorf("%s %v: got %q", c.name, c.value, got)
		}
	}
	newDesk(t, nil).start(args{"command": "true", "notify": true}, "No message can reach you")
}
