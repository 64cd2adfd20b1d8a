// Package peers finds the real MCP programs that the client is tested against. `make test` installs them.
package peers

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// Script returns Node, and the script of one of the packages under @modelcontextprotocol.
func Script(t testing.TB, name string) (node, script string) {
	t.Helper()
	module, err := exec.CommandContext(t.Context(), "go", "env", "GOMOD").Output() // runtime.Caller has no path under -trimpath
	if err != nil {
		t.Fatal(err)
	}
	script = filepath.Join(filepath.Dir(strings.TrimSpace(string(module))), "e2e", "mcp", "node_modules", "@modelcontextprotocol", name, "dist", "index.js")
	node, err = exec.LookPath("node")
	if err == nil {
		_, err = os.Stat(script)
	}
	if err != nil {
		t.Fatalf("%v; run `make test-packages`", err)
	}
	return node, script
}
