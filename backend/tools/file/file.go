// Package file is the toolset that reads, writes, edits and searches files.
package file

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"hermes/backend/child"
	"hermes/backend/machine"
	"hermes/backend/tool"
)

const toolset = "file"

// Options ties the tools to a conversation.
type Options struct {
	// Dir returns the folder that relative paths start from.
	Dir func() string
	// Machine returns where the files are, or nil for this one. It may be nil.
	Machine func() *machine.Machine
	// Saved are the folders in which other tools leave what is too long for a result.
	// They are on this machine, and are read here wherever the other files are.
	Saved []string
	// Env returns the environment of ripgrep and the syntax checkers, with the
	// PATH to find them on. If it is nil they get this process's own.
	Env func() []string
	// Skip returns a test for the absolute paths that a search must never open
	// or report. SQLite databases among them are not opened by the other tools
	// either. One test serves a whole search. Skip may be nil.
	Skip func() func(path string) bool
}

// Tools returns read_file, write_file, patch and search_files.
func Tools(o Options) []tool.Tool {
	if o.Skip == nil {
		o.Skip = func() func(string) bool { return func(string) bool { return false } }
	}
	if o.Machine == nil {
		o.Machine = func() *machine.Machine { return nil }
	}
	w := workspace{Options: o}
	return []tool.Tool{w.readTool(), w.writeTool(), w.patchTool(), w.searchTool()}
}

// workspace is what the tools share.
type workspace struct {
	Options
	// disk is set during a call.
	disk disk
}

func (w workspace) abs(path string) string { return w.disk.Abs(w.Dir(), path) }

// show names an absolute path the way results do: relative if it is inside Dir.
func (w workspace) show(path string) string {
	if rel, err := filepath.Rel(w.Dir(), path); err == nil && filepath.IsLocal(rel) {
		return filepath.ToSlash(rel)
	}
	return path
}

// command prepares a program from the PATH of Env, or returns nil if it is not there.
func (w workspace) command(ctx context.Context, name string, args ...string) *exec.Cmd {
	environ := os.Environ
	if w.Env != nil {
		environ = w.Env
	}
	env := environ()
	path, err := child.LookPath(name, "", env)
	if err != nil {
		return nil
	}
	cmd := child.Command(ctx, path, args...)
	cmd.Env = env
	return cmd
}

// count writes a number with the right form of its noun.
func count(n int, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return fmt.Sprintf("%d %s", n, many)
}
