//go:build unix

package shell_test

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"strings"
	"testing"

	"hermes/backend/console"
	"hermes/backend/redact"
	"hermes/backend/terminal"
	"hermes/backend/tools/shell"
)

func TestReadTerminalBoundsTheRangeAndMasksTheScreen(t *testing.T) {
	const secret = "made-up-token-0123456789"
	var asked []byte
	var refusal error
	d := newDesk(t, nil)
	d.runner.Secrets = new(redact.Masker)
	d.runner.Secrets.Add(secret)
	d.runner.Tools = shell.Pane{Ask: func(_ context.Context, _ string, args, result any) (err error) {
		asked, err = json.Marshal(args)
		screen := `{"tab":"sh","total_lines":9,"start":0,"end":2,"viewport_rows":5,"cursor_row":8,"text":"$ env\n` + secret + `"}`
		return errors.Join(err, refusal, json.Unmarshal([]byte(screen), result))
	}}.Tools()

	m := d.call("read_terminal", args{"start_line": 0, "count": 1 << 30}, `"total_lines":9`, `"cursor_row":8`, `$ env\n`+redact.Mark)
	if string(asked) != `{"start_line":0,"count":1000}` || m.Details.Summary != "2 of 9 lines" || strings.Contains(m.Details.Output, secret) {
		t.Errorf("asking %s gave %+v", asked, m.Details)
	}
	if d.call("read_terminal", args{}); string(asked) != "{}" {
		t.Errorf("the visible screen was asked for as %s", asked)
	}
	d.call("read_terminal", args{"start_line": -1}, "cannot be negative")
	refusal = errors.New("no terminal is open")
	d.call("read_terminal", args{}, `"error":"no terminal is open"`)
}

func TestCloseTerminalLeavesTheProcessRunning(t *testing.T) {
	d := newDesk(t, nil)
	var tabs console.Console
	defer tabs.Close()
	s := terminal.NewShell(terminal.Options{Dir: d.dir, Env: func() []string { return []string{"PATH=" + os.Getenv("PATH")} }})
	defer s.Close()
	s.OnStart(func(p *terminal.Process) { tabs.Show("chat", p, nil) })
	d.runner.Tools = append(shell.Tools(s), shell.Pane{Shell: s, CloseTab: tabs.CloseTab}.Tools()...)

	d.call("terminal", args{"command": `read -r line; echo "got $line"`, "background": true})
	id := s.Processes()[0].ID
	d.call("close_terminal", args{"process_id": id[:9]}, `"closed":"`+id, `"process_status":"running"`)
	d.call("close_terminal", args{"process_id": id}, "that terminal tab is closed")
	d.call("close_terminal", args{"process_id": "proc_none"}, "there is no background process")
	d.call("process", args{"action": "submit", "session_id": id, "data": "this"})
	d.call("process", args{"action": "wait", "session_id": id}, "got this")
}
