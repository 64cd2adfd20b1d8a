// Package e2e tests the built program through its command line, against a
// scripted model server. HERMES_BIN names a binary to test; without it one is built.
package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

var binary string

func TestMain(m *testing.M) {
	code, err := runTests(m)
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		code = 1
	}
	os.Exit(code)
}

func runTests(m *testing.M) (code int, err error) {
	if given := os.Getenv("HERMES_BIN"); given != "" {
		if binary, err = filepath.Abs(given); err != nil {
			return 0, err
		}
		return m.Run(), nil
	}
	dir, err := os.MkdirTemp("", "hermes-e2e-")
	if err != nil {
		return 0, err
	}
	defer os.RemoveAll(dir)
	binary = filepath.Join(dir, "hermes.exe") // Windows needs the suffix, and the others do not mind
	if out, err := exec.Command("go", "build", "-o", binary, "hermes").CombinedOutput(); err != nil {
		return 0, fmt.Errorf("building hermes: %w\n%s", err, out)
	}
	return m.Run(), nil
}
