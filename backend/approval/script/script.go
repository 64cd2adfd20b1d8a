// Package script works out which programs a piece of shell text would start,
// and with what arguments, without running any of it.
//
// It follows variables, cd, loops, functions and programs that start other
// programs. It takes every branch, in order.
package script

import (
	"os"
	"path"
	"path/filepath"
	"strings"

	"hermes/backend/fsutil"
)

// Markers stand in words for what only running the script would tell.
const (
	// Unknown is any text.
	Unknown = "\ue000"
	// AnyDepth is any run of folders. It is what find puts between its
	// starting point and its name pattern.
	AnyDepth = "\ue001"
)

// Script is what some shell text would do.
type Script struct {
	// Calls has a program such as sudo before the one that it starts.
	Calls []*Call
	// Unparsed holds text that is not valid shell. Calls has guesses for it.
	Unparsed []string
	// ForkBomb is the source of a function that multiplies itself.
	ForkBomb string
	// TooLarge is set if the analysis gave up.
	TooLarge bool
	// Simple is set for one command with no redirection or substitution.
	Simple bool
}

// Call is one start of a program or builtin.
type Call struct {
	// Name is the program's base name in lower case. It is empty for a
	// statement that only redirects.
	Name string
	// Args are expanded, except for globs.
	Args []string
	Dir  string
	// Source is the part of the original text that the call comes from.
	Source string
	// Dynamic is set if only running the script would tell the program's name.
	Dynamic bool
	// Guessed is set if the call comes from text that is not valid bash.
	Guessed bool
	// Remote is set for a call on another machine or in a container.
	Remote bool
	// Parent is the call that starts this one, if it is not the shell.
	Parent *Call
	Stdin  Input
	// Substituted are the calls whose output is part of Args.
	Substituted []*Call
	// Reads and Writes are the targets of redirections.
	Reads, Writes []string
	// Code is set if the program is a shell or an interpreter.
	Code *Code

	changed *binding
	// file is what the call finds in a file made by <(...).
	file Input
}

// Input is what a call gets on its standard input.
type Input struct {
	// Given is false if the call inherits the script's own input.
	Given bool
	Text  string
	// Heredoc is set if the text is written in the script.
	Heredoc bool
	// From are the calls that produce the text.
	From []*Call
}

// Context is the state in which a script starts.
type Context struct {
	Dir string
	// Vars are the inherited variables whose values are known.
	Vars map[string]string
	// Changed are variables that earlier scripts set.
	Changed map[string]string
	// Earlier is text that the same shell has already run.
	Earlier string
	Remote  bool
	// UnsetIsEmpty takes a variable of which nothing is known for empty, not for Unknown.
	UnsetIsEmpty bool
}

// Parse analyses text in bash syntax.
func Parse(text string, ctx Context) *Script {
	w, sc := newWalker(ctx)
	w.text(ctx.Earlier, sc)
	w.Script, w.original, w.work = &Script{}, text, 0
	stmts := w.text(text, sc)
	w.Simple = len(w.Unparsed) == 0 && simple(stmts)
	return w.Script
}

// Guess analyses text in a syntax that we do not know, taking it for commands
// made of words.
func Guess(text string, ctx Context) *Script {
	w, sc := newWalker(ctx)
	w.original = text
	w.guess(text, sc)
	w.Simple = !strings.ContainsAny(text, separators+"<>$")
	return w.Script
}

// Changes reports whether the call's value of a variable is not the inherited one.
func (c *Call) Changes(name string) bool { return c.changed.find(name) != nil }

// Under reports whether the named program starts the call, directly or not.
func (c *Call) Under(name string) bool {
	return c.Parent != nil && (c.Parent.Name == name || c.Parent.Under(name))
}

// Abs returns the path that a word names, with forward slashes. It is not
// cleaned, since what ".." means depends on symbolic links.
func (c *Call) Abs(word string) string { return abs(c.Dir, word) }

func abs(dir, word string) string {
	word = filepath.ToSlash(fsutil.Native("", word)) // with no drive, /dev and /etc stay Git Bash's own
	if path.IsAbs(word) || filepath.IsAbs(word) || strings.HasPrefix(word, Unknown) {
		return word
	}
	return strings.TrimSuffix(dir, "/") + "/" + word
}

// Known reports whether a word is free of markers.
func Known(word string) bool { return !strings.ContainsAny(word, Unknown+AnyDepth) }

// output returns what a call prints, for the few programs where that is plain.
func (c *Call) output() string {
	switch c.Name {
	case "echo":
		args := c.Args
		for len(args) > 0 && len(args[0]) > 1 && strings.TrimRight(args[0], "neE") == "-" {
			args = args[1:]
		}
		return strings.ReplaceAll(strings.Join(args, " "), `\n`, "\n") + "\n"
	case "printf":
		return printf(c.Args)
	case "pwd":
		return c.Dir
	case "mktemp":
		return filepath.ToSlash(os.TempDir()) + "/tmp." + Unknown
	case "find":
		return strings.Join(c.Found(), "\n")
	case "cat":
		if len(c.Args) == 0 && c.Stdin.Given {
			return c.Stdin.Text
		}
	case "realpath", "readlink", "ls":
		if operands := Getopt(c.Args, "").Operands; len(operands) == 1 && (c.Name != "ls" || strings.Contains(operands[0], "*")) {
			return c.Abs(operands[0])
		}
	case "which", "command":
		if operands := Getopt(c.Args, "").Operands; len(operands) == 1 && (c.Name == "which" || c.Args[0] == "-v") {
			return Unknown + "/" + operands[0]
		}
	case "hermes":
		if strings.Join(c.Args, " ") == "config path" {
			return Unknown + "/.hermes/config.yaml"
		}
	}
	return Unknown
}
