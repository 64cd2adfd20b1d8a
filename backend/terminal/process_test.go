//go:build unix

package terminal

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"strings"
	"syscall"
	"testing"
	"time"
)

func TestBackgroundProcessInheritsStateAndChangesNone(t *testing.T) {
	d := newDesk(t)
	d.output("export A=1")
	p := d.start(Command{Text: "echo $A; export A=2; cd /; exit 4"}, Alerts{})
	d.wait(p)
	d.equal(p.Status(), Exited)
	d.equal(p.ExitCode(), 4)
	d.equal(text(p.Output()), "1")
	d.equal(d.output("echo $A $PWD"), "1 "+d.root)
}

func TestInput(t *testing.T) {
	for _, pty := range []bool{false, true} {
		d := newDesk(t)
		p := d.start(Command{Text: `read -r name; echo "hello $name"; echo "rest=$(cat)."`, PTY: pty}, Alerts{})
		d.must(p.Write(t.Context(), "A"))
		d.must(p.Submit(t.Context(), "da"))
		d.prints(p, "hello Ada")
		d.equal(p.Status(), Running)
		d.must(p.Write(t.Context(), "unfinished"))
		d.must(p.CloseInput(t.Context()))
		d.wait(p)
		d.contains(text(p.Output()), "rest=unfinished.")
		d.contains(p.Write(t.Context(), "late").Error(), "has ended")
	}
}

func TestCtrlCReachesAProcessWithATerminal(t *testing.T) {
	// A job of a script inherits SIGINT as ignored, and hands that on unless it
	// takes the signal, as the program does.
	_, stop := signal.NotifyContext(t.Context(), os.Interrupt)
	defer stop()
	d := newDesk(t)
	p := d.start(Command{Text: "trap 'exit 7' INT; stty size; while :; do sleep 0.01; done", PTY: true}, Alerts{})
	d.prints(p, "40 120")
	d.must(p.Write(t.Context(), "\x03"))
	d.wait(p)
	d.equal(p.ExitCode(), 7)
}

func TestWriteToAProcessThatDoesNotRead(t *testing.T) {
	for _, pty := range []bool{false, true} {
		d := newDesk(t)
		p := d.start(Command{Text: "sleep 100", PTY: pty}, Alerts{})
		ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
		d.equal(p.Write(ctx, strings.Repeat("line\n", 1<<18)), context.DeadlineExceeded)
		cancel()
		p.Kill(t.Context())
		d.equal(p.Status(), Killed)
	}
}

func TestKillAsksBeforeItForces(t *testing.T) {
	d := newDesk(t)
	polite := d.start(Command{Text: "trap 'echo tidied; exit' TERM; echo ready; while :; do sleep 0.01; done"}, Alerts{})
	deaf := d.start(Command{Text: "trap '' TERM; echo ready; sleep 100"}, Alerts{})
	for _, p := range []*Process{polite, deaf} {
		d.prints(p, "ready")
		p.Kill(t.Context())
		d.dies(p.PID())
	}
	d.prints(polite, "tidied")
	d.wait(deaf)
	d.equal(deaf.Status(), Killed)
	d.equal(deaf.ExitCode(), 137)
}

func TestCloseEndsEverything(t *testing.T) {
	d := newDesk(t)
	d.output("nohup sleep 100 >/dev/null 2>&1 & echo $! > left")
	d.start(Command{Text: "sleep 100 & echo $! > child; wait"}, Alerts{OnExit: true})
	d.start(Command{Text: "nohup sleep 100 & echo $! > typed; wait", PTY: true}, Alerts{})
	pids := []int{d.pid("left"), d.pid("child"), d.pid("typed"), d.crew.lifeline.cmd.Process.Pid}
	d.Close()
	for _, pid := range pids {
		d.dies(pid)
	}
	d.equal(len(d.alerts), 0)
}

// The test runs itself again as the owner, whose foreground command kills it at once.
func TestProcessesDieWithAnOwnerThatIsKilled(t *testing.T) {
	const ownerDir = "HERMES_TEST_OWNER_DIR"
	if dir := os.Getenv(ownerDir); dir != "" {
		s := NewShell(Options{Dir: dir, Env: os.Environ, Timeout: patience})
		for _, command := range []string{"trap '' TERM; sleep 100 & echo $! > left", "echo $$ > current; kill -KILL $PPID; sleep 100"} {
			if _, err := s.Run(t.Context(), Command{Text: command}, 0, func(string) {}); err != nil {
				t.Fatal(err)
			}
		}
		return
	}
	d := newDesk(t)
	owner := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
	owner.Env = append(os.Environ(), ownerDir+"="+d.root, "TMPDIR="+d.root)
	d.must(owner.Start())
	left, current := d.pid("left"), d.pid("current")
	_ = owner.Wait() // it reports the kill
	d.dies(current)
	d.dies(left)
}

func TestACommandThatTheLifelineNeverHeardOfDoesNotRun(t *testing.T) {
	const ownerDir = "HERMES_TEST_OWNER_DIR"
	if dir := os.Getenv(ownerDir); dir != "" {
		j, err := startJob(launch{argv: findDialect().argv, dir: dir, env: []string{commandVar + "=echo > ran"}})
		if err != nil {
			t.Fatal(err)
		}
		_ = os.WriteFile(dir+"/shell", fmt.Appendln(nil, j.cmd.Process.Pid), 0o600)
		_ = syscall.Kill(os.Getpid(), syscall.SIGKILL)
	}
	d := newDesk(t)
	owner := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
	owner.Env = append(os.Environ(), ownerDir+"="+d.root)
	_ = owner.Run() // it reports the kill
	d.dies(d.pid("shell"))
	_, err := os.Stat(d.root + "/ran")
	d.equal(os.IsNotExist(err), true)
}

func TestSessionThatReusesAnIDIsLeftAlone(t *testing.T) {
	d := newDesk(t)
	stranger := d.start(Command{Text: "sleep 100"}, Alerts{})
	stale := &family{id: stranger.PID()}
	d.equal(stale.alive(), true)
	stale.orphan()
	d.equal(len(stale.members()), 0)
}

func TestAlerts(t *testing.T) {
	d := newDesk(t)
	p := d.start(Command{Text: "printf 'now lis'; read; echo tening on 80; echo listening again; read; exit 2"}, Alerts{OnExit: true, Patterns: []string{"listening", ""}})
	d.prints(p, "now lis")
	d.must(p.Submit(t.Context(), ""))
	d.contains(<-d.alerts, "printed \"listening\":\nnow listening on 80")
	d.must(p.Submit(t.Context(), ""))
	d.contains(<-d.alerts, "exited with code 2")
}

func TestEndThatWasWaitedForIsNotAnnounced(t *testing.T) {
	d := newDesk(t)
	p := d.start(Command{Text: "echo ready; read"}, Alerts{})
	p.Wait(t.Context(), func(string) { d.must(p.CloseInput(t.Context())) })
	p.announceExit(d.opts.Notify)
	d.equal(len(d.alerts), 0)
}

func TestFind(t *testing.T) {
	d := newDesk(t)
	d.background = []*Process{{ID: "proc_ab12"}, {ID: "proc_ac34"}}
	for _, prefix := range []string{"proc_ab12", "proc_ab", "ab"} {
		p, err := d.Find(prefix)
		d.must(err)
		d.equal(p.ID, "proc_ab12")
	}
	for prefix, reason := range map[string]string{"a": "2 background processes", "b": "there is no", "": "there is no"} {
		_, err := d.Find(prefix)
		d.contains(err.Error(), reason)
	}
}

func TestOnlyFinishedProcessesMakeRoom(t *testing.T) {
	d := newDesk(t)
	for range maxProcesses {
		d.start(Command{Text: "read"}, Alerts{})
	}
	_, err := d.Start(t.Context(), Command{Text: "true"}, Alerts{})
	d.contains(err.Error(), "kill one first")
	ended := d.Processes()[3]
	d.must(ended.CloseInput(t.Context()))
	d.wait(ended)
	d.start(Command{Text: "true"}, Alerts{})
	_, err = d.Find(ended.ID)
	d.contains(err.Error(), "there is no")
}
