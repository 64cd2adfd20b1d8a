//go:build unix

package e2e

import (
	"fmt"
	"syscall"
	"testing"

	"hermes/e2e/farside"
)

func TestProcessesOverSSHEndHoweverHermesDoes(t *testing.T) {
	for signal, code := range map[syscall.Signal]int{syscall.SIGINT: 130, syscall.SIGKILL: killed} {
		t.Run(signal.String(), func(t *testing.T) {
			u := newUser(t)
			server := farside.StartSSH(t)
			u.configure(fmt.Sprintf("terminal: {backend: ssh, ssh_host: box, ssh_config: %q, cwd: %q}\n", server.Config, u.path("")))
			u.startBlocked("pid", shell(sleeper)).signal(signal).exits(code)
			u.untilTheCommandIsGone()
			u.equal(server.Logins(), 1)
		})
	}
}
