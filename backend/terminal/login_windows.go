package terminal

import (
	"os"
	"os/exec"
)

// LoginPath returns PATH, which on Windows is complete however a program starts.
func LoginPath(string) string { return os.Getenv("PATH") }

// interactiveShell returns how to start the user's shell, and its name.
func interactiveShell() (argv []string, name string) {
	for _, name := range []string{"pwsh", "powershell"} {
		if path, err := exec.LookPath(name); err == nil {
			return []string{path, "-NoLogo"}, name
		}
	}
	return []string{"cmd"}, "cmd"
}
