//go:build unix

package terminal

import (
	"context"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

// patience is only there to end a test that hangs.
const patience = 30 * time.Second

// A desk is a real Shell in an empty folder.
type desk struct {
	testing.TB
	*Shell
	root   string
	env    []string
	alerts chan string
}

func newDesk(t testing.TB) *desk {
	root, err := filepath.EvalSymlinks(t.TempDir())
	d := &desk{TB: t, root: root, env: []string{"PATH=" + os.Getenv("PATH"), "HOME=" + root}, alerts: make(chan string, 100)}
	d.must(err)
	d.Shell = NewShell(Options{
		Dir: root, Timeout: patience,
		Env:    func() []string { return d.env },
		Notify: func(text string) { d.alerts <- text },
	})
	t.Cleanup(d.Close)
	return d
}

func (d *desk) must(err error) {
	d.Helper()
	if err != nil {
		d.Fatal(err)
	}
}

func (d *desk) equal(got, want any) {
	d.Helper()
	if got != want {
		d.Errorf("got %#v, want %#v", got, want)
	}
}

func (d *desk) contains(text, part string) {
	d.Helper()
	if !strings.Contains(text, part) {
		d.Errorf("%q is missing from %.500q", part, text)
	}
}

func (d *desk) path(name string) string { return filepath.Join(d.root, name) }

// finish runs a command that must end by itself.
func (d *desk) finish(c Command) Outcome {
	d.Helper()
	o, err := d.Run(d.Context(), c, 0, nil)
	d.must(err)
	d.must(o.Stopped)
	return o
}

func text(log *Log) string { return strings.TrimSuffix(log.Text(1<<20), "\n") }

func (d *desk) output(command string) string {
	d.Helper()
	return text(d.finish(Command{Text: command}).Output)
}

func (d *desk) start(c Command, alerts Alerts) *Process {
	d.Helper()
	p, err := d.Start(d.Context(), c, alerts)
	d.must(err)
	return p
}

func (d *desk) wait(p *Process) {
	d.Helper()
	ctx, cancel := context.WithTimeout(d.Context(), patience)
	defer cancel()
	p.Wait(ctx, nil)
	d.must(ctx.Err())
}

func (d *desk) eventually(what string, holds func() bool) {
	d.Helper()
	for deadline := time.Now().Add(patience); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			d.Fatal("gave up waiting until", what)
		}
	}
}

func (d *desk) prints(p *Process, part string) {
	d.Helper()
	d.eventually("the process prints "+part, func() bool { return strings.Contains(text(p.Output()), part) })
}

// pid waits for a command to write a process id into a file.
func (d *desk) pid(name string) (pid int) {
	d.Helper()
	d.eventually(name+" is written", func() bool {
		data, _ := os.ReadFile(d.path(name))
		pid, _ = strconv.Atoi(strings.TrimSpace(string(data)))
		return pid > 0
	})
	return pid
}

func running(pid int) bool { return syscall.Kill(pid, 0) == nil && !zombie(pid) }

func (d *desk) dies(pid int) {
	d.Helper()
	d.eventually("process "+strconv.Itoa(pid)+" has ended", func() bool { return !running(pid) })
}
