package e2e

import (
	"strings"
	"testing"

	"hermes/e2e/modelserver"
)

func TestContextFilesLoadFromTheGitRootDown(t *testing.T) {
	u := newUser(t)
	for name, text := range map[string]string{
		"~/AGENTS.md": "above the repository", ".git/HEAD": "", "AGENTS.md": "root agents", "other/AGENTS.md": "a sibling",
		"app/.hermes.md": "app hermes", "app/AGENTS.override.md": "app override", "app/AGENTS.md": "overridden",
		"app/CLAUDE.md": "app claude", "~/.hermes/SOUL.md": "the soul",
		"app/.cursorrules": "app cursor", "app/.cursor/rules/go.mdc": "app rule", "app/deep/AGENTS.md": "not reached",
	} {
		u.write(name, text)
	}
	u.configure("agent:\n  system_prompt: from the settings\n")
	u.dir = u.path("app")
	u.ask("hi")

	system := u.lastRequest().System
	u.has(system, "root agents", "app hermes", "app override", "app claude", "the soul", "app cursor", "app rule", "from the settings")
	u.lacks(system, "above the repository", "a sibling", "overridden", "not reached")
}

func TestASubfoldersRulesArriveOnceWhenItIsReached(t *testing.T) {
	u := newUser(t)
	u.write("api/AGENTS.md", "api rules")
	u.write("api/v2/CLAUDE.md", "v2 rules")
	u.write("api/v2/main.txt", "code")
	u.write("web/AGENTS.md", "web rules")
	read := call("read_file", args{"path": "api/v2/main.txt"})

	u.has(u.resultOf(read), "1|code", "api rules", "v2 rules")
	u.has(u.resultOf(shell("cd web"), "--continue"), "web rules")
	u.resultOf(read, "--continue")
	u.equal(strings.Count(u.history(), "api rules"), 1)
	u.lacks(u.lastRequest().System, "api rules", "web rules")
}

func TestDoctorWarnsOfAWindowTooSmallToWorkIn(t *testing.T) {
	u := newUser(t)
	u.configure("browser:\n  executable: none\n") // which is a fault, and saves starting one
	u.model.Respond(func(modelserver.Request) step { return say("OK") })
	u.model.SetModels(modelserver.Model{ID: "test-model", Window: 4096})
	u.has(u.run(1, "doctor").stdout, "! Model", "4096 tokens")
	u.model.SetModels(modelserver.Model{ID: "test-model", Window: 64000})
	u.has(u.run(1, "doctor").stdout, "✓ Model")
}
