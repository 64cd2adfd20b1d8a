package terminal

import (
	"fmt"
	"io"
	"runtime"
	"strings"

	"github.com/charmbracelet/x/xpty"

	"hermes/backend/fsutil"
)

// outerTerminal has the variables that describe a terminal in which Hermes was started.
const outerTerminal = "COLUMNS LINES TERMCAP TMUX TMUX_PANE STY WINDOWID WT_SESSION VTE_VERSION " +
	"TERM_PROGRAM_VERSION TERM_SESSION_ID ITERM_SESSION_ID KITTY_WINDOW_ID LC_TERMINAL"

// TTYOptions configures a TTY.
type TTYOptions struct {
	Dir string
	Env []string
	// LoginPath has folders to put first in PATH.
	LoginPath     string
	Columns, Rows int
	// Screen gets the output, escape sequences and all. While it blocks, so does the program that prints.
	Screen io.Writer
}

// TTY is the user's own shell, on a terminal.
type TTY struct {
	// Name is the shell's, such as zsh.
	Name string

	crew crew
	job  *job
}

// OpenTTY starts the shell.
func OpenTTY(o TTYOptions) (*TTY, error) {
	if !fsutil.IsDir(o.Dir) {
		return nil, fmt.Errorf("there is no folder %s", o.Dir)
	}
	argv, name := interactiveShell()
	t := &TTY{Name: name}
	var err error
	t.job, err = t.crew.start(launch{
		argv: argv, env: o.environ().list(), dir: o.Dir,
		pty: true, columns: o.Columns, rows: o.Rows, background: true, screen: o.Screen,
	})
	return t, err
}

func (o TTYOptions) environ() environ {
	env := parseEnviron(o.Env)
	for name := range strings.FieldsSeq(outerTerminal) {
		delete(env, name)
	}
	env["TERM"], env["COLORTERM"], env["TERM_PROGRAM"] = "xterm-256color", "truecolor", "Hermes"
	env["PWD"], env["PATH"] = o.Dir, mergePaths(o.LoginPath, env["PATH"])
	// An app that the desktop started may have no locale, and a shell would then garble all but ASCII.
	if env["LANG"]+env["LC_CTYPE"]+env["LC_ALL"] == "" {
		switch runtime.GOOS {
		case "darwin":
			env["LC_CTYPE"] = "UTF-8"
		case "linux":
			env["LC_CTYPE"] = "C.UTF-8"
		}
	}
	return env
}

// Write types. It blocks while the terminal's input is full.
func (t *TTY) Write(keys []byte) (int, error) { return t.job.input.Write(keys) }

// Resize tells the programs on the terminal its new size.
func (t *TTY) Resize(columns, rows int) {
	if !closed(t.job.exited) {
		_ = t.job.output.(xpty.Pty).Resize(columns, rows) // it may have ended meanwhile
	}
}

// Wait waits for the shell to end, and returns its exit code.
func (t *TTY) Wait() int {
	<-t.job.done
	return t.job.code
}

// Close ends the shell and all that it started.
func (t *TTY) Close() {
	t.job.family.hangUp() // an interactive shell ignores the usual request, and on this one saves its history
	t.crew.close()
}
