package e2e

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"
)

func (u *user) offered(flags ...string) string {
	u.Helper()
	u.ask("hi", flags...)
	return u.lastTools()
}

// lastTools leaves out the browser's and the voice's, which depend on what is installed.
func (u *user) lastTools() string {
	return strings.Join(slices.DeleteFunc(slices.Clone(u.lastRequest().Tools), func(name string) bool {
		return strings.HasPrefix(name, "browser_") || name == "text_to_speech"
	}), " ")
}

func TestToolsets(t *testing.T) {
	inEachFormat(t, func(u *user) {
		u.equal(u.offered(), "read_file write_file patch search_files terminal process execute_code todo memory session_search delegate_task cronjob skills_list skill_view skill_manage web_extract vision_analyze")
		u.equal(u.offered("-t", "todo,terminal"), "terminal process todo")
		u.has(u.resultOf(shell("echo hi"), "-t", "todo"), `there is no tool named \"terminal\"`)

		u.model.Script(say("ok"))
		u.has(u.run(0, "chat", "-q", "hi", "-t", "todo,nope").stderr, "Warning: there is no toolset named nope")

		u.configure("platform_toolsets:\n  cli: [web, terminal, todo]\nagent:\n  disabled_toolsets: web, todo\n")
		u.equal(u.offered(), "terminal process")
		u.equal(u.offered("-t", "file,todo"), "read_file write_file patch search_files")
	})
}

func TestToolsList(t *testing.T) {
	u := newUser(t)
	u.configure("agent:\n  disabled_toolsets: [terminal]\n")
	type status struct {
		Name, Toolset, Reason string
		Available             bool
	}
	var list []status
	if err := json.Unmarshal([]byte(u.run(0, "tools", "list", "--json").stdout), &list); err != nil {
		t.Fatal(err)
	}
	byName := map[string]status{}
	for _, tool := range list {
		byName[tool.Name] = tool
	}
	u.equal(byName["patch"], status{Name: "patch", Toolset: "file", Available: true})
	u.equal(byName["process"], status{Name: "process", Toolset: "terminal", Reason: "its toolset is in agent.disabled_toolsets"})
	u.has(u.run(0, "tools", "list").stdout, "read_file", "available", "terminal", "unavailable: its toolset")
}

func TestAContainerBackendNeverFallsBackToThisMachine(t *testing.T) {
	u := newUser(t)
	u.configure("terminal:\n  backend: modal\n")
	u.model.Script(say("ok"))
	u.has(u.run(0, "chat", "-Q", "-q", "hi").stderr, `Warning: terminal.backend is "modal"`)
	u.equal(u.lastTools(), "todo memory session_search delegate_task cronjob skills_list skill_view skill_manage web_extract vision_analyze")
}
