package config

import (
	"slices"
	"strings"

	"github.com/goccy/go-yaml/ast"
)

type removal struct{}

// Unset is the change that takes a key out of config.yaml. A null would not do:
// for agent.max_turns it means no limit.
func Unset(key string) Setting { return Setting{key, removal{}} }

// removeYAML returns text without a key, and without any section that held nothing else.
func removeYAML(doc *document, text string, path []string) (string, error) {
	if _, ok := lookup(doc.values, path); !ok {
		return text, nil
	}
	want := copyTree(doc.values)
	parent, trail := want, doc.find(path)
	if len(path) > 1 {
		section, _ := lookup(want, path[:len(path)-1])
		parent = section.(tree)
	}
	delete(parent, keyIn(parent, path[len(path)-1]))
	emptied := len(path) > 1 && len(parent) == 0

	var changed string
	switch inFlow := slices.ContainsFunc(trail[:max(len(trail)-1, 0)], isFlow); {
	case inFlow:
		changed = splice(doc, text, path[:len(path)-1], want)
	case len(trail) == len(path): // and not merged in from an anchor
		entry, lines := trail[len(trail)-1], strings.SplitAfter(text, "\n")
		first := entry.Key.GetToken().Position.Line - 1
		changed = strings.Join(slices.Replace(lines, first, entryEnd(lines, first, column(entry)), commentOf(lines[first])), "")
		if emptied {
			put(want, path[:len(path)-1], nil)
		}
	}
	changed, err := doc.verified(changed, want, strings.Join(path, "."))
	if err != nil || !emptied {
		return changed, err
	}
	return setYAML(doc.file, changed, Unset(strings.Join(path[:len(path)-1], ".")))
}

func isFlow(entry *ast.MappingValueNode) bool {
	m := mappingOf(entry.Value)
	return m != nil && m.IsFlowStyle && len(m.Values) > 0
}

// commentOf returns a line with nothing but its comment left, or "" if it has none.
func commentOf(line string) string {
	rest := line[commentStart(line):]
	if strings.TrimSpace(rest) == "" {
		return ""
	}
	return line[:len(line)-len(strings.TrimLeft(line, " "))] + rest
}

// UnsetEnv takes a variable out of .env and keeps every other line.
func UnsetEnv(home Home, name string) error {
	return editFile(home, home.EnvFile(), func(text string) (string, error) {
		all, err := scanEnv(home.EnvFile(), text)
		for _, a := range slices.Backward(all) {
			if a.name == name {
				_, after, _ := strings.Cut(text[a.end:], "\n")
				text = text[:strings.LastIndex(text[:a.start], "\n")+1] + after
			}
		}
		return text, err
	})
}
