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
	"hermes/backend/machine"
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

	mu      sync.Mutex
	dir     string
	exports changes
	// machine is where commands run if not here, and awayDir the directory there.
	machine    *machine.Machine
	awayDir    string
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
	// Stopped is nil if the command ended by itself, else a *TimeoutError,
	// machine.ErrLost or the error of the context.
	Stopped error
	// Lingering is set if something that the command started still holds its output or, on another machine, still runs.
	Lingering bool
}

// TimeoutError says that a command was stopped for taking too long.
type TimeoutError struct{ After time.Duration }

func (e *TimeoutError) Error() string { return fmt.Sprintf("timed out after %v", e.After) }

// Dir returns the current directory on this machine, wherever commands run.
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
func (s *Shell) POSIX() bool { return s.Machine() != nil || findDialect().posix }

// Run runs a command to its end, with no input. A timeout of zero means the
// Shell's own. The live function gets output as it comes, with gaps if it comes
// too fast, and may be nil. An error means that nothing was run.
func (s *Shell) Run(ctx context.Context, c Command, timeout time.Duration, live func(string)) (Outcome, error) {
	var report string
	if s.Machine() == nil {
		report = newReport() // without one, as on a full disk, commands must still run
		defer os.Remove(report)
	}
	l, err := s.prepare(ctx, c, report)
	if err != nil {
		return Outcome{}, err
	}
	j, err := s.crew.start(l)
	if err != nil {
		return Outcome{}, err
	}
	if err := j.begun(ctx); err != nil {
		return Outcome{}, err
	}

	timeout = cmp.Or(timeout, s.opts.Timeout)
	ctx, cancel := context.WithTimeoutCause(ctx, timeout, &TimeoutError{timeout})
	defer cancel()
	var stopped error
	if !relay(ctx, j.log, j.done, live) {
		stopped = context.Cause(ctx)
		j.stop(interruptGrace)
	}
	switch {
	case j.errand == nil:
		s.remember(report, l.base, c.Dir == "")
	case stopped != nil:
	case j.lost():
		stopped = machine.ErrLost
	default:
		s.rememberAway(j.errand, c.Dir == "")
	}
	return Outcome{Output: j.log, ExitCode: j.exitCode(), Stopped: stopped, Lingering: stopped == nil && j.lingers()}, nil
}

// relay passes a log's growth to live until done is closed or ctx ends, and
// reports whether it was done.
func relay(ctx context.Context, log *Log, done <-chan struct{}, live func(string)) bool {
	var shown int64
	show := func() {
		if live == nil {
			return
		}
		var fresh []byte
		fresh, shown = log.after(shown, liveLimit)
		if text := overwrite(fresh); text != "" {
			live(text)
		}
	}
	defer show()

	grew := log.grew
	var rested <-chan time.Time
	for {
		select {
		case <-grew:
			show()
			grew, rested = nil, time.After(liveInterval)
		case <-rested:
			grew = log.grew
		case <-done:
			return true
		case <-ctx.Done():
			return closed(done)
		}
	}
}

// prepare works out how to launch a command in the Shell's present state.
func (s *Shell) prepare(ctx context.Context, c Command, report string) (launch, error) {
	if len(c.Text) > maxVariable {
		return launch{}, errors.New("the command is too long; write it to a file and run that")
	}
	if m := s.Machine(); m != nil {
		return s.prepareAway(ctx, m, c)
	}
	base, err := s.baseEnv(ctx)
	if err != nil {
		return launch{}, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	dir := fsutil.Abs(s.dir, c.Dir)
	if err := vanished(c, dir, nearestDir(dir), &s.dir); err != nil {
		return launch{}, err
	}
	env := s.exports.apply(base)
	env["PWD"] = dir // keeps the spelling of a path that goes through a symbolic link
	env[commandVar] = c.Text
	env[reportVar] = report
	return launch{argv: findDialect().argv, dir: dir, env: env.list(), pty: c.PTY, base: base}, nil
}

// vanished refuses a command whose directory is not there, since one meant for
// one directory can do harm in another. It moves current to what does exist.
func vanished(c Command, dir, existing string, current *string) error {
	if existing == dir {
		return nil
	} else if c.Dir != "" {
		return fmt.Errorf("there is no directory %s", dir)
	}
	*current = existing
	return fmt.Errorf("nothing was run, because %s no longer exists; the shell is now in %s", dir, existing)
}

// remember takes over the state that a command's shell reported as it exited.
func (s *Shell) remember(report string, base environ, move bool) {
	data, _ := os.ReadFile(report)
	dir, env, ok := parseReport(string(data))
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
func (s *Shell) KillAll() int {
	n := s.crew.stop(killGrace, (*job).unattended)
	if m := s.Machine(); m != nil {
		n += m.Sweep()
	}
	return n
}

// Close ends every process of the Shell, first by request and then by force.
// The Shell runs nothing afterwards.
func (s *Shell) Close() {
	s.crew.close()
	if m := s.Machine(); m != nil {
		m.Close()
	}
}
