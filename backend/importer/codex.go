package importer

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"go.starlark.net/syntax"

	"hermes/backend/memory"
)

func readCodex(s *Setup) {
	settings := s.parse(s.path("config.toml"), toml.Unmarshal)

	// Like Codex, take the override in place of the file, and the summary in place of the memories.
	if s.addNotes(memory.Notes, s.path("AGENTS.override.md")); s.whole[s.path("AGENTS.override.md")] {
		s.skipFiles(s.Dir, "AGENTS.md", "AGENTS.override.md stands in for it")
	} else {
		s.addNotes(memory.Notes, s.path("AGENTS.md"))
	}
	summary := s.path("memories", "memory_summary.md")
	s.addNotes(memory.Notes, summary)
	for _, file := range glob(s.Dir, "memories/*.md") {
		if !s.whole[summary] {
			s.addNotes(memory.Notes, file)
		} else if file != summary {
			s.skip("file", s.name(file), "memory_summary.md stands in for it")
		}
	}
	for _, file := range glob(s.Dir, "rules/*.rules") {
		s.addCodexRules(file)
	}
	s.addServers(settings.section("mcp_servers"))
	s.addSkills(s.path("skills"), s.sharedSkills())

	s.skipRest(settings, "mcp_servers")
	s.skipFiles(s.Dir, "prompts/*.md", "turn the prompts that you want into skills")
}

// addCodexRules reads the calls of prefix_rule in a Starlark file, which it does not run.
func (s *Setup) addCodexRules(path string) {
	file, err := new(syntax.FileOptions).Parse(path, s.text(path, maxMarkdown), 0)
	if bad, ok := errors.AsType[syntax.Error](err); ok {
		err = fmt.Errorf("line %d: %s", bad.Pos.Line, bad.Msg)
	}
	if err != nil {
		s.fail(path, err)
		return
	}
	for _, statement := range file.Stmts {
		list, prefixes := prefixRule(statement)
		if list == "" || len(prefixes) == 0 {
			s.skip("rule", fmt.Sprintf("%s, line %d", s.name(path), syntax.Start(statement).Line), "only a prefix_rule with its words spelt out carries over")
			continue
		}
		for _, prefix := range prefixes {
			s.addRule(list, prefix, true, path)
		}
	}
}

// prefixRule returns the list that a rule belongs in, and each start of a command that it covers.
func prefixRule(statement syntax.Stmt) (list string, prefixes []string) {
	var call *syntax.CallExpr
	if s, ok := statement.(*syntax.ExprStmt); ok {
		call, _ = s.X.(*syntax.CallExpr)
	}
	if call == nil || nameOf(call.Fn) != "prefix_rule" {
		return "", nil
	}
	args := map[string]syntax.Expr{"decision": &syntax.Literal{Value: "allow"}}
	for i, arg := range call.Args {
		if named, ok := arg.(*syntax.BinaryExpr); ok && named.Op == syntax.EQ {
			args[nameOf(named.X)] = named.Y
		} else if i < 2 {
			args[[]string{"pattern", "decision"}[i]] = arg
		} else {
			return "", nil
		}
	}
	if pattern, ok := args["pattern"].(*syntax.ListExpr); ok && len(pattern.List) > 0 {
		prefixes = expand(pattern.List)
	}
	return map[string]string{"allow": allow, "prompt": ask, "forbidden": deny}[strings.Join(texts(args["decision"]), " ")], prefixes
}

// expand spells out a pattern, each of whose words may be a list to choose from.
func expand(pattern []syntax.Expr) []string {
	const most = 1000
	prefixes := []string{""}
	for _, choices := range pattern {
		var longer []string
		for _, word := range texts(choices) {
			if strings.ContainsAny(word, " \t;&|<>") { // one argument must not turn into several
				word = `"` + word + `"`
			}
			for _, prefix := range prefixes {
				longer = append(longer, prefix+" "+literal(word, ""))
			}
		}
		if prefixes = longer; len(prefixes) > most {
			return nil
		}
	}
	slices.Sort(prefixes)
	return prefixes
}

func nameOf(e syntax.Expr) string {
	if name, ok := e.(*syntax.Ident); ok {
		return name.Name
	}
	return ""
}

// texts returns the value of a string or of a list of them, and nil for anything else.
func texts(e syntax.Expr) (all []string) {
	items := []syntax.Expr{e}
	if list, ok := e.(*syntax.ListExpr); ok {
		items = list.List
	}
	for _, item := range items {
		literal, ok := item.(*syntax.Literal)
		if !ok {
			return nil
		}
		all = append(all, fmt.Sprint(literal.Value))
	}
	return all
}
