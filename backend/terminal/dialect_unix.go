//go:build unix

package terminal

import (
	"os"
	"os/exec"
	"sync"
)

// findDialect prefers bash to the user's own shell, since bash is what models
// write and what approval parses.
var findDialect = sync.OnceValue(func() dialect {
	shell, err := exec.LookPath("bash")
	if err != nil {
		shell = "/bin/bash"
		if _, err := os.Stat(shell); err != nil {
			shell = "/bin/sh"
		}
	}
	return posixDialect(shell, awaitLifeline, printDir)
})
