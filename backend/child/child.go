// Package child prepares the programs that Hermes runs for its own ends.
package child

import (
	"context"
	"os/exec"
)

// Command is exec.CommandContext, except that on Windows no console flashes up over the window.
func Command(ctx context.Context, name string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, name, args...)
	cmd.SysProcAttr = windowless()
	return cmd
}
