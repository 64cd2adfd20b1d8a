package child

import "os/exec"

// Apart has nothing to do, since a Command has no console.
func Apart(cmd *exec.Cmd) *exec.Cmd { return cmd }
