package terminal

import (
	"cmp"
	"context"
	"io"
	"os"
	"os/exec"
	"runtime"
	"sync/atomic"
	"time"

	"github.com/charmbracelet/x/term"
	"github.com/charmbracelet/x/xpty"
)

const (
	// How long processes get between the request to end and the force.
	interruptGrace = 80 * time.Millisecond
	killGrace      = time.Second
	// reapGrace is how long to wait after the force. A process that is stuck in
	// the kernel, or belongs to root, outlasts it.
	reapGrace = 80 * time.Millisecond
	// drainGrace is how long to wait for the end of the output once the shell has
	// exited. Only a command that left something running makes us wait at all.
	drainGrace = 200 * time.Millisecond
	// slowDrain is how much longer to wait if it left nothing: on a busy machine, we may not have read it all yet.
	slowDrain = 2 * time.Second
	// errandDrain is that wait where the end has to cross a network.
	errandDrain = 5 * time.Second

	ptyColumns, ptyRows = 120, 40
	endOfFile           = "\x04"
	endOfFileInterval   = 200 * time.Millisecond
)

// launch describes a process to start.
type launch struct {
	argv, env []string
	dir       string
	pty       bool
	// columns and rows are the size of the terminal, if not the usual one.
	columns, rows int
	// background keeps the input open.
	background bool
	// watch sees each piece of output. It may be nil.
	watch func([]byte)
	// screen, if set, gets the output as it is, in place of the log.
	screen io.Writer
	// base is the environment before any command's changes.
	base environ
	// errand is set if the command runs on another machine.
	errand *errand
}

// job is a running shell and all that descends from it.
type job struct {
	launch
	cmd    *exec.Cmd
	family *family
	log    *Log
	input  io.WriteCloser // nil for a foreground job with no terminal
	output io.ReadCloser
	// begin lets the shell run its command.
	begin func()

	code    int           // valid once exited is closed
	killed  atomic.Bool   // we ended it
	exited  chan struct{} // the shell has gone
	drained chan struct{} // nothing holds the output any more
	done    chan struct{} // the shell has gone, and its output is in the log
}

func startJob(l launch) (*job, error) {
	j := &job{
		launch: l, cmd: exec.Command(l.argv[0], l.argv[1:]...), log: newLog(),
		exited: make(chan struct{}), drained: make(chan struct{}), done: make(chan struct{}),
	}
	j.cmd.Dir, j.cmd.Env, j.cmd.SysProcAttr = l.dir, l.env, isolated(l.pty)
	start := j.startOnPipes
	if l.pty {
		start = j.startOnPTY
	}
	var err error
	if j.begin, err = tether(j.cmd); err != nil {
		return nil, err
	}
	if err := start(); err != nil {
		j.begin()
		return nil, err
	}
	if j.family, err = adopt(j.cmd.Process.Pid); err != nil {
		_ = j.cmd.Process.Kill()
		_ = xpty.WaitProcess(context.Background(), j.cmd)
		j.output.Close()
		j.begin()
		return nil, err
	}
	go j.pump()
	go j.wait()
	return j, nil
}

func (j *job) startOnPipes() error {
	r, w, err := os.Pipe()
	if err != nil {
		return err
	}
	defer w.Close()
	j.output, j.cmd.Stdout, j.cmd.Stderr = r, w, w
	if j.background {
		j.input, err = j.cmd.StdinPipe()
	}
	if err == nil {
		err = j.cmd.Start()
	}
	if err != nil {
		r.Close()
	}
	return err
}

func (j *job) startOnPTY() error {
	pty, err := xpty.NewPty(cmp.Or(j.columns, ptyColumns), cmp.Or(j.rows, ptyRows))
	if err != nil {
		return err
	}
	if unix, ok := pty.(*xpty.UnixPty); ok && j.errand != nil {
		// Keys are for the terminal on the far side. The client would see to that, but perhaps after the first of them.
		_, _ = term.MakeRaw(unix.Slave().Fd())
	}
	if err := pty.Start(j.cmd); err != nil {
		pty.Close()
		return err
	}
	j.input, j.output = pty, pty
	if unix, ok := pty.(*xpty.UnixPty); ok {
		unix.Slave().Close() // or the output would never end
		if !j.background {
			go j.keepInputEnded()
		}
	}
	return nil
}

// keepInputEnded presses Ctrl-D until the shell exits. On a terminal the end of
// input is a key: it ends one read, and a password prompt discards it.
func (j *job) keepInputEnded() {
	if j.errand != nil { // before that, the key would end the connection's own input
		select {
		case <-j.errand.began:
		case <-j.exited:
		}
	}
	for !closed(j.exited) {
		if _, err := io.WriteString(j.input, endOfFile); err != nil {
			return
		}
		await(endOfFileInterval, j.exited)
	}
}

// pump goes on after the shell has exited, so that what the command left
// running neither blocks nor dies when it prints.
func (j *job) pump() {
	defer close(j.drained)
	defer j.output.Close()
	var filter plainText
	var text []byte
	record := func(raw []byte, last bool) {
		if j.screen != nil {
			if len(raw) > 0 {
				_, _ = j.screen.Write(raw) // whoever has stopped looking loses nothing
			}
			return
		}
		text = filter.append(text[:0], raw, last)
		j.log.write(text)
		if j.watch != nil {
			j.watch(text)
		}
	}
	var to io.Writer = writerFunc(func(raw []byte) { record(raw, false) })
	if e := j.errand; e != nil {
		e.out, to = func(raw []byte) { record(raw, false) }, e.frames
	}
	_, _ = io.Copy(to, j.output) // a terminal's output ends with an error
	record(nil, true)
}

type writerFunc func([]byte)

func (f writerFunc) Write(p []byte) (int, error) {
	f(p)
	return len(p), nil
}

func (j *job) wait() {
	defer close(j.done)
	if j.errand != nil {
		j.awaitErrand()
		return
	}
	j.reap()
	j.code = exitCode(j.cmd.ProcessState)
	close(j.exited)
	await(drainGrace, j.drained)
	if j.endConsole(); !closed(j.drained) && !j.family.alive() {
		await(slowDrain, j.drained)
	}
}

func (j *job) reap() {
	_ = xpty.WaitProcess(context.Background(), j.cmd) // the state says it all
	j.family.orphan()
}

// endConsole is needed because a pseudoconsole's output does not end by itself.
func (j *job) endConsole() {
	if j.pty && runtime.GOOS == "windows" {
		j.output.Close()
	}
}

// exitCode is -1 while the shell runs.
func (j *job) exitCode() int {
	if !closed(j.exited) {
		return -1
	}
	return j.code
}

// unattended reports whether no foreground call is waiting for the job.
func (j *job) unattended() bool { return j.background || closed(j.done) }

// stop asks all of the job's processes to end, and forces them after grace.
func (j *job) stop(grace time.Duration) {
	j.killed.Store(true)
	if j.errand != nil {
		j.stopErrand(grace)
		return
	}
	j.family.terminate()
	start := time.Now()
	await(grace, j.exited, j.drained)
	if j.family.alive() {
		// One that writes to a file is still tidying up, and has no way to tell us when it is done.
		time.Sleep(min(grace-time.Since(start), drainGrace))
	}
	j.family.kill()
	await(reapGrace, j.done)
}

// await waits until all the channels are closed, but no longer than limit.
func await(limit time.Duration, channels ...<-chan struct{}) {
	timeout := time.After(limit)
	for _, c := range channels {
		select {
		case <-c:
		case <-timeout:
			return
		}
	}
}

func closed(c <-chan struct{}) bool {
	select {
	case <-c:
		return true
	default:
		return false
	}
}
