// Package peers finds the real MCP programs that the client is tested against. `make test` installs them.
package peers

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"
)

// Script returns Node, and the script of one of the packages under @modelcontextprotocol.
func Script(t testing.TB, name string) (node, script string) {
	t.Helper()
	_, here, _, _ := runtime.Caller(0)
	script = filepath.Join(filepath.Dir(here), "node_modules", "@modelcontextprotocol", name, "dist", "index.js")
	node, err := exec.LookPath("node")
	if err == nil {
		_, err = os.Stat(script)
	}
	if err != nil {
		t.Fatalf("%v; run `make test-packages`", err)
	}
	return node, script
}
