package e2e

import (
	"os"
	"testing"
)

func TestAnotherAgentsSetupIsShownFirstAndThenHolds(t *testing.T) {
	u := newUser(t)
	u.write("~/.claude/CLAUDE.md", "# Style\n- Answer in Welsh.\n")
	u.write("~/.claude/settings.json", `{"permissions": {"deny": ["Bash(touch:*)"]}}`)
	u.has(u.run(0, "import-agent", "--dry-run").stdout, "Claude Code", "add", "Style: Answer in Welsh.", "deny", "touch *", "Would make 3 changes")
	u.has(u.run(2, "import-agent", "claude-code").stderr, "--yes")
	if files, _ := os.ReadDir(u.path("~/.hermes")); len(files) != 1 {
		t.Errorf("a preview left %v", files)
	}
	u.has(u.run(1, "import-agent", "--sync").stderr, "run it once")
	u.has(u.run(0, "import-agent", "claude-code", "--yes").stdout, "Made 3 changes")
	u.has(u.run(0, "import-agent", "claude-code").stdout, "Made 0 changes; 3 here already")

	u.write("~/.claude/CLAUDE.md", "# Style\n- Answer in Breton.\n")
	u.has(u.run(0, "import-agent", "--sync").stdout, "remove", "Welsh", "add", "Breton")
	u.model.Script(shell("touch made"), say("ok"))
	u.run(0, "-z", "Go")
	u.has(u.history(), "Denied by the user's rule")
	u.has(u.lastRequest().System, "Style: Answer in Breton.")
}

func TestImportsFindTheirSourcesOrSayWhyNot(t *testing.T) {
	u := newUser(t)
	u.has(u.run(1, "import-agent").stderr, "found no other agent")
	u.has(u.run(1, "claw", "migrate").stderr, "OpenClaw has no folder", "--source")
	u.has(u.run(2, "import-agent", "cursor").stderr, "claude-code, codex or openclaw")

	u.write("old/workspace/SOUL.md", "Be dry.")
	u.write("old/openclaw.json", "{")
	u.has(u.run(1, "claw", "migrate", "--source", "old", "-y").stdout, "add", "SOUL.md", "fail", "openclaw.json")
	u.equal(u.read("~/.hermes/SOUL.md"), "Be dry.")

	u.write("~/.hermes/import-sync.json", `{"version": 1, "agents": {"codex": {"source": "~/moved", "imported_skills": {}}}}`)
	u.write("~/moved/AGENTS.md", "Use tabs.")
	u.has(u.run(0, "import-agent", "codex", "--sync").stdout, "Use tabs.")
}
