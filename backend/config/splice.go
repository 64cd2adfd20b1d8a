package config

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/lexer"
	"github.com/goccy/go-yaml/token"
)

// setYAML returns text with one setting changed. It edits the text itself,
// because printing a parsed file moves comments and expands references. The
// result is parsed again, and must differ from the original in that value only.
func setYAML(file, text string, s Setting) (string, error) {
	path := strings.Split(s.Key, ".")
	if slices.Contains(path, "") {
		return "", fmt.Errorf("%q is not a setting; write one such as model.default", s.Key)
	}
	doc, err := parseDocument(file, text)
	if err != nil {
		return "", err
	}
	if _, ok := s.Value.(removal); ok {
		return removeYAML(doc, text, path)
	}
	model, _ := lookup(doc.values, []string{"model"})
	if _, isSection := model.(tree); isSection && strings.EqualFold(s.Key, "model") {
		if _, isID := s.Value.(string); isID {
			path = []string{"model", "default"} // and not in place of the whole section
		}
	}
	if old, ok := lookup(doc.values, path); ok && same(old, s.Value) {
		return text, nil
	}
	if id, ok := model.(string); ok && id != "" && len(path) > 1 && strings.EqualFold(path[0], "model") {
		// model: <id> has to become a section before it can hold more.
		if text, err = setYAML(file, text, Setting{"model", nil}); err == nil {
			text, err = setYAML(file, text, Setting{"model.default", id})
		}
		if err != nil {
			return "", err
		}
		return setYAML(file, text, s)
	}
	for n := 1; n < len(path); n++ {
		old, _ := lookup(doc.values, path[:n])
		if _, isSection := old.(tree); !isSection && old != nil && old != "" {
			return "", doc.errorAt(strings.Join(path[:n], "."), "is not a section, so it cannot hold "+path[n])
		}
	}

	want := copyTree(doc.values)
	put(want, path, s.Value)
	return doc.verified(splice(doc, text, path, want), want, s.Key)
}

// verified returns the document's changed text if that holds the values wanted.
func (d *document) verified(changed string, want tree, key string) (string, error) {
	if after, err := parseDocument(d.file, changed); err != nil || !same(after.values, want) {
		return "", d.errorAt(key, "is written in a way that cannot be changed safely; edit the file by hand")
	}
	return changed, nil
}

func splice(doc *document, text string, path []string, want tree) string {
	lines := strings.SplitAfter(text, "\n")
	trail := doc.find(path)
	value, _ := lookup(want, path)
	if len(trail) == 0 {
		indent := 0
		if root := mappingOf(doc.root); root != nil && len(root.Values) > 0 {
			indent = column(root.Values[0])
		}
		return appendLines(text, nested(path, value, indent)...)
	}
	// A {flow} section is rewritten whole.
	for i, entry := range trail {
		if isFlow(entry) {
			trail, path = trail[:i+1], path[:i+1]
			value, _ = lookup(want, path)
			break
		}
	}
	entry := trail[len(trail)-1]
	first := entry.Key.GetToken().Position.Line - 1
	end := entryEnd(lines, first, column(entry))
	before, own, after := strings.Join(lines[:first], ""), lines[first:end], strings.Join(lines[end:], "")

	if rest := path[len(trail):]; len(rest) > 0 {
		if m := mappingOf(entry.Value); m != nil && !m.IsFlowStyle {
			return appendLines(before+strings.Join(own, ""), nested(rest, value, column(m.Values[0]))...) + after
		}
		return appendLines(before+withValue(own[0], ""), nested(rest, value, column(entry)+2)...) + after
	}
	old, _ := lookup(doc.values, path)
	was, _ := old.([]any)
	is, _ := value.([]any)
	if list, ok := entry.Value.(*ast.SequenceNode); ok && !list.IsFlowStyle && len(is) > 0 {
		return before + own[0] + relist(own[1:], list.GetToken().Position.Column-1, was, is, lineEnding(text)) + after
	}
	return before + withValue(own[0], render(value)) + after
}

func column(entry *ast.MappingValueNode) int { return entry.Key.GetToken().Position.Column - 1 }

// entryEnd returns the index of the line after the last one that holds the
// entry's value. Comments after that belong to whatever comes next.
func entryEnd(lines []string, first, indent int) int {
	end := first + 1
	for i := end; i < len(lines); i++ {
		content := strings.TrimSpace(lines[i])
		if content == "" || content[0] == '#' {
			continue
		}
		depth := len(lines[i]) - len(strings.TrimLeft(lines[i], " "))
		continues := content == "-" || strings.HasPrefix(content, "- ") || content[0] == ']' || content[0] == '}'
		if depth < indent || depth == indent && !continues {
			break
		}
		end = i + 1
	}
	return end
}

// withValue swaps the value on a key's line, and keeps its spacing and comment.
func withValue(line, value string) string {
	code := strings.TrimRight(line[:commentStart(line)], " \t")
	key, old, _ := strings.Cut(code+" ", ": ")
	gap := " " + old[:len(old)-len(strings.TrimLeft(old, " "))]
	if value == "" {
		gap = ""
	}
	return key + ":" + gap + value + line[len(code):]
}

// commentStart returns where a line's comment begins, or else its line ending.
func commentStart(line string) int {
	end := len(strings.TrimRight(line, "\r\n"))
	for _, t := range lexer.Tokenize(line[:end]) {
		if t.Type == token.CommentType {
			end = max(0, strings.LastIndex(line, "#"+t.Value))
		}
	}
	return end
}

// nested writes the lines for keys that the file does not have yet.
func nested(path []string, value any, indent int) []string {
	lines := make([]string, len(path))
	for i, key := range path {
		lines[i] = strings.Repeat(" ", indent+2*i) + render(key) + ":"
	}
	lines[len(path)-1] = strings.TrimRight(lines[len(path)-1]+" "+render(value), " ")
	return lines
}

// render writes a value on one line. Words that YAML 1.1 reads as booleans get quotes.
func render(value any) string {
	if value == nil {
		return ""
	}
	if text, ok := value.(string); ok {
		plain, err := yaml.Marshal(text)
		doc, _ := parseDocument("", "v: "+text+" # some text is plain only at the end of a line")
		if err == nil && string(plain) == text+"\n" && doc != nil && doc.values["v"] == text {
			return text
		}
	}
	var out strings.Builder
	enc := json.NewEncoder(&out) // JSON is YAML's flow style
	enc.SetEscapeHTML(false)
	_ = enc.Encode(value) // on failure the check in setYAML refuses the edit
	return strings.TrimSpace(out.String())
}

// relist turns the lines of the block list was into those of is. An item that
// stays keeps its own lines, and comments between the items stay where they are.
func relist(lines []string, indent int, was, is []any, eol string) string {
	dash := strings.Repeat(" ", indent) + "-"
	var gaps, items []string
	for at, from := 0, 0; at < len(lines); at++ {
		if strings.HasPrefix(lines[at], dash) {
			end := at + 1
			for next := end; next < len(lines) && !strings.HasPrefix(lines[next], dash); next++ {
				if content := strings.TrimSpace(lines[next]); content != "" && content[0] != '#' {
					end = next + 1
				}
			}
			gaps = append(gaps, strings.Join(lines[from:at], ""))
			items = append(items, strings.TrimRight(strings.Join(lines[at:end], ""), "\r\n")+eol)
			from = end
		}
	}
	stays, texts := make([]bool, len(items)), make([]string, len(is))
	for i, item := range is {
		texts[i] = dash + " " + render(item) + eol
		for j := range min(len(items), len(was)) {
			if !stays[j] && same(was[j], item) {
				stays[j], texts[i] = true, items[j]
				break
			}
		}
	}
	var out []string
	for j, gap := range gaps {
		if out = append(out, gap); stays[j] {
			out, texts = append(out, texts[0]), texts[1:]
		}
	}
	return strings.Join(append(out, texts...), "")
}

// same compares values whatever Go types hold their numbers.
func same(a, b any) bool {
	x, errX := json.Marshal(a)
	y, errY := json.Marshal(b)
	return errX == nil && errY == nil && string(x) == string(y)
}

func copyTree(t tree) tree {
	out := make(tree, len(t))
	for key, value := range t {
		if child, ok := value.(tree); ok {
			value = copyTree(child)
		}
		out[key] = value
	}
	return out
}
