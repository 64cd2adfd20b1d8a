package terminal

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// maxVariable is below the size at which Linux refuses to start a program.
const maxVariable = 127 << 10

// environ maps the names of variables to their values.
type environ map[string]string

func parseEnviron(list []string) environ {
	env := make(environ, len(list))
	for _, entry := range list {
		if name, value, ok := strings.Cut(entry, "="); ok && name != "" {
			env[canonical(name)] = value
		}
	}
	return env
}

func canonical(name string) string {
	if runtime.GOOS == "windows" {
		return strings.ToUpper(name)
	}
	return name
}

func (e environ) list() []string {
	list := make([]string, 0, len(e))
	for name, value := range e {
		list = append(list, name+"="+value)
	}
	return list
}

// unattendedEnv tells programs that nobody will page, edit or type a password.
var unattendedEnv = environ{
	"PAGER":               "cat",
	"GIT_PAGER":           "cat",
	"GH_PAGER":            "cat",
	"MANPAGER":            "cat",
	"SYSTEMD_PAGER":       "cat",
	"AWS_PAGER":           "",
	"EDITOR":              "true",
	"VISUAL":              "true",
	"GIT_EDITOR":          "true",
	"GIT_TERMINAL_PROMPT": "0",
	"GH_PROMPT_DISABLED":  "1",
	"DEBIAN_FRONTEND":     "noninteractive",
	"PYTHONUNBUFFERED":    "1",
}

// baseEnv returns the environment before any command has changed it.
func (s *Shell) baseEnv(ctx context.Context) (environ, error) {
	env := environ{}
	if s.opts.Env != nil {
		env = parseEnviron(s.opts.Env())
	}
	maps.Copy(env, unattendedEnv)
	if env["TERM"] == "" {
		env["TERM"] = "xterm-256color"
	}
	if s.opts.LoginPath != nil {
		// The first answer can take seconds, which must not hold up an interrupt.
		login := make(chan string, 1)
		go func() { login <- s.opts.LoginPath() }()
		select {
		case path := <-login:
			env["PATH"] = mergePaths(path, env["PATH"])
		case <-ctx.Done():
		}
	}
	if err := context.Cause(ctx); err != nil {
		return nil, fmt.Errorf("nothing was run: %w", err)
	}
	return env, nil
}

// mergePaths joins PATH values, keeping the first mention of each folder.
func mergePaths(paths ...string) string {
	var dirs []string
	for _, path := range paths {
		for _, dir := range filepath.SplitList(path) {
			if dir != "" && !slices.Contains(dirs, dir) {
				dirs = append(dirs, dir)
			}
		}
	}
	return strings.Join(dirs, string(os.PathListSeparator))
}

// changes is what commands did to the environment. Keeping only the difference
// lets a later edit of .env reach a conversation that is under way.
type changes struct {
	set   environ
	unset []string
}

func diff(before, after environ) changes {
	c := changes{set: environ{}}
	for name, value := range after {
		if old, ok := before[name]; (!ok || old != value) && lasting(name) && len(value) < maxVariable {
			c.set[name] = value
		}
	}
	for name := range before {
		if _, ok := after[name]; !ok && lasting(name) {
			c.unset = append(c.unset, name)
		}
	}
	return c
}

// lasting reports whether a variable should pass from one shell to the next.
// A shell sets some for itself, and cannot report those with unusual names.
func lasting(name string) bool {
	switch name {
	case "_", "PWD", "SHLVL", "SHELLOPTS", "BASHOPTS", "PS1", "PS2":
		return false
	}
	return syntax.ValidName(name) && !slices.Contains(findDialect().rewritten, name)
}

func (c changes) apply(base environ) environ {
	env := maps.Clone(base)
	maps.Copy(env, c.set)
	for _, name := range c.unset {
		delete(env, name)
	}
	return env
}
