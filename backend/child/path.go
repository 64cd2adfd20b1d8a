package child

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
)

// LookPath finds a program on the PATH of env. A name that has a folder in it starts from dir instead.
func LookPath(name, dir string, env []string) (string, error) {
	if filepath.IsAbs(name) {
		return exec.LookPath(name)
	} else if filepath.Base(name) != name {
		return exec.LookPath(filepath.Join(dir, name))
	}
	var folders string
	for _, entry := range env {
		if key, value, _ := strings.Cut(entry, "="); key == "PATH" || key == "Path" {
			folders = value
		}
	}
	for _, folder := range filepath.SplitList(folders) {
		// A relative entry would let a project supply the program.
		if found, err := exec.LookPath(filepath.Join(folder, name)); err == nil && filepath.IsAbs(found) {
			return found, nil
		}
	}
	return "", fmt.Errorf("%s is not installed, or not on your PATH", name)
}
