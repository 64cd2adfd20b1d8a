package file

import (
	"bytes"
	"context"
	"os"
	"strings"

	"hermes/backend/approval"
	"hermes/backend/chat"
	"hermes/backend/edit"
	"hermes/backend/syntax"
	"hermes/backend/tool"
)

type writeArgs struct {
	Path    string `json:"path" jsonschema:"The file: absolute, or relative to the working directory"`
	Content string `json:"content" jsonschema:"Everything that the file should hold"`
}

type writeResult struct {
	BytesWritten int            `json:"bytes_written"`
	DirsCreated  bool           `json:"dirs_created"`
	Verified     bool           `json:"verified,omitempty"`
	Lint         *syntax.Report `json:"lint,omitempty"`
	Warning      string         `json:"warning,omitempty"`
}

func (w workspace) writeTool() tool.Tool {
	return tool.New(tool.Spec[writeArgs]{
		Name: "write_file", Toolset: toolset,
		Description: "Create a file, or replace all of one. Missing folders are made. To change part of a file, use patch. " +
			"New syntax errors come back in lint; verified means that the file was read back, so you need not read it.",
		Action: func(a writeArgs) approval.Action { return approval.Action{Writes: w.target(a.Path)} },
		Run:    w.write,
	})
}

func (w workspace) write(ctx context.Context, _ tool.Call, a writeArgs) (tool.Result, error) {
	if a.Path == "" || os.IsPathSeparator(a.Path[len(a.Path)-1]) {
		return tool.Result{}, errNoPath
	}
	w = w.during(ctx)
	c, err := w.load(w.abs(a.Path))
	if err != nil {
		return tool.Result{}, err
	}
	if err := c.set(restyle(a.Content, c.before)); err != nil {
		return tool.Result{}, err
	}
	t := commit{disk: w.disk}
	if err := t.run(c); err != nil {
		return tool.Result{}, err
	}

	stored, err := w.disk.ReadFile(c.path)
	r := writeResult{
		BytesWritten: len(c.after.data), DirsCreated: t.madeDirs,
		Verified: err == nil && bytes.Equal(stored, c.after.data), Lint: w.lint(ctx, c),
	}
	if !r.Verified {
		r.Warning = "Reading the file back did not give what was written. Another program may be changing it."
	}
	var diffs []chat.FileDiff
	if c.changed() {
		diffs = append(diffs, c.diff())
	}
	return tool.Result{Value: r, Details: summarize(diffs, r.Lint)}, nil
}

// restyle gives text the CRLF endings of the file that it replaces, and keeps
// it from doubling that file's byte order mark.
func restyle(text string, old content) string {
	if string(old.data) != old.text {
		text = strings.TrimPrefix(text, "\ufeff")
	}
	if edit.Ending(old.text) == "\r\n" {
		text = strings.NewReplacer("\r\n", "\r\n", "\n", "\r\n").Replace(text)
	}
	return text
}
