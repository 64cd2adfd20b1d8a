package config

import (
	"errors"
	"regexp"
	"strings"
	"sync"

	"github.com/go-viper/mapstructure/v2"
	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/lexer"
	"github.com/goccy/go-yaml/parser"
	"github.com/goccy/go-yaml/token"
)

// document is a parsed config.yaml: its values, and where each one stands.
type document struct {
	file   string
	root   ast.Node
	values tree
}

// parseDocument lets the last of two equal keys win, as Python's YAML does.
func parseDocument(file, text string) (*document, error) {
	doc := &document{file: file, values: tree{}}
	text = strings.ReplaceAll(text, "\r\n", "\n")
	if line := pastedSpace(text); line > 0 {
		return nil, &Error{file, line, "a no-break space stands beside the key, as in text copied from a web page; retype it as a plain space"}
	}
	parsed, err := parser.Parse(keepIDs(lexer.Tokenize(text)), 0, parser.AllowDuplicateMapKey())
	if err != nil {
		return nil, doc.explain(err)
	}
	for _, part := range parsed.Docs {
		switch body := part.Body.(type) {
		case nil, *ast.NullNode, *ast.DirectiveNode:
		case *ast.MappingNode:
			if doc.root != nil {
				return nil, &Error{file, body.GetToken().Position.Line, "a second document starts after ---; there can be only one"}
			}
			doc.root = body
		default:
			return nil, &Error{file, body.GetToken().Position.Line, "expected key: value lines"}
		}
	}
	if doc.root != nil {
		if err := yaml.NodeToValue(doc.root, &doc.values, yaml.AllowDuplicateMapKey()); err != nil {
			return nil, doc.explain(err)
		}
	}
	return doc, nil
}

// keepIDs takes a phone number, and the id of a Slack thread, for text. As numbers they would lose a plus or a last zero.
func keepIDs(tokens token.Tokens) token.Tokens {
	for _, t := range tokens {
		if (t.Type == token.IntegerType || t.Type == token.FloatType) && numericID().MatchString(t.Value) {
			t.Type = token.StringType
		}
	}
	return tokens
}

var numericID = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(?:\+\d{7,}|\d{10}\.\d{6})$`) })

// pastedSpace returns the line of the first key that a no-break space indents
// or follows, or 0. YAML takes that space for a letter, and so loses the setting.
func pastedSpace(text string) int {
	const space = "\u00a0"
	if !strings.Contains(text, space) {
		return 0
	}
	tokens := lexer.Tokenize(text)
	for i, t := range tokens {
		word, _, _ := strings.Cut(t.Value, " ")
		isKey := t.NextType() == token.MappingValueType
		startsLine := i == 0 || tokens[i-1].Position.Line < t.Position.Line
		inBlock := t.PreviousType() == token.LiteralType || t.PreviousType() == token.FoldedType
		if t.Type == token.StringType && !inBlock && (isKey && strings.Contains(t.Value, space) || startsLine && strings.Contains(word, ":"+space)) {
			return t.Position.Line
		}
	}
	return 0
}

// find follows path as far as the file has it, and returns the entries passed.
func (d *document) find(path []string) (trail []*ast.MappingValueNode) {
	node := d.root
	for _, key := range path {
		var found *ast.MappingValueNode
		if mapping := mappingOf(node); mapping != nil {
			for _, entry := range mapping.Values {
				if strings.EqualFold(entry.Key.GetToken().Value, key) {
					found = entry
				}
			}
		}
		if found == nil {
			break
		}
		trail, node = append(trail, found), found.Value
	}
	return trail
}

func mappingOf(node ast.Node) *ast.MappingNode {
	if anchor, ok := node.(*ast.AnchorNode); ok {
		node = anchor.Value
	}
	mapping, _ := node.(*ast.MappingNode)
	return mapping
}

func (d *document) errorAt(key, cause string) error {
	key = strings.NewReplacer("[", ".", "]", "").Replace(key)
	e := &Error{File: d.file, Cause: key + " " + cause}
	if trail := d.find(strings.Split(key, ".")); len(trail) > 0 {
		e.Line = trail[len(trail)-1].Key.GetToken().Position.Line
	}
	return e
}

// explain gives a library's error its line. It drops the quoted source, which may hold a key.
func (d *document) explain(err error) error {
	if syntax, ok := errors.AsType[yaml.Error](err); ok {
		cause := syntax.GetMessage()
		if strings.Contains(cause, "'\t'") {
			cause = "the line is indented with a tab; YAML needs spaces"
		} else if strings.HasPrefix(strings.TrimSpace(syntax.GetToken().Origin), "`") {
			cause = "a backtick cannot start a key or a value; remove Markdown's fences, or put the value in quotes"
		}
		return &Error{d.file, syntax.GetToken().Position.Line, cause}
	}
	if field, ok := errors.AsType[*mapstructure.DecodeError](err); ok {
		return d.errorAt(field.Name(), field.Unwrap().Error())
	}
	return &Error{File: d.file, Cause: err.Error()}
}
