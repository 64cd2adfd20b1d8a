//go:build unix

package child

import (
	"os/exec"
	"syscall"
)

// Apart takes a Command away from the user's terminal and its Ctrl-C, and has
// the end of its context kill what it started too.
func Apart(cmd *exec.Cmd) *exec.Cmd {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	return cmd
}
