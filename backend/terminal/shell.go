// Package terminal runs the agent's shell commands and the user's own shells,
// and owns their processes.
//
// Every command gets a fresh shell, so nothing that one command does can wedge
// the next. What should last, the directory and the exported variables, is
// collected as that shell exits and handed to the next one.
package terminal

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"sync"
	"time"

	"hermes/backend/fsutil"
)

const (
	defaultTimeout = 3 * time.Minute
	// liveInterval and liveLimit bound what a flood of output costs those who watch it.
	liveInterval = 50 * time.Millisecond
	liveLimit    = 16 << 10
)

// Options configures a Shell.
type Options struct {
	// Dir is where the first command runs.
	Dir string
	// Env returns the environment for commands, and is called for each one.
	// Nil means an empty environment, so that no key is passed on by accident.
	Env func() []string
	// LoginPath returns folders to put first in PATH. It may be nil.
	LoginPath func() string
	// Timeout is for foreground commands that name none.
	Timeout time.Duration
	// Notify is told when a background process ends or prints a watched text.
	// It gets unmasked output, must not block, and may be nil.
	Notify func(text string)
}

// Shell is the terminal of one conversation. It is safe for concurrent use.
type Shell struct {
	opts Options
	crew crew

	mu         sync.Mutex
	dir        string
	exports    changes
	background []*Process
	onStart    func(*Process)
}

// NewShell returns a Shell. It starts nothing.
func NewShell(opts Options) *Shell {
	opts.Timeout = cmp.Or(opts.Timeout, defaultTimeout)
	return &Shell{opts: opts, dir: opts.Dir}
}

// Command is shell text and how to run it.
type Command struct {
	Text string
	// Dir is for this command only, and may be relative to the Shell's directory.
	Dir string
	// PTY gives the command a terminal instead of pipes.
	PTY bool
}

// Outcome is how a foreground command went.
type Outcome struct {
	Output *Log
	// ExitCode is 128 plus the signal's number if a signal ended the command.
	ExitCode int
	// Stopped is nil if the command ended by itself, else a *TimeoutError or
	// the error of the context.
	Stopped error
	// Lingering is set if something that the command started still holds its output.
	Lingering bool
}

// TimeoutError says that a command was stopped for taking too long.
type TimeoutError struct{ After time.Duration }

func (e *TimeoutError) Error() string { return fmt.Sprintf("timed out after %v", e.After) }

// Dir returns the current directory.
func (s *Shell) Dir() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.dir
}

// Exports returns the variables that commands have changed so far. One that
// was unset is empty.
func (s *Shell) Exports() map[string]string {
	s.mu.Lock()
	defer s.mu.Unlock()
	exports := make(map[string]string)
	maps.Copy(exports, s.exports.set)
	for _, name := range s.exports.unset {
		exports[name] = ""
	}
	return exports
}

// Timeout returns the time limit for commands that name none.
func (s *Shell) Timeout() time.Duration { return s.opts.Timeout }

// POSIX reports whether commands are in sh syntax, as opposed to PowerShell's.
func (s *Shell) POSIX() bool { return findDialect().posix }

// Run runs a command to its end, with no input. A timeout of zero means the
// Shell's own. The live function gets output as it comes, with gaps if it comes
// too fast, and may be nil. An error means that nothing was run.
func (s *Shell) Run(ctx context.Context, c Command, timeout time.Duration, live func(string)) (Outcome, error) {
	base, err := s.baseEnv(ctx)
	if err != nil {
		return Outcome{}, err
	}
	// Without a report file, as on a full disk, commands must still run.
	report := newReport()
	defer os.Remove(report)

	l, err := s.prepare(c, base, report)
	if err != nil {
		return Outcome{}, err
	}
	j, err := s.crew.start(l)
	if err != nil {
		return Outcome{}, err
	}

	timeout = cmp.Or(timeout, s.opts.Timeout)
	ctx, cancel := context.WithTimeoutCause(ctx, timeout, &TimeoutError{timeout})
	defer cancel()
	var stopped error
	if !relay(ctx, j, live) {
		stopped = context.Cause(ctx)
		j.stop(interruptGrace)
	}
	s.remember(report, base, c.Dir == "")
	return Outcome{Output: j.log, ExitCode: j.exitCode(), Stopped: stopped, Lingering: stopped == nil && !closed(j.drained)}, nil
}

// relay passes a job's output to live until the job or ctx ends, and reports
// whether it was the job.
func relay(ctx context.Context, j *job, live func(string)) bool {
	var shown int64
	show := func() {
		if live == nil {
			return
		}
		var fresh []byte
		fresh, shown = j.log.after(shown, liveLimit)
		if text := overwrite(fresh); text != "" {
			live(text)
		}
	}
	defer show()

	grew := j.log.grew
	var rested <-chan time.Time
	for {
		select {
		case <-grew:
			show()
			grew, rested = nil, time.After(liveInterval)
		case <-rested:
			grew = j.log.grew
		case <-j.done:
			return true
		case <-ctx.Done():
			return closed(j.done)
		}
	}
}

// prepare works out how to launch a command in the Shell's present state.
func (s *Shell) prepare(c Command, base environ, report string) (launch, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	dir := fsutil.Abs(s.dir, c.Dir)
	if existing := nearestDir(dir); existing != dir {
		if c.Dir != "" {
			return launch{}, fmt.Errorf("there is no directory %s", dir)
		}
		// A command meant for one directory can do harm in another.
		s.dir = existing
		return launch{}, fmt.Errorf("nothing was run, because %s no longer exists; the shell is now in %s", dir, existing)
	}
	if len(c.Text) > maxVariable {
		return launch{}, errors.New("the command is too long; write it to a file and run that")
	}
	env := s.exports.apply(base)
	env["PWD"] = dir // keeps the spelling of a path that goes through a symbolic link
	env[commandVar] = c.Text
	env[reportVar] = report
	return launch{argv: findDialect().argv, dir: dir, env: env.list(), pty: c.PTY}, nil
}

// remember takes over the state that a command's shell reported as it exited.
func (s *Shell) remember(report string, base environ, move bool) {
	dir, env, ok := readReport(report)
	s.mu.Lock()
	defer s.mu.Unlock()
	if ok {
		s.exports = diff(base, env)
		if move && filepath.IsAbs(dir) {
			s.dir = filepath.Clean(dir)
		}
	}
	if move {
		s.dir = nearestDir(s.dir)
	}
}

// nearestDir returns dir, or else its closest ancestor that exists.
func nearestDir(dir string) string {
	for {
		parent := filepath.Dir(dir)
		if info, err := os.Stat(dir); err == nil && info.IsDir() || parent == dir {
			return dir
		}
		dir = parent
	}
}

// KillAll ends the background processes, and whatever finished commands left
// running. It returns how many commands that was.
func (s *Shell) KillAll() int { return s.crew.stop(killGrace, (*job).unattended) }

// Close ends every process of the Shell, first by request and then by force.
// The Shell runs nothing afterwards.
func (s *Shell) Close() { s.crew.close() }
