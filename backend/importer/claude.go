package importer

import (
	"encoding/json"
	"fmt"
	"strings"

	"hermes/backend/memory"
)

func readClaude(s *Setup) {
	// The second file stands beside the folder, unless CLAUDE_CONFIG_DIR has moved it in.
	path, statePath := s.path("settings.json"), s.path("..", ".claude.json")
	if moved := glob(s.Dir, ".claude.json"); len(moved) > 0 {
		statePath = moved[0]
	}
	settings, state := s.parse(path, json.Unmarshal), s.parse(statePath, json.Unmarshal)

	for _, file := range append(glob(s.Dir, "CLAUDE.md"), glob(s.Dir, "rules/**/*.md")...) {
		s.addNotes(memory.Notes, file)
	}
	s.addClaudeRules(settings["permissions"], path)
	s.addServers(state.section("mcpServers"))
	s.addServers(settings.section("mcpServers"))
	s.addSkills(s.path("skills"))

	s.skipRest(settings, "permissions", "mcpServers")
	projects := state.section("projects")
	for _, dir := range sortedKeys(projects) {
		project, _ := projects[dir].(map[string]any)
		if servers := tree(project).section("mcpServers"); len(servers) > 0 {
			s.skip("server", strings.Join(sortedKeys(servers), ", "), "only for the project in "+dir)
		}
	}
	s.skipFiles(s.Dir, "commands/**/*.md", "turn the slash commands that you want into skills")
	s.skipFiles(s.Dir, "agents/**/*.md", "subagents do not carry over")
	s.skipFiles(s.Dir, "projects/*/memory/*.md", "each is about one project, and Hermes's memory goes into every chat")
}

func (s *Setup) addClaudeRules(permissions any, file string) {
	var given struct{ Allow, Ask, Deny []string }
	if err := decode(permissions, &given); err != nil {
		s.fail(file, fmt.Errorf("permissions: %w", err))
		return
	}
	add := func(list string, rules []string) {
		for _, rule := range rules {
			tool, command, opened := strings.Cut(strings.TrimSpace(rule), "(")
			if unclosed := opened && !strings.HasSuffix(command, ")"); tool != "Bash" || unclosed {
				if s.holdsSecret(rule, shortSecret) {
					rule = tool
				}
				why := "only rules on commands carry over"
				if unclosed {
					why = "it does not end in a closing bracket"
				}
				s.skip("rule", rule, why)
				continue
			}
			command = strings.NewReplacer(`\(`, "(", `\)`, ")", `\\`, `\`).Replace(strings.TrimSuffix(command, ")"))
			start := strings.TrimSuffix(command, ":*")
			if !strings.Contains(strings.TrimSuffix(start, " *"), "*") {
				start = strings.TrimSuffix(start, " *")
			}
			s.addRule(list, literal(start, "*"), start != command, file)
		}
	}
	add(deny, given.Deny)
	add(ask, given.Ask)
	add(allow, given.Allow)
}
