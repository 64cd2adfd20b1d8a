package terminal

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"mvdan.cc/sh/v3/syntax"

	"hermes/backend/fsutil"
	"hermes/backend/machine"
)

// Use has commands run on another machine from now on, or on this one if m is
// nil. It ends the processes that run, and the Shell will close m.
func (s *Shell) Use(m *machine.Machine) {
	s.KillAll()
	s.mu.Lock()
	old := s.machine
	s.machine, s.awayDir, s.exports = m, "", changes{}
	s.mu.Unlock()
	if old != nil {
		old.Close()
	}
}

// Machine returns where commands run, or nil for this machine.
func (s *Shell) Machine() *machine.Machine {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.machine
}

// WorkDir returns the current directory on the side where commands run.
func (s *Shell) WorkDir() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.machine == nil {
		return s.dir
	}
	return cmp.Or(s.awayDir, s.machine.Facts().Dir)
}

// Abs makes a path absolute on the side where commands run.
func (s *Shell) Abs(name string) string {
	if m := s.Machine(); m != nil {
		return m.Facts().Abs(s.WorkDir(), name)
	}
	return fsutil.Abs(s.Dir(), name)
}

// errand is the far side of a job, whose own process only carries its input and output.
type errand struct {
	task   *machine.Task
	frames *Frames
	// dir and pid are on the machine. pid is valid once began is closed, and code once ended is.
	dir          string
	pid, code    int
	began, ended chan struct{}
	// early is what came before the command began: a login script's greeting, or why it never did.
	early []byte
	// out gets the command's output, and report is valid once the job is done.
	out    func([]byte)
	report string
	// left says, once the job is done, that processes of the command's still run. Podman ends the output all the same.
	left bool
}

// prepareAway is prepare for another machine, which gets nothing of this one's environment.
func (s *Shell) prepareAway(ctx context.Context, m *machine.Machine, c Command) (launch, error) {
	facts, err := m.Connect(ctx)
	if err != nil {
		return launch{}, err
	}
	e := &errand{dir: s.Abs(c.Dir), began: make(chan struct{}), ended: make(chan struct{})}
	existing, err := m.Nearest(ctx, e.dir)
	if err != nil {
		return launch{}, fmt.Errorf("nothing was run: %w", err)
	}
	s.mu.Lock()
	exports := s.exports
	err = vanished(c, e.dir, existing, &s.awayDir)
	s.mu.Unlock()
	if err != nil {
		return launch{}, err
	}
	e.frames = NewFrames(e.print, e.hear)
	if e.task, err = m.Stage(ctx, e.script(c, facts.Shell, m.Vars, exports)); err != nil {
		return launch{}, fmt.Errorf("nothing was run: %w", err)
	}
	argv, env := e.task.Command(c.PTY)
	return launch{argv: tethered(argv...), env: env, pty: c.PTY, errand: e}, nil
}

// script says in the output when the command begins and ends. The connection
// cannot tell: it stays open while anything that the command left holds it.
// The report starts with the variables as they are before any command's changes.
func (e *errand) script(c Command, shell string, vars environ, exports changes) string {
	argv := posixDialect(shell, "", printDir).argv
	if path.Base(shell) == "bash" { // under sshd it would read .bashrc again, over what commands have exported
		argv = slices.Insert(argv, 1, "--norc")
	}
	var b strings.Builder
	export := func(env environ) {
		for _, name := range slices.Sorted(maps.Keys(env)) {
			if syntax.ValidName(name) {
				fmt.Fprintf(&b, "export %s=%s\n", name, machine.Quote(env[name]))
			}
		}
	}
	fmt.Fprintf(&b, "cd %s || exit\nexport TERM=xterm-256color\n", machine.Quote(e.dir))
	export(unattendedEnv)
	export(vars)
	if c.PTY {
		fmt.Fprintf(&b, "stty sane cols %d rows %d\n", ptyColumns, ptyRows)
	}
	fmt.Fprintf(&b, `%s 'printf "\0"; export -p; printf "\0"' >"$0.out"`+"\n", machine.Quote(argv[:len(argv)-1]...))
	export(exports.set)
	for _, name := range exports.unset {
		fmt.Fprintf(&b, "unset %s\n", name)
	}
	export(environ{commandVar: c.Text})
	fmt.Fprintf(&b, `export %s="$0.out"
trap : INT TERM
exec 2>/dev/null
printf '\0%%s\037' "%[2]s$$"
(exec %[3]s 2>&1)
printf '\0%%s\037' "%[2]s$?"`, reportVar, e.frames.Mark, machine.Quote(argv...))
	return b.String()
}

func (e *errand) print(text []byte) {
	if closed(e.began) {
		e.out(text)
	} else {
		e.early = lastPart(append(e.early, text...), 2000)
	}
}

func (e *errand) hear(message string) {
	n, _ := strconv.Atoi(message)
	if !closed(e.began) {
		e.pid = n
		close(e.began)
	} else if !closed(e.ended) {
		e.code = n
		close(e.ended)
	}
}

// awaitErrand is wait for a job on another machine.
func (j *job) awaitErrand() {
	e, local := j.errand, make(chan struct{})
	go func() {
		j.reap()
		close(local)
		await(drainGrace, j.drained)
		j.endConsole()
	}()
	select {
	case <-e.ended:
	case <-local:
		await(errandDrain, j.drained)
	}
	if j.code = codeKilled; closed(e.ended) {
		j.code = e.code
	} else if !j.killed.Load() {
		j.code = codeLost
		e.task.Signal("KILL") // nobody would see its output
	}
	close(j.exited)
	if e.report, e.left = e.task.Finish(); e.left || closed(j.drained) {
		await(drainGrace, j.drained)
	} else {
		await(errandDrain, j.drained, local)
	}
}

// stopErrand is stop for a job on another machine.
func (j *job) stopErrand(grace time.Duration) {
	if task := j.errand.task; task.Signal("TERM") {
		await(grace, j.exited, j.drained)
		task.Signal("KILL")
		await(killGrace, j.done)
	}
	j.family.kill()
	await(killGrace, j.done)
}

// The exit codes of a command that was forced to end, and of ssh without a connection.
const codeKilled, codeLost = 137, 255

// begun waits until a job on another machine runs its command, or stops it.
func (j *job) begun(ctx context.Context) error {
	e := j.errand
	if e == nil {
		return nil
	}
	select {
	case <-e.began:
	case <-j.drained:
	case <-ctx.Done():
		j.stop(interruptGrace)
		return fmt.Errorf("stopped as it was about to run: %w", context.Cause(ctx))
	}
	if !closed(e.began) {
		return fmt.Errorf("nothing was run: %s", cmp.Or(strings.TrimSpace(string(e.early)), "the connection was lost"))
	}
	return nil
}

// lost reports whether a job that is done never said how its command ended.
func (j *job) lost() bool { return j.errand != nil && !closed(j.errand.ended) && !j.killed.Load() }

// lingers reports whether a job that is done left something running.
func (j *job) lingers() bool { return !closed(j.drained) || j.errand != nil && j.errand.left }

// rememberAway is remember for another machine.
func (s *Shell) rememberAway(e *errand, move bool) {
	parts := strings.SplitAfterN(e.report, "\x00", 3)
	if len(parts) < 3 {
		return
	}
	_, base, began := parseReport(parts[0] + parts[1])
	dir, env, ended := parseReport(parts[2])
	if !began || !ended {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.exports = diff(base, env); move && path.IsAbs(dir) {
		s.awayDir = path.Clean(dir)
	}
}
