// Package syntax finds the syntax errors that an edit brought into a file.
// It only ever parses; none of the file's code runs.
package syntax

import (
	"context"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

const (
	maxSize     = 1 << 20
	maxReported = 5
	timeLimit   = 10 * time.Second
)

// Status is the outcome of a check.
type Status string

// The statuses.
const (
	// OK means that the file parses.
	OK Status = "ok"
	// Broken means that it has errors that it did not have before.
	Broken Status = "error"
	// Unchanged means that it has only the errors that it had.
	Unchanged Status = "unchanged"
)

// Report is what a check found.
type Report struct {
	Status Status `json:"status"`
	Output string `json:"output,omitempty"`
}

// Checker checks files by their names' extensions.
type Checker struct {
	// Command prepares an installed program, or returns nil if there is none.
	Command func(ctx context.Context, name string, args ...string) *exec.Cmd
}

// A problem's message has no position in it, so it is the same after lines move.
type problem struct {
	line    int
	message string
}

// A parser returns an error if it cannot tell whether text has problems.
type parser func(ctx context.Context, text string) ([]problem, error)

// Check compares a file's text before and after an edit. It returns nil if
// there is no way to check the file.
func (c Checker) Check(ctx context.Context, name, before, after string) *Report {
	parse := c.parserFor(name)
	if parse == nil || max(len(before), len(after)) > maxSize {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, timeLimit)
	defer cancel()
	found, err := parse(ctx, after)
	if err != nil {
		return nil
	}
	if len(found) == 0 {
		return &Report{Status: OK}
	}
	var old []problem
	if before != "" {
		if old, err = parse(ctx, before); err != nil {
			return nil
		}
	}
	var lines []string
	for _, p := range found {
		if i := slices.IndexFunc(old, func(o problem) bool { return o.message == p.message }); i >= 0 {
			old = slices.Delete(old, i, i+1)
		} else if len(lines) < maxReported {
			lines = append(lines, fmt.Sprintf("%s:%d: %s", name, p.line, p.message))
		}
	}
	if len(lines) == 0 {
		return &Report{Status: Unchanged, Output: "The file did not parse before this edit either, which may hide new errors."}
	}
	return &Report{Status: Broken, Output: strings.Join(lines, "\n")}
}

func (c Checker) parserFor(name string) parser {
	switch strings.ToLower(filepath.Ext(name)) {
	case ".go":
		return parseGo
	case ".json", ".ipynb":
		if !allowsComments(name) {
			return parseJSON
		}
	case ".yaml", ".yml":
		return parseYAML
	case ".toml":
		return parseTOML
	case ".sh", ".bash":
		return parseShell
	case ".py", ".pyi":
		return c.parsePython
	case ".js":
		return c.javaScript("module", "commonjs")
	case ".mjs":
		return c.javaScript("module")
	case ".cjs":
		return c.javaScript("commonjs")
	}
	return nil
}

// allowsComments knows the .json files whose readers accept more than JSON.
func allowsComments(name string) bool {
	return slices.ContainsFunc([]string{"tsconfig", "jsconfig", "devcontainer", ".eslintrc", ".vscode"},
		func(known string) bool { return strings.Contains(name, known) })
}
