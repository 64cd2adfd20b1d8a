//go:build unix

package chrome

import (
	"os"
	"os/exec"
	"syscall"
)

// inherit gives the browser its pipes, as descriptors 3 and 4, and a process
// group, so that Ctrl+C in a terminal does not cut off its saving.
func inherit(cmd *exec.Cmd, commands, replies *os.File) error {
	cmd.ExtraFiles = []*os.File{commands, replies}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	return nil
}

func killFamily(p *os.Process) { _ = syscall.Kill(-p.Pid, syscall.SIGKILL) }
