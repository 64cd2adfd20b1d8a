package importer

import (
	"cmp"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/titanous/json5"

	"hermes/backend/config"
	"hermes/backend/fsutil"
	"hermes/backend/memory"
)

func readOpenClaw(s *Setup) {
	var settings tree
	for _, name := range []string{"openclaw.json", "clawdbot.json", "moltbot.json"} { // it has been renamed twice
		if found := glob(s.Dir, name); len(found) > 0 {
			settings = s.parse(found[0], json5.Unmarshal)
			break
		}
	}
	s.addClawRules(s.path("exec-approvals.json"))
	s.addServers(settings.section("mcp.servers"))
	s.addClawSettings(settings)

	work := s.clawWorkspace(settings)
	s.addCopy("file", filepath.Join(work, "SOUL.md"), "SOUL.md")
	s.addNotes(memory.User, filepath.Join(work, "USER.md"))
	s.addNotes(memory.Notes, filepath.Join(work, "MEMORY.md"))
	// Months of diary would crowd out all else in the memory, so it gets only the way to them.
	if diary := filepath.Join(work, "memory"); s.addCopy("folder", diary, "memories/openclaw") {
		note := "Daily notes from OpenClaw are in $HERMES_HOME/memories/openclaw. Search them when asked about earlier work."
		s.notes = append(s.notes, entry{memory.Notes, note, diary})
	}
	s.addSkills(filepath.Join(work, "skills"), filepath.Join(work, ".agents", "skills"), s.sharedSkills(), s.path("skills"))

	s.skipFiles(work, "IDENTITY.md", "add what you want of it to SOUL.md")
	for _, name := range []string{"AGENTS.md", "TOOLS.md", "HEARTBEAT.md", "BOOT.md"} {
		s.skipFiles(work, name, "it is written for OpenClaw's own tools")
	}
	s.skipFiles(s.Dir, "cron/jobs.json", "schedules do not carry over")
	s.skipFiles(s.Dir, "agents/*/sessions", "conversations do not carry over")
	for _, other := range glob(s.Dir, "workspace*") {
		if other != work {
			s.skip("folder", s.name(other), "only the main agent's workspace is read")
		}
	}
}

// clawWorkspace prefers a workspace within the folder to the one that is named, since the folder may be a copy.
func (s *Setup) clawWorkspace(settings tree) string {
	places := []string{s.path("workspace"), s.path("workspace-main"), s.path("workspace.default"), s.path("..", "clawd")}
	if named := cmp.Or(settings.text("agents.defaults.workspace"), settings.text("agent.workspace")); named != "" {
		named = fsutil.Abs(s.Dir, named)
		places = slices.Insert(places, 0, s.path(filepath.Base(named)), named)
	}
	if at := slices.IndexFunc(places, fsutil.IsDir); at >= 0 {
		return places[at]
	}
	s.skip("folder", "the workspace", "it was not found; agents.defaults.workspace should name it")
	return s.path("workspace")
}

func (s *Setup) addClawSettings(settings tree) {
	theirs := map[string]string{
		"agent.reasoning_effort":  "agents.defaults.thinkingDefault",
		"terminal.timeout":        "tools.exec.timeoutSec",
		"tts.openai.voice":        "messages.tts.providers.openai.voice",
		"tts.elevenlabs.voice_id": "messages.tts.providers.elevenlabs.voiceId",
	}
	for _, field := range config.Fields() {
		text := settings.text(theirs[field.Key])
		if text == "" {
			continue
		}
		if value, err := field.Parse(text); err != nil || strings.Contains(text, "${") {
			s.skip("setting", theirs[field.Key], field.Key+" cannot take its value")
		} else {
			s.settings = append(s.settings, setting{"setting", field.Key, value, ""})
		}
	}
	if model := cmp.Or(settings.text("agents.defaults.model"), settings.text("agents.defaults.model.primary")); model != "" {
		s.skip("model", model, "it needs a key, so connect it in the settings")
	}
	s.skipRest(settings, "agents", "agent", "mcp", "tools", "messages", "meta", "wizard")
}

// addClawRules turns paths of programs into names, where the name starts that very program.
func (s *Setup) addClawRules(path string) {
	var given struct {
		Agents map[string]struct{ Allowlist []any }
	}
	if err := decode(s.parse(path, json5.Unmarshal), &given); err != nil {
		s.fail(path, err)
	}
	for _, agent := range sortedKeys(given.Agents) {
		for _, item := range given.Agents[agent].Allowlist {
			rule, ok := item.(map[string]any)
			if !ok {
				rule = map[string]any{"pattern": item}
			}
			pattern := tree(rule).text("pattern")
			name := filepath.Base(pattern)
			program, err := exec.LookPath(name)
			same, _ := doublestar.PathMatch(fsutil.Abs("", pattern), program)
			switch {
			case !slices.Contains([]string{"main", "default", "*"}, agent):
				s.skip("rule", pattern, "only for the agent "+agent)
			case rule["argPattern"] != nil:
				s.skip("rule", pattern, "its limit on arguments does not carry over")
			case err != nil || !same && name != pattern:
				s.skip("rule", pattern, "it is not one program on your PATH")
			default:
				s.addRule(allow, literal(name, ""), true, path)
			}
		}
	}
}
