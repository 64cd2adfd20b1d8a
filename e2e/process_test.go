//go:build unix

package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
)

const sleeper = "echo $$ > pid; exec sleep 600"

// startBlocked starts a query and returns once a command has written a line to file.
func (u *user) startBlocked(file string, steps ...step) *process {
	u.Helper()
	u.model.Script(steps...)
	p := u.start("chat", "-Q", "-q", "first")
	u.until("the command runs", func() bool {
		text, _ := os.ReadFile(u.path(file))
		return strings.HasSuffix(string(text), "\n")
	})
	return p
}

func (u *user) untilTheCommandIsGone() {
	u.Helper()
	u.until("the command is gone", func() bool {
		state, _ := exec.Command("ps", "-o", "stat=", "-p", strings.TrimSpace(u.read("pid"))).Output()
		return len(state) == 0 || state[0] == 'Z'
	})
}

func (u *user) untilRequests(n int) {
	u.Helper()
	u.until(fmt.Sprint("the model has ", n, " requests"), func() bool { return len(u.model.Requests()) >= n })
}

func (p *process) signal(s syscall.Signal) *process {
	p.user.Helper()
	if err := p.cmd.Process.Signal(s); err != nil {
		p.user.Fatal(err)
	}
	return p
}

// killed is the exit code of a process that a signal ended.
const killed = -1

func TestKilledDuringACall(t *testing.T) {
	inEachFormat(t, func(u *user) {
		u.startBlocked("runs",
			call("terminal", args{"command": sleeper, "background": true}),
			shell("until [ -s pid ]; do sleep 0.01; done; echo started >> runs; while [ -e runs ]; do sleep 0.1; done"),
		).signal(syscall.SIGKILL).exits(killed)
		u.untilTheCommandIsGone()

		u.ask("second", "--continue")
		u.has(u.history(), "user: first", "tool: ", "outcome is unknown", "user: second")
		u.equal(u.read("runs"), "started\n")
	})
}

func TestKilledDuringAReply(t *testing.T) {
	inEachFormat(t, func(u *user) {
		u.model.Script(shell("echo kept"), step{Text: "never finished", Hold: true})
		p := u.start("chat", "-Q", "-q", "first")
		u.untilRequests(2)
		p.signal(syscall.SIGKILL).exits(killed)

		u.ask("second", "--continue")
		u.has(u.history(), "user: first", `"output":"kept"`, "user: second")
	})
}

func TestInterruptedDuringACall(t *testing.T) {
	inEachFormat(t, func(u *user) {
		r := u.startBlocked("pid", shell(sleeper)).signal(syscall.SIGINT).exits(130)
		u.equal(r.stdout, "")
		u.untilTheCommandIsGone()

		u.ask("second", "--resume", u.sessionID(r))
		u.has(u.history(), "user: first", "interrupted", "user: second")
	})
}

func TestInterruptedDuringAReply(t *testing.T) {
	inEachFormat(t, func(u *user) {
		u.model.Script(step{Text: "half", Hold: true})
		p := u.start("-z", "first")
		u.untilRequests(1)
		u.equal(p.signal(syscall.SIGINT).exits(130), result{})
	})
}

func TestBackgroundProcessesEndWithTheRun(t *testing.T) {
	u := newUser(t)
	u.model.Script(
		call("terminal", args{"command": sleeper, "background": true}),
		shell("until [ -s pid ]; do sleep 0.01; done"),
	)
	u.ask("serve")
	u.untilTheCommandIsGone()
}

func TestASecondProcessWaitsAndThenReadsWhatTheFirstAdded(t *testing.T) {
	u := newUser(t)
	u.model.Script(step{Text: "first reply", Hold: true}, say("second reply"))
	first := u.start("chat", "-Q", "-q", "first")
	u.untilRequests(1)
	second, impatient := u.start("chat", "-q", "second", "-c"), u.start("chat", "-q", "never sent", "-c")
	for _, p := range []*process{second, impatient} {
		u.until("it waits", func() bool { return strings.Contains(p.stderr.String(), "waiting") })
	}
	impatient.signal(syscall.SIGINT).exits(130)
	u.equal(len(u.model.Requests()), 1)

	u.model.Release()
	u.equal(first.exits(0).stdout, "first reply\n")
	u.equal(second.exits(0).stdout, "second reply\n")
	u.equal(u.history(), "user: first\nassistant: first reply\nuser: second")
}
