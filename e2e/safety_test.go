package e2e

import (
	"os"
	"strings"
	"testing"
)

// flagged needs approval, and harms nothing when it gets it.
func flagged() step { return shell("chmod o+w notes.txt && echo it ran") }

const ran = `"output":"it ran"`

func TestWithNobodyToAskTheAnswerIsNo(t *testing.T) {
	u := newUser(t)
	u.has(u.resultOf(flagged()), "Not run", "nobody to ask")
	u.equal(len(u.model.Requests()), 2) // the judge was not consulted
	if info, err := os.Stat(u.path("notes.txt")); err != nil || info.Mode()&0o002 != 0 {
		t.Errorf("the command ran: %v, %v", info.Mode(), err)
	}
}

func TestWaysToAllowAFlaggedCommand(t *testing.T) {
	u := newUser(t)
	u.has(u.resultOf(flagged(), "--yolo"), ran)
	u.has(u.resultOf(flagged(), "--continue"), "Not run") // the flag was for that run alone

	u.model.Script(flagged(), say("ok"))
	u.run(0, "-z", "do it")
	u.has(u.lastRequest().Last().Text, ran)

	for _, setting := range []string{
		"approvals: {mode: off}", "approvals: {single_query_mode: approve}", "command_allowlist: [world/other-writable permissions]",
	} {
		u.configure(setting)
		u.has(u.resultOf(flagged()), ran)
	}
}

func TestYoloDoesNotBeatTheUsersRules(t *testing.T) {
	u := newUser(t)
	u.configure("approvals:\n  deny: ['echo never*']\n  ask: ['echo maybe*']\n")
	u.has(u.resultOf(shell("echo never"), "--yolo"), "approvals.deny")
	u.has(u.resultOf(shell("echo maybe"), "--yolo"), "nobody to ask")

	before := u.read("~/.hermes/config.yaml")
	u.has(u.resultOf(call("write_file", args{"path": "~/.hermes/config.yaml", "content": before + "# note\n"}), "--yolo"), "nobody to ask")
	u.equal(u.read("~/.hermes/config.yaml"), before)
}

const (
	modelKey = "made-up-model-key-0001"
	botToken = "made-up-bot-token-0002"
	password = `made-up"pass\word-0003`
	mcpToken = "made-up-mcp-token-0004"
	mark     = "[redacted secret]"
)

func (u *user) withSecrets() {
	u.configure("  key_env: BOX_KEY\nmcp_servers:\n  x:\n    env: {API_TOKEN: " + mcpToken + "}\n")
	u.write("~/.hermes/.env", "BOX_KEY="+modelKey+"\nTELEGRAM_BOT_TOKEN="+botToken+"\nPGPASSWORD='"+password+"'\n")
	u.model.RequireKey(modelKey)
}

func TestSecretsAreMaskedInResults(t *testing.T) {
	inEachFormat(t, func(u *user) {
		u.withSecrets()
		u.write("dump.txt", "a "+modelKey+" b "+botToken+" c "+password+" d "+mcpToken+"\n")
		u.write("AGENTS.md", "The key is "+modelKey)
		for _, reveal := range []step{
			shell("cat dump.txt"), call("read_file", args{"path": "dump.txt"}), call("search_files", args{"pattern": "^a "}),
		} {
			u.has(u.resultOf(reveal), "a "+mark+" b "+mark+" c "+mark+" d "+mark)
			u.lacks(string(u.lastRequest().Body), "made-up")
		}
		db := u.read("~/.hermes/hermes.db")
		u.equal(strings.Contains(db, mark), true)
		u.equal(strings.Contains(db, "made-up"), false)
	})
}

func TestCommandsInheritNoModelOrBotKey(t *testing.T) {
	u := newUser(t)
	u.withSecrets()
	u.env = append(u.env, "ANTHROPIC_API_KEY=made-up-vendor-key-0005", "GH_TOKEN=made-up-github-token-0006")
	got := u.resultOf(shell(`echo "model=${BOX_KEY:+y} vendor=${ANTHROPIC_API_KEY:+y} bot=${TELEGRAM_BOT_TOKEN:+y} gh=${GH_TOKEN:+y}"`))
	u.has(got, "model= vendor= bot= gh=y")
}

func TestSecretsAreMaskedInErrorsAndLogs(t *testing.T) {
	u := newUser(t)
	u.withSecrets()
	u.model.Script(step{Status: 403, Error: "the key " + modelKey + " is suspended"})
	for _, text := range []string{u.run(1, "chat", "-q", "hi").stderr, u.read("~/.hermes/logs/hermes.log")} {
		u.has(text, "is suspended")
		u.lacks(text, modelKey)
	}
}
