package e2e

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	peers "hermes/e2e/mcp"
)

func TestAnMCPServerFromAddToRemove(t *testing.T) {
	u := newUser(t)
	node, script := peers.Script(t, "server-everything")
	const key = "made-up-server-key-0077"
	added := u.run(0, "mcp", "add", "All", "-e", "SERVICE_KEY="+key, "--include", "echo,get-env", "--", "sh", "-c", `exec "$0" "$1"`, node, script)
	u.has(added.stdout, "echo", "get-env", "all works, and has 2 tools")
	u.has(u.run(0, "mcp", "list").stdout, "all", "2 tools; starts when needed")
	u.has(u.run(0, "prompt-size").stdout, "Tools", "mcp__all__echo")

	env := u.resultOf(call("mcp__all__get_env", args{}), "-t", "mcp-all")
	u.has(env, "SERVICE_KEY")
	u.lacks(env+u.resultOf(shell("env | rev")), key, "7700-yek")
	u.has(u.resultOf(shell("hermes mcp add mine -- true"), "--yolo"), "needs approval")

	u.has(u.run(1, "mcp", "add", "broken", "--command", "sh", "--args", "-c", "exit 7").stderr, "saved, but does not work yet", "exit code 7")
	u.has(u.run(1, "mcp", "test", "nothing").stderr, "the servers are: all, broken")
	u.run(0, "mcp", "remove", "all")
	u.run(0, "mcp", "disable", "broken")
	u.has(u.run(0, "mcp", "list", "--json").stdout, `"name": "broken"`, `"state": "off"`)
	u.has(u.resultOf(call("mcp__all__echo", args{})), "there is no tool named")
}

func TestAnImportedMCPServerWorks(t *testing.T) {
	u := newUser(t)
	node, script := peers.Script(t, "server-everything")
	u.write("~/.claude/settings.json", fmt.Sprintf(`{"mcpServers": {"My.Tools": {"command": %q, "args": [%q], "env": {"DEMO_TOKEN": "made-up-0099"}}}}`, node, script))
	u.has(u.run(0, "import-agent", "claude-code", "--yes").stdout, "set DEMO_TOKEN")
	u.has(u.run(1, "mcp", "test", "my-tools").stderr, "hermes config set DEMO_TOKEN")
	u.run(0, "config", "set", "DEMO_TOKEN", "made-up-0099")
	u.has(u.resultOf(call("mcp__my_tools__echo", args{"message": "hello"})), "Echo: hello")
}

func TestPromptSizeMatchesTheRequest(t *testing.T) {
	u := newUser(t)
	u.write("AGENTS.md", strings.Repeat("Be brief. ", 100))
	var sizes struct {
		Bytes int
		Tools []struct{ Name string }
	}
	if err := json.Unmarshal([]byte(u.run(0, "prompt-size", "--json").stdout), &sizes); err != nil {
		t.Fatal(err)
	}
	u.ask("hi")
	sent := u.lastRequest()
	for _, name := range sent.Tools {
		u.has(fmt.Sprint(sizes.Tools), "{"+name+"}")
	}
	if off := sizes.Bytes - len(sent.Body); max(off, -off) > len(sent.Body)/5 {
		t.Errorf("it reports %d bytes for a request of %d", sizes.Bytes, len(sent.Body))
	}
	u.has(u.run(0, "prompt-size", "--platform", "desktop").stdout, "System prompt", "Rules", "Tools", "drive_preview", "bytes in all")
}
