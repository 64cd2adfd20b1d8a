package importer

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"hermes/backend/chat"
	"hermes/backend/config"
	"hermes/backend/memory"
	"hermes/backend/store"
)

// A rig is a user's home folder, with Hermes's in .hermes.
type rig struct {
	*testing.T
	dir string
	db  *store.Store
}

// newRig takes names and texts in turn.
func newRig(t *testing.T, files ...string) rig {
	t.Parallel()
	r := rig{T: t, dir: t.TempDir()}
	var err error
	r.db, err = store.Open(r.path(".hermes/hermes.db"))
	r.must(err)
	t.Cleanup(func() { _ = r.db.Close() })
	r.write(files...)
	return r
}

func (r rig) must(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func (r rig) path(name string) string { return filepath.Join(r.dir, name) }

func (r rig) write(files ...string) {
	r.Helper()
	for pair := range slices.Chunk(files, 2) {
		r.must(os.MkdirAll(filepath.Dir(r.path(pair[0])), 0o700))
		r.must(os.WriteFile(r.path(pair[0]), []byte(pair[1]), 0o600))
	}
}

func (r rig) read(name string) string {
	data, _ := os.ReadFile(r.path(name))
	return string(data)
}

func (r rig) memory() memory.Memory {
	r.Helper()
	cfg, err := config.Load(config.Home{Dir: r.path(".hermes")})
	r.must(err)
	return memory.Memory{Config: cfg, Store: r.db}
}

func (r rig) notes() string { return strings.Join(r.memory().Page(memory.Notes).Entries, " ¶ ") }

func (r rig) setting(key string) string { return fmt.Sprint(r.memory().Config.Written(key)) }

// run imports from a folder, first as a dry run that must agree, and returns the report without what was there already.
func (r rig) run(folder string, o Options) string {
	r.Helper()
	agents := Agents()
	s, err := Read(agents[slices.IndexFunc(agents, func(a Agent) bool { return slices.Contains(a.folders, folder) })], r.path(folder), nil)
	r.must(err)
	before := r.everything()
	planned, err := Run(r.Context(), s, r.memory(), Options{DryRun: true, Overwrite: o.Overwrite})
	r.must(err)
	r.equal(r.everything(), before)
	steps, err := Run(r.Context(), s, r.memory(), o)
	r.must(err)
	r.equal(fmt.Sprint(steps), fmt.Sprint(planned))
	var report string
	for _, s := range steps {
		if s.Act != Same {
			report += fmt.Sprintf("%s %s %s (%s)\n", s.Act, s.Kind, s.Name, s.Why)
		}
	}
	return report
}

// everything is the names and contents of the files in Hermes's home, apart from the database.
func (r rig) everything() (all string) {
	r.must(filepath.WalkDir(r.path(".hermes"), func(path string, d fs.DirEntry, err error) error {
		if data, _ := os.ReadFile(path); !strings.HasPrefix(d.Name(), "hermes.db") {
			all += path + "\n" + string(data)
		}
		return err
	}))
	return all
}

func (r rig) equal(got, want string) {
	r.Helper()
	if got != want {
		r.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}

func (r rig) has(text string, parts ...string) {
	r.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			r.Errorf("%q is missing from:\n%s", part, text)
		}
	}
}

const instructions = "# CLAUDE.md\n\nBe brief,\nplease.\n\n<!-- not for the model -->\n\nGit\n---\n\n- Rebase.\n  - Never merge.\n* Sign commits.\n\n" +
	"### Releases\n\n1. Tag.\n2. Push.\n\nCheck with:\n- lint\n- tests\n\n## Shell\nBuild so.\n```sh\n# no heading\n\n- no item\n```\n\n| a | b |\n|---|---|\n\n- **Name:**\n"

const entries = "Be brief,\nplease. ¶ Git: Rebase.\n  - Never merge. ¶ Git: Sign commits. ¶ Git > Releases: 1. Tag.\n2. Push. ¶ " +
	"Git > Releases: Check with:\n- lint\n- tests ¶ Shell: Build so.\n```sh\n# no heading\n\n- no item\n```\n| a | b |\n|---|---|"

func TestInstructionsBecomeEntriesHoweverTheyWereSaved(t *testing.T) {
	for name, text := range map[string]string{
		"plain": instructions, "CRLF and BOM": "\ufeff" + strings.ReplaceAll(instructions, "\n", "\r\n"),
		"UTF-16":       "\xff\xfe" + strings.Join(strings.Split(instructions, ""), "\x00") + "\x00",
		"front matter": "---\ntitle: Mine\n---\n" + instructions,
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, ".claude/CLAUDE.md", text)
			r.run(".claude", Options{})
			r.equal(r.notes(), entries)
		})
	}
}

func TestClaudeCode(t *testing.T) {
	r := newRig(t,
		".hermes/config.yaml", "# mine\ncommand_allowlist:\n  - podman * # kept\n",
		".hermes/memories/MEMORY.md", "use  TABS.",
		".claude/CLAUDE.md", "Use tabs.\n\n@more.md\n@gone.md\n",
		".claude/more.md", "Write tests.\n\n@CLAUDE.md",
		".claude/rules/go/style.md", "---\npaths: **/*.go\n---\nWrap errors.",
		".claude/commands/ship.md", "Ship it.",
		".claude/settings.json", `{"hooks": {}, "permissions": {"deny": ["Bash(git push:*)", "Read(./.env)"], "ask": "Bash(npm publish)",
			"allow": ["Bash", "Bash(ls *)", "Bash(git * main)", "Bash(echo \\(a[1]?\\))", "Bash(rm ${X:-*})", "Bash(rm *", "Bash(cp:*) too"]}}`,
		".claude.json", `{"mcpServers": {"docs.rs": {"type": "sse", "url": "https://example.com/sse"}, "odd": {"args": {"a": 1}}},
			"projects": {"/work/app": {"mcpServers": {"db": {"command": "db"}}}}}`,
		".claude/skills/pdf/SKILL.md", "Fill forms.", ".claude/skills/pdf/scripts/fill.sh", "true", ".claude/skills/pdf/.git/HEAD", "main",
	)
	r.must(os.Chmod(r.path(".claude/skills/pdf/scripts/fill.sh"), 0o755))
	r.has(r.run(".claude", Options{}), "skip file commands/", "skip file gone.md", "skip setting hooks", "skip rule Read(./.env)",
		"skip rule Bash(rm * (it does not end", "skip rule one for every command", "skip rule rm ${X:-*}", "skip server db (only for the project in /work/app)", "skip server odd (args")
	r.equal(r.notes(), "use  TABS. ¶ Write tests. ¶ For **/*.go: Wrap errors.")
	r.has(r.read(".hermes/config.yaml"), "# mine\ncommand_allowlist:\n  - podman * # kept\n")
	r.equal(r.setting(allow), "[podman * ls ls * git * main echo (a[[]1][?])]")
	r.equal(r.setting(deny)+r.setting(ask), "[git push git push *][npm publish]")
	r.equal(r.setting("mcp_servers"), "map[docs-rs:map[transport:sse url:https://example.com/sse]]")
	r.equal(r.read(".hermes/skills/claude-code-imports/pdf/SKILL.md")+r.read(".hermes/skills/claude-code-imports/pdf/.git/HEAD"), "Fill forms.")
	r.must(exec.Command("test", "-x", r.path(".hermes/skills/claude-code-imports/pdf/scripts/fill.sh")).Run())

	before := r.everything()
	r.run(".claude", Options{})
	r.equal(r.everything(), before)
}

func TestCodex(t *testing.T) {
	r := newRig(t,
		".codex/AGENTS.md", "Old.", ".codex/AGENTS.override.md", "New.",
		".codex/memories/memory_summary.md", "Likes Go.", ".codex/memories/raw_memories.md", "Long.",
		".codex/config.toml", `model = "gpt-5"
			[mcp_servers.docs]
			command = "npx"
			args = ["-y", "docs", 3]
			env_vars = ["LANG"]
			enabled = false
			tool_timeout_sec = 90
			enabled_tools = ["find"]
			[mcp_servers.web]
			url = "https://example.com/mcp"
			bearer_token_env_var = "WEB_TOKEN"`,
		".codex/rules/default.rules", "# mine\nprefix_rule(pattern=['git', ['push', 'reset']], decision='forbidden')\n"+
			"prefix_rule(\n  pattern = [\"sh\", \"-c\", \"make *\"],\n)\nprefix_rule(['gh'], 'prompt')\nprefix_rule(pattern=WORDS)\n",
		".codex/skills/.system/own/SKILL.md", "Codex's.", ".agents/skills/team/review/SKILL.md", "Review.",
	)
	r.has(r.run(".codex", Options{}), "skip file AGENTS.md", "skip file memories/raw_memories.md", "skip setting model", "skip rule rules/default.rules, line 7")
	r.equal(r.notes(), "New. ¶ Likes Go.")
	r.equal(r.setting(deny)+r.setting(ask), "[git push git push * git reset git reset *][gh gh *]")
	r.equal(r.setting(allow), `[sh -c "make [*]" sh -c "make [*]" *]`)
	r.equal(r.setting("mcp_servers.docs"), "map[args:[-y docs 3] command:npx enabled:false env:map[LANG:${LANG}] timeout:90 tools:map[include:[find]]]")
	r.equal(r.setting("mcp_servers.web.headers"), "map[Authorization:Bearer ${WEB_TOKEN}]")
	r.equal(fmt.Sprint(findSkills(r.path(".hermes/skills"), 4)), "["+r.path(".hermes/skills/codex-imports/review")+"]")
}

func TestOpenClaw(t *testing.T) {
	sh, err := exec.LookPath("sh")
	if err != nil {
		t.Skip(err)
	}
	r := newRig(t,
		".hermes/config.yaml", "terminal:\n  timeout: 30\n",
		".clawdbot/clawdbot.json", `// JSON5
			{agents: {defaults: {workspace: '/old/machine/desk', model: {primary: "acme/one"}, thinkingDefault: "off",},},
			 tools: {exec: {timeoutSec: 600}}, channels: {}, mcp: {servers: {a: {command: "a"}}}}`,
		".clawdbot/exec-approvals.json", fmt.Sprintf(`{"agents": {"main": {"allowlist": [{"pattern": %q}, {"pattern": "/elsewhere/ls"}, "/usr/bin/*",
			{"pattern": "cat", "argPattern": "^a$"}]}, "ops": {"allowlist": [{"pattern": "ls"}]}}}`, sh),
		".clawdbot/desk/SOUL.md", "Be dry.", ".clawdbot/desk/USER.md", "# USER.md - About\n- **Name:** Ada\n- **Pronouns:** _(optional)_",
		".clawdbot/desk/MEMORY.md", "- The NAS is in the attic.", ".clawdbot/desk/memory/2026-01-02.md", "Fixed the NAS.",
		".clawdbot/desk/HEARTBEAT.md", "Check mail.",
		".clawdbot/desk/skills/tv/SKILL.md", "Near.", ".clawdbot/skills/tv/SKILL.md", "Far.",
	)
	r.has(r.run(".clawdbot", Options{}), "skip model acme/one", "skip setting channels", "skip file desk/HEARTBEAT.md", "add server a",
		"skip skill skills/tv (desk/skills/tv has the same name)", "skip setting terminal.timeout: 600 (Hermes has one of its own)")
	r.equal(r.read(".hermes/SOUL.md")+r.read(".hermes/memories/USER.md"), "Be dry.**Name:** Ada")
	r.has(r.notes(), "The NAS is in the attic. ¶ Daily notes")
	r.equal(r.read(".hermes/memories/openclaw/2026-01-02.md")+r.read(".hermes/skills/openclaw-imports/tv/SKILL.md"), "Fixed the NAS.Near.")
	r.equal(r.setting(allow)+r.setting("agent.reasoning_effort")+r.setting("terminal.timeout"), "[sh sh *]none30")
}

func TestNoCredentialComesOverOrIsShown(t *testing.T) {
	// Each secret has Zq in it.
	token := "ghp_Zq" + strings.Repeat("a1", 18)
	r := newRig(t,
		".claude/.credentials.json", `{"accessToken": "Zq-login-0123456789"}`,
		".claude/CLAUDE.md", "- Keep me: max_tokens=4096, API_KEY=$KEY, the key is in ~/keys/1.\n- Use "+token+"\n- The wifi **password:** hunterZq2\n"+
			"- The token is Zq12345678\n- postgres://me:plainZq@db/x\n- Known from elsewhere: Zq-env-12345\n\n@.credentials.json\n",
		".claude/settings.json", `{"env": {"MY_TOKEN": "Zq-env-12345"}, "permissions": {"allow": ["Bash(PGPASSWORD=Zq1234 psql:*)",
			"Bash(curl -H \"Authorization: Bearer Zq99887766\" x)", "Bash(curl -u me:Zq55667 x)", "WebFetch(https://x/?api_key=Zq445566)"]}}`,
		".claude.json", `{"primaryApiKey": "Zq-primary-123", "mcpServers": {
			"a": {"command": "a", "env": {"GH_PAT": "Zq", "DB": "mysql://u:Zq@h/d", "ID": "Zq1Zq1Zq1Zq1Zq1Zq1Zq1Zq1Zq1", "MODE": "fast"},
				"args": ["--api-key", "Zq", "--token=Zq", "--header", "Authorization: Bearer Zq123456", "--port", "80"]},
			"b": {"url": "https://x/s/Zq2Zq2Zq2Zq2Zq2Zq2Zq2Zq2Zq2/mcp", "headers": {"Authorization": "Bearer Zq", "X-Team": "blue"}},
			"c": {"url": "https://x/mcp?apiKey=Zq7654321"}}}`,
		".claude/skills/a/SKILL.md", "Try password=secret123 at postgres://user:password@localhost.", ".claude/skills/a/.env", "A=Zq",
		".claude/skills/a/.env.example", "A=", ".claude/skills/a/google_token.json", "Zq", ".claude/skills/a/run.py", `API_KEY = "Zq3Zq3Zq3Zq3Zq3Zq3Zq3Zq3"`,
		".claude/skills/b/SKILL.md", token, ".claude/skills/b/more.md", "More.", "private.txt", "Zq",
	)
	r.must(os.Symlink(r.path("private.txt"), r.path(".claude/skills/a/link.txt")))
	report := r.run(".claude", Options{})
	if all := strings.ReplaceAll(report+r.everything(), r.dir, ""); strings.Contains(all, "Zq") {
		t.Errorf("a secret is in:\n%s", all)
	}
	r.has(report, "skip note CLAUDE.md, line 3 (it seems to hold a secret)", "set DB, GH_PAT, ID, A_ARG_2_SECRET", "skip file skills/a/.env (", "skip skill b")
	r.has(r.everything(), "Keep me", `"MODE":"fast"`, `"--port","80"`, `"X-Team":"blue"`, "password=secret123", ".env.example")
}

func TestASyncFollowsTheSourceAndKeepsWhatWasDoneHere(t *testing.T) {
	const imports = ".hermes/skills/claude-code-imports/"
	source := func(notes, rule, version string) []string {
		files := []string{".claude/CLAUDE.md", notes, ".claude/settings.json", `{"permissions": {"allow": ["Bash(` + rule + `)"]},
			"mcpServers": {"a": {"command": "` + version + `"}, "b": {"command": "` + version + `"}}}`}
		for _, name := range []string{"plain", "edited", "removed", "own"} {
			files = append(files, ".claude/skills/"+name+"/SKILL.md", version)
		}
		return files
	}
	r := newRig(t, append(source("- Use npm.\n- Be brief.\n- Mine too.\n- Use vim.", "npm ci", "v1"),
		".hermes/memories/MEMORY.md", "Mine too.", ".hermes/skills/work/own/SKILL.md", "mine")...)
	r.run(".claude", Options{})
	r.must(r.memory().Edit(t.Context(), memory.Notes, chat.Edit{Old: "Be brief."}, chat.Edit{Old: "Use vim.", New: "Use helix."}))
	r.must(config.Set(r.memory().Config.Home, config.Setting{Key: "mcp_servers.b.command", Value: "mine"}))
	r.must(os.RemoveAll(r.path(imports + "removed")))
	r.write(append(source("- Use pnpm.\n- Be brief.", "pnpm i", "v2"), imports+"edited/.env", "mine")...)

	r.has(r.run(".claude", Options{}), "remove note Use npm.", "skip note Be brief.", "skip skill removed (you have removed it here",
		"skip skill edited (you have changed it here", "skip skill own (Hermes has one of that name")
	r.equal(r.notes(), "Mine too. ¶ Use helix. ¶ Use pnpm.")
	r.equal(r.setting(allow)+r.setting("mcp_servers"), "[pnpm i]map[a:map[command:v2] b:map[command:mine]]")
	skills := func() string {
		return r.read(imports+"plain/SKILL.md") + r.read(imports+"edited/SKILL.md") + r.read(imports+"removed/SKILL.md") + r.read(imports+"own/SKILL.md")
	}
	r.equal(skills(), "v2v1")

	r.run(".claude", Options{Overwrite: true})
	r.equal(skills(), "v2v2v2")
	r.has(r.notes(), "Be brief.")
	r.equal(fmt.Sprint(len(glob(r.path(".hermes"), "backups/*/skills/*/edited/.env"))), "1")

	// Clearing the other agent out takes nothing away here.
	before := r.everything()
	r.must(os.RemoveAll(r.path(".claude")))
	r.write(".claude/settings.json", "{broken", ".claude/CLAUDE.md", "\n")
	r.has(r.run(".claude", Options{}), "fail file settings.json (line 1: ")
	r.equal(r.everything(), before)
}

func TestOneUndoTakesTheNotesBackForGood(t *testing.T) {
	r := newRig(t, ".hermes/memories/MEMORY.md", "Mine.", ".codex/AGENTS.md", instructions)
	r.run(".codex", Options{})
	r.must(r.memory().Settle(t.Context(), 1, chat.Undone))
	r.run(".codex", Options{})
	r.equal(r.notes(), "Mine.")
}

func TestRoomIsMadeUnlessTheUserHasChosenALimit(t *testing.T) {
	notes := func(n int) (text string) {
		for i := range n {
			text += fmt.Sprintf("- %096dx\n", i)
		}
		return text
	}
	r := newRig(t, ".codex/AGENTS.md", notes(30))
	r.has(r.run(".codex", Options{}), "update setting memory.memory_char_limit: 4000")
	r.write(".codex/AGENTS.md", notes(210))
	r.has(r.run(".codex", Options{}), "memory.memory_char_limit: 20000", "skip note 10 more (there is no room")
	r.write(".hermes/config.yaml", "memory:\n  memory_char_limit: 20500\n")
	r.has(r.run(".codex", Options{}), "skip note 5 more")
	r.equal(r.setting("memory.memory_char_limit"), "20500")
}

func TestAFaultyFileCostsOnlyWhatItHolds(t *testing.T) {
	for file, texts := range map[string][2]string{
		".codex/config.toml":      {"a = 1\nkey = Zq", "line 2"},
		".codex/rules/a.rules":    {"\nprefix_rule(]", "line 2"},
		".codex/AGENTS.md":        {"caf\xe9", "not UTF-8"},
		".claude/CLAUDE.md":       {strings.Repeat("a", 1<<20+1), "limit of 1 MiB"},
		".claude/settings.json":   {`{"permissions": {"deny": [{"a": "Zq"}], "allow": ["Bash(git:*)"]}}`, "wrong form"},
		".claude/.claude.json":    {"[]", "must hold an object"},
		".openclaw/openclaw.json": {"{\n\n a: }", "line 3"},
	} {
		t.Run(file, func(t *testing.T) {
			folder, name, _ := strings.Cut(file, "/")
			r := newRig(t, file, texts[0], folder+"/skills/a/SKILL.md", "A.")
			r.has(r.run(folder, Options{}), "fail file "+name, texts[1], "add skill a")
			r.equal(r.read(".hermes/config.yaml"), "")
		})
	}
}
