package speech

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"mvdan.cc/sh/v3/syntax"

	"hermes/backend/child"
	"hermes/backend/fsutil"
	"hermes/backend/terminal"
)

// find returns the path of the program that the user named, or else of the first of names that is installed.
func (s Service) find(named string, names ...string) (string, bool) {
	if strings.HasPrefix(named, "~") {
		named = fsutil.Abs("", named)
	}
	if named != "" {
		names = []string{named}
	}
	for _, name := range names {
		if path, err := exec.LookPath(name); err == nil {
			return path, true
		}
		for _, dir := range filepath.SplitList(s.LoginPath()) {
			if path, err := exec.LookPath(filepath.Join(dir, name)); err == nil && filepath.IsAbs(dir) {
				return path, true
			}
		}
	}
	return "", false
}

// An invocation is a program with all that it is given. Text never goes among the arguments.
type invocation struct {
	program string
	args    []string
	env     []string
	input   string
}

func (s Service) run(ctx context.Context, in invocation) (output string, err error) {
	var stdout, stderr bytes.Buffer
	cmd := child.Command(ctx, in.program, in.args...)
	cmd.Env, cmd.WaitDelay = append(s.Env(), in.env...), time.Second
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(in.input), &stdout, &stderr
	if err := cmd.Run(); err != nil {
		return "", cmp.Or(context.Cause(ctx), failure(err, stderr.String()))
	}
	return stdout.String(), nil
}

// failure adds a program's last words to its error.
func failure(err error, printed string) error {
	lines := strings.Split(strings.TrimSpace(printed), "\n")
	if last := strings.TrimSpace(strings.Join(lines[max(0, len(lines)-2):], " ")); last != "" {
		return fmt.Errorf("%w: %.300s", err, last)
	}
	return err
}

// runCommand runs a command of the user's, with each {name} in it filled in. What it prints goes to the file stdout.
func (s Service) runCommand(ctx context.Context, template, stdout string, values map[string]string) error {
	shell := terminal.NewShell(terminal.Options{Dir: filepath.Dir(stdout), Env: s.Env, LoginPath: s.LoginPath})
	defer shell.Close()
	form, quote := "{ %s\n} >%s", func(text string) string {
		quoted, _ := syntax.Quote(text, syntax.LangBash) // fails only for a NUL, which leaves it empty
		return quoted
	}
	if !shell.POSIX() {
		form, quote = "& { %s\n} >%s", func(text string) string { return "'" + strings.ReplaceAll(text, "'", "''") + "'" }
	}
	var pairs []string
	for name, value := range values {
		for _, mark := range []string{`"`, `'`, ""} { // whether or not the user has quoted it
			pairs = append(pairs, mark+"{"+name+"}"+mark, quote(value))
		}
	}
	text := fmt.Sprintf(form, strings.NewReplacer(pairs...).Replace(template), quote(stdout))
	switch outcome, err := shell.Run(ctx, terminal.Command{Text: text}, 24*time.Hour, func(string) {}); {
	case err != nil || outcome.Stopped != nil:
		return cmp.Or(context.Cause(ctx), err, outcome.Stopped)
	case outcome.ExitCode != 0:
		return failure(fmt.Errorf("exit status %d", outcome.ExitCode), outcome.Output.Tail(1000))
	}
	return nil
}

// inScratch gives do a private folder that holds one file, and removes it afterwards.
func inScratch[T any](name string, content []byte, do func(dir, file string) (T, error)) (result T, err error) {
	dir, err := os.MkdirTemp("", "hermes-speech-")
	if err != nil {
		return result, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	file := filepath.Join(dir, name)
	if err := os.WriteFile(file, content, 0o600); err != nil {
		return result, err
	}
	return do(dir, file)
}
