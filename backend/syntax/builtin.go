package syntax

import (
	"context"
	"encoding/json"
	"errors"
	goparser "go/parser"
	"go/scanner"
	"go/token"
	"strings"

	"github.com/goccy/go-yaml"
	yamlparser "github.com/goccy/go-yaml/parser"
	"github.com/pelletier/go-toml/v2"
	shell "mvdan.cc/sh/v3/syntax"
)

func parseGo(_ context.Context, text string) ([]problem, error) {
	_, err := goparser.ParseFile(token.NewFileSet(), "", text, goparser.SkipObjectResolution)
	list, ok := errors.AsType[scanner.ErrorList](err)
	if !ok {
		return nil, err
	}
	var problems []problem
	for _, e := range list {
		problems = append(problems, problem{e.Pos.Line, e.Msg})
	}
	return problems, nil
}

func parseJSON(_ context.Context, text string) ([]problem, error) {
	err := json.Unmarshal([]byte(text), new(json.RawMessage))
	if e, ok := errors.AsType[*json.SyntaxError](err); ok {
		return []problem{{1 + strings.Count(text[:max(0, e.Offset-1)], "\n"), e.Error()}}, nil
	}
	return nil, err
}

func parseYAML(_ context.Context, text string) ([]problem, error) {
	_, err := yamlparser.ParseBytes([]byte(text), 0)
	e, ok := errors.AsType[yaml.Error](err)
	if !ok || strings.Contains(text, "{{-") { // a template is only YAML once it is filled in
		return nil, err
	}
	message, _, _ := strings.Cut(e.GetMessage(), " at [") // the position of a duplicate key
	return []problem{{e.GetToken().Position.Line, message}}, nil
}

func parseTOML(_ context.Context, text string) ([]problem, error) {
	err := toml.Unmarshal([]byte(text), new(map[string]any))
	if e, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := e.Position()
		return []problem{{line, strings.TrimPrefix(e.Error(), "toml: ")}}, nil
	}
	return nil, err
}

func parseShell(_ context.Context, text string) ([]problem, error) {
	_, err := shell.NewParser().Parse(strings.NewReader(text), "")
	if e, ok := errors.AsType[shell.ParseError](err); ok {
		return []problem{{int(e.Pos.Line()), e.Text}}, nil
	}
	return nil, err
}
