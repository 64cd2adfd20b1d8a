//go:build unix

package git

import (
	"os/exec"
	"syscall"
)

// detach takes away the terminal, so that ssh fails instead of asking for a
// password there. A cancel reaches hooks too, and lets git remove its locks.
func detach(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGTERM) }
}
