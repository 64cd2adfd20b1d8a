package machine

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"strings"
)

// Task is a script that is ready to run on the machine. It travels over the
// link, so no command line shows it and no login shell can misread it.
type Task struct {
	link *link
	// File is the script's path. File+".out" is the script's to write, for Finish to return.
	File string
}

// announce starts each script. It says who it is before it looks whether it is
// still wanted, and Signal does the reverse, so a task cannot slip past an interrupt.
const announce = `echo $$ >"$0.pid" && [ -e "$0" ] || exit 125` + "\n"

// Stage makes a Task.
func (m *Machine) Stage(ctx context.Context, script string) (*Task, error) {
	l, err := m.connect(ctx)
	if err != nil {
		return nil, err
	}
	t := &Task{link: l, File: l.tasks + "/" + rand.Text()}
	// A cleaner of /tmp may have taken the folder of a long connection.
	_, err = l.ask(ctx, `[ -d "$tasks" ] || mkdir -m 700 "$tasks"; [ -O "$tasks" ] && printf %s "$2" >"$1"`, t.File, announce+script+"\n")
	return t, err
}

// Command returns the local program that runs the task, and its environment. With tty it must be given a terminal.
func (t *Task) Command(tty bool) (argv, env []string) {
	return append([]string{t.link.program}, t.link.task(t.File, tty)...), t.link.env
}

// Signal sends TERM or KILL to all of the task's processes, and reports whether there were any.
// Ending the local program would leave them running.
func (t *Task) Signal(name string) bool {
	dots, _ := t.link.tell(`rm -f "$1"; signal "$2" "$1.pid" "$1.left"`, t.File, name) // without a link they have ended already
	return dots != ""
}

// Lingers reports whether the processes that a finished task left still run.
func (t *Task) Lingers() bool {
	dots, _ := t.link.tell(`signal 0 "$1.left"`, t.File)
	return dots != ""
}

// Finish is for when the script has ended. It returns what that wrote to its .out file, and whether it left processes running.
func (t *Task) Finish() (out string, left bool) {
	answer, _ := t.link.tell(`exec 2>/dev/null
if [ -n "$(members "$1.pid" | grep -vxFf "$1.pid")" ]; then mv "$1.pid" "$1.left"; printf left; fi
printf :; cat "$1.out"
rm -f "$1" "$1.out" "$1.pid"`, t.File)
	word, out, _ := strings.Cut(answer, ":")
	return out, word == "left"
}

// run runs a script with args as its parameters, and passes what it prints to read.
func (m *Machine) run(ctx context.Context, script string, args []string, input io.Reader, read func(io.Reader) error) error {
	mark := rand.Text()
	t, err := m.Stage(ctx, fmt.Sprintf("export LC_ALL=C; set -- %s; printf %s\n%s", Quote(args...), mark, script))
	if err != nil {
		return err
	}
	defer t.Finish()
	running, cancel := context.WithCancel(ctx)
	defer cancel()
	var complaints tail
	cmd := t.link.command(running, t.link.task(t.File, false))
	cmd.Stdin, cmd.Stderr = input, &complaints
	output, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return err
	}
	// The master of a shared ssh connection holds the pipe too, so killing the program does not end it.
	defer context.AfterFunc(running, func() { output.Close() })()
	var stopped error
	if skipTo(output, mark) {
		stopped = read(output)
	}
	if stopped != nil || ctx.Err() != nil {
		cancel()
		t.Signal("KILL")
	}
	err = cmd.Wait()
	exit, exited := errors.AsType[*exec.ExitError](err)
	switch {
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case stopped != nil:
		return stopped
	case exited && exit.ExitCode() == 255 && len(complaints) == 0:
		return ErrLost
	case exited:
		return &ExitError{exit.ExitCode(), string(complaints)}
	}
	return err
}

// skipTo passes over whatever a login script prints, and reads no further than the mark.
func skipTo(r io.Reader, mark string) bool {
	seen := make([]byte, len(mark))
	_, err := io.ReadFull(r, seen)
	for err == nil && string(seen) != mark {
		copy(seen, seen[1:])
		_, err = io.ReadFull(r, seen[len(seen)-1:])
	}
	return err == nil
}

// output runs a script and returns what it printed, which must not be more than limit bytes.
func (m *Machine) output(ctx context.Context, limit int64, input io.Reader, script string, args ...string) (string, error) {
	var out strings.Builder
	err := m.run(ctx, script, args, input, func(r io.Reader) error {
		n, err := io.Copy(&out, io.LimitReader(r, limit+1))
		if n > limit {
			return fmt.Errorf("more than the %d MiB that are fetched from another machine at once; use the terminal", limit>>20)
		}
		return err
	})
	return out.String(), err
}
