//go:build unix

package terminal

import (
	"fmt"
	"io"
	"log/slog"
	"os"
	"os/exec"
)

// lifelineScript keeps the last line that it was sent, a list of sessions, and
// ends them when its input closes. Where pkill is missing it gets their first groups.
const lifelineScript = `
while read -r line; do sessions=$line; done
[ -n "$sessions" ] || exit 0
signal() { for id in $sessions; do kill -s "$1" -- "-$id"; pkill "-$1" -s "$id"; done; }
signal TERM; sleep 1; signal KILL`

// awaitLifeline starts every job's script. It waits for word that the lifeline
// knows of the job, and runs nothing if we die before giving that.
const awaitLifeline = `read -r __hermes_held <&3 || exit; exec 3<&-; unset __hermes_held; `

// tethered makes any program start with awaitLifeline.
func tethered(argv ...string) []string {
	return append([]string{"/bin/sh", "-c", awaitLifeline + `exec "$@"`, "sh"}, argv...)
}

// tether gives a command the pipe that awaitLifeline reads, and returns what lets it go on.
func tether(cmd *exec.Cmd) (release func(), err error) {
	r, w, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	cmd.ExtraFiles = []*os.File{r}
	return func() {
		_, _ = w.WriteString("\n") // cannot fail while r is open
		w.Close()
		r.Close()
	}, nil
}

// lifeline is a small process that ends our jobs if we die without doing so.
// It waits on a pipe from us, which the kernel closes however we die.
type lifeline struct {
	cmd  *exec.Cmd
	pipe io.WriteCloser
}

// hold replaces the list of jobs, starting the process if there is none.
func (l *lifeline) hold(jobs []*job) {
	var line []byte
	for _, j := range jobs {
		if !j.family.gone.Load() {
			line = fmt.Append(line, j.family.id, " ")
		}
	}
	line = append(line, '\n')
	if l.pipe != nil {
		if _, err := l.pipe.Write(line); err == nil {
			return
		}
		l.close() // somebody killed it
	}
	if err := l.start(line); err != nil {
		slog.Warn("commands would outlive a crash of Hermes", "error", err)
	}
}

func (l *lifeline) start(line []byte) error {
	cmd := exec.Command("/bin/sh", "-c", lifelineScript)
	cmd.Dir, cmd.Env, cmd.SysProcAttr = "/", []string{"PATH=" + systemPath}, isolated(false)
	pipe, err := cmd.StdinPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	l.cmd, l.pipe = cmd, pipe
	_, err = pipe.Write(line)
	return err
}

func (l *lifeline) close() {
	if l.cmd != nil {
		_ = l.cmd.Process.Kill()
		_ = l.cmd.Wait() // also closes the pipe
		*l = lifeline{}
	}
}
