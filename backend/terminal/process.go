package terminal

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
	"time"
)

const (
	// maxProcesses bounds the logs that a Shell keeps. Finished ones make room.
	maxProcesses = 64
	// writeTimeout ends a write to a process that does not read.
	writeTimeout = 5 * time.Second
	// maxSent is how much of a process's input is remembered.
	maxSent = 32 << 10
)

// Process is a command that runs in the background.
type Process struct {
	ID      string
	Command string
	Dir     string
	Started time.Time

	job     *job
	writing chan struct{} // holds a token during a write

	mu      sync.Mutex
	waiters int
	sent    []byte
}

// Status is the state of a Process.
type Status string

// The states of a Process.
const (
	Running Status = "running"
	Exited  Status = "exited"
	Killed  Status = "killed"
)

// Start runs a command in the background. It begins with the Shell's directory
// and exports, and does not change them. The context covers only the start.
func (s *Shell) Start(ctx context.Context, c Command, alerts Alerts) (*Process, error) {
	l, err := s.prepare(ctx, c, "")
	if err != nil {
		return nil, err
	}
	p := newProcess(c, l)
	if s.Notifies() && len(alerts.Patterns) > 0 {
		l.watch = newWatcher(p, alerts.Patterns, s.opts.Notify).scan
	}
	if err := s.makeRoom(); err != nil {
		return nil, err
	}
	if err := s.launch(ctx, p, l); err != nil {
		return nil, err
	}

	s.mu.Lock()
	defer s.mu.Unlock()
	s.background = append(s.background, p)
	if s.Notifies() && alerts.OnExit {
		go p.announceExit(s.opts.Notify)
	}
	if s.onStart != nil {
		s.onStart(p)
	}
	return p, nil
}

// Attach starts a command that is neither listed nor logged. Its output goes to screen as it is.
func (s *Shell) Attach(ctx context.Context, c Command, screen io.Writer) (*Process, error) {
	l, err := s.prepare(ctx, c, "")
	if err != nil {
		return nil, err
	}
	l.screen = screen
	p := newProcess(c, l)
	return p, s.launch(ctx, p, l)
}

func newProcess(c Command, l launch) *Process {
	var id [6]byte
	rand.Read(id[:])
	p := &Process{ID: fmt.Sprintf("proc_%x", id), Command: c.Text, Dir: l.dir, Started: time.Now(), writing: make(chan struct{}, 1)}
	if l.errand != nil {
		p.Dir = l.errand.dir
	}
	return p
}

func (s *Shell) launch(ctx context.Context, p *Process, l launch) (err error) {
	l.background = true
	if p.job, err = s.crew.start(l); err != nil {
		return err
	}
	return p.job.begun(ctx)
}

func (s *Shell) makeRoom() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.background) < maxProcesses {
		return nil
	}
	oldest := slices.IndexFunc(s.background, func(p *Process) bool { return p.Status() != Running })
	if oldest < 0 {
		return fmt.Errorf("%d background processes are running; kill one first", maxProcesses)
	}
	s.background = slices.Delete(s.background, oldest, oldest+1)
	return nil
}

// OnStart has started called with each new background process. It must neither block nor call the Shell.
func (s *Shell) OnStart(started func(*Process)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.onStart = started
}

// Processes returns the background processes, oldest first.
func (s *Shell) Processes() []*Process {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.background)
}

// Find returns the one process whose id starts with prefix, where "proc_" is optional.
func (s *Shell) Find(prefix string) (*Process, error) {
	full := "proc_" + strings.TrimPrefix(prefix, "proc_")
	found := slices.DeleteFunc(s.Processes(), func(p *Process) bool { return !strings.HasPrefix(p.ID, full) })
	switch {
	case len(found) == 0 || prefix == "":
		return nil, fmt.Errorf("there is no background process %q", prefix)
	case len(found) > 1:
		return nil, fmt.Errorf("%d background processes start with %q", len(found), prefix)
	}
	return found[0], nil
}

// PID returns the id of the process's shell, on the machine where that runs.
func (p *Process) PID() int {
	if e := p.job.errand; e != nil {
		return e.pid
	}
	return p.job.cmd.Process.Pid
}

// Output returns what the process has printed.
func (p *Process) Output() *Log { return p.job.log }

// Done is closed when the process has ended.
func (p *Process) Done() <-chan struct{} { return p.job.done }

// Follow passes all output to show, from the start, until there can be no more
// or ctx ends. It leaves gaps in a flood, and never slows the process.
func (p *Process) Follow(ctx context.Context, show func(string)) {
	for offset := int64(0); ctx.Err() == nil; {
		last, grown := closed(p.job.drained), p.job.log.grown()
		var text []byte
		if text, offset = p.job.log.after(offset, tailSize); len(text) > 0 {
			show(string(text))
		}
		if last {
			return
		}
		await(liveInterval, p.job.drained)
		select {
		case <-grown:
		case <-p.job.drained:
		case <-ctx.Done():
		}
	}
}

// ExitCode is -1 while the process runs.
func (p *Process) ExitCode() int { return p.job.exitCode() }

// Status says whether the process runs, or how it ended.
func (p *Process) Status() Status {
	switch killed := p.job.killed.Load(); {
	case killed && closed(p.job.exited):
		return Killed
	case closed(p.job.done):
		return Exited
	}
	return Running
}

// Wait returns when the process or ctx ends, and passes output to live as Run
// does. An end that Wait saw is not announced as well.
func (p *Process) Wait(ctx context.Context, live func(string)) {
	p.addWaiter(1)
	if !relay(ctx, p.job.log, p.job.done, live) {
		p.addWaiter(-1)
	}
}

func (p *Process) addWaiter(n int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.waiters += n
}

// Kill ends the process and all that it started.
func (p *Process) Kill(ctx context.Context) {
	if !p.job.family.alive() && (p.job.errand == nil || !p.job.errand.task.Lingers()) {
		return
	}
	stopped := make(chan struct{})
	go func() {
		p.job.stop(killGrace)
		close(stopped)
	}()
	select {
	case <-stopped:
	case <-ctx.Done():
	}
}

// Interrupt is Kill for somebody who is waiting.
func (p *Process) Interrupt() { p.job.stop(interruptGrace) }

// Lost reports whether the connection to a finished process ended before the process did.
func (p *Process) Lost() bool { return p.job.lost() }

// Sent returns the latest input that the process was given.
func (p *Process) Sent() string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return string(p.sent)
}

// Write sends text to the process's input.
func (p *Process) Write(ctx context.Context, text string) error {
	if p.Status() != Running {
		return errors.New("the process has ended")
	}
	ctx, cancel := context.WithTimeoutCause(ctx, writeTimeout, errors.New("the process is not reading its input"))
	defer cancel()
	select {
	case p.writing <- struct{}{}:
	case <-ctx.Done():
		return context.Cause(ctx)
	}
	p.mu.Lock()
	p.sent = lastPart(append(p.sent, text...), maxSent)
	p.mu.Unlock()

	// Not every kind of input has deadlines. A stuck write ends with the process.
	written := make(chan error, 1)
	go func() {
		_, err := io.WriteString(p.job.input, text)
		<-p.writing
		written <- err
	}()
	select {
	case err := <-written:
		if err != nil {
			return errors.New("the input of the process is closed")
		}
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// Submit sends text and then Enter.
func (p *Process) Submit(ctx context.Context, text string) error {
	if p.job.pty {
		return p.Write(ctx, text+"\r")
	}
	return p.Write(ctx, text+"\n")
}

// CloseInput tells the process that its input has ended.
func (p *Process) CloseInput(ctx context.Context) error {
	if !p.job.pty {
		p.job.input.Close() // an error says that it was closed before
		return nil
	}
	if sent := p.Sent(); sent != strings.TrimRight(sent, "\r\n") || sent == "" {
		return p.Write(ctx, endOfFile)
	}
	return p.Write(ctx, endOfFile+endOfFile) // the first only ends the unfinished line
}
