// Package code provides execute_code, which runs a Python script that can call other tools.
package code

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"os/exec"
	"strings"
	"time"

	"hermes/backend/approval"
	"hermes/backend/chat"
	"hermes/backend/terminal"
	"hermes/backend/tool"
)

// Toolset is that of execute_code.
const Toolset = "code_execution"

// The most of a script, of its output and of a traceback, in bytes.
const maxCode, maxOutput, maxError = 100_000, 50_000, 10_000

// Options ties the tool to a conversation.
type Options struct {
	// Shell gives a script its machine, folder and environment.
	Shell *terminal.Shell
	// Limits returns a script's time, and how many tool calls it may make.
	Limits func() (time.Duration, int)
	// Check says why no script can run.
	Check func() error
}

type args struct {
	Code string `json:"code"`
	// Reset asks for what every script gets.
	Reset bool `json:"reset,omitempty" schema:"hidden"`
}

type result struct {
	Status  string  `json:"status"`
	Output  string  `json:"output"`
	Error   string  `json:"error,omitempty"`
	Calls   int     `json:"tool_calls_made"`
	Seconds float64 `json:"duration_seconds"`
}

// callable gives the tools that a script may call, and the parameters that each takes by position.
// The others work through the messages that the chat stores, or through a person.
func callable(in *tool.Inner) map[string][]string {
	all := map[string][]string{
		"read_file":    {"path", "offset", "limit"},
		"write_file":   {"path", "content"},
		"patch":        {"path", "old_string", "new_string", "replace_all"},
		"search_files": {"pattern", "target", "path", "file_glob", "limit"},
		"terminal":     {"command", "timeout", "workdir"},
		"web_search":   {"query", "limit"},
		"web_extract":  {"urls"},
	}
	maps.DeleteFunc(all, func(name string, _ []string) bool { return !in.Has(name) })
	return all
}

// Tool returns execute_code.
func Tool(o Options) tool.Tool {
	return tool.New(tool.Spec[args]{
		Name: "execute_code", Toolset: Toolset, Check: o.Check,
		Description: "Run a Python script in the terminal's folder and get only what it prints. " +
			"Use it to loop over tool calls or to filter large results. " +
			"From hermes_tools it can import whichever you have of read_file, write_file, patch, search_files, terminal, web_search and web_extract: " +
			"same parameters, and each returns the result as a dict. No variable lasts to the next script.",
		// It is judged as the command that would do the same, so neither way gets round the other's rules.
		Action: func(a args) approval.Action {
			return approval.Action{Command: asCommand(a.Code), Dir: o.Shell.WorkDir(), Exports: o.Shell.Exports()}
		},
		Run: func(ctx context.Context, call tool.Call, a args) (tool.Result, error) {
			switch m := o.Shell.Machine(); {
			case strings.TrimSpace(a.Code) == "":
				return tool.Result{}, errors.New("the script is empty")
			case len(a.Code) > maxCode:
				return tool.Result{}, fmt.Errorf("the script is longer than %d bytes; put its data in a file", maxCode)
			case m != nil && !m.Facts().Python:
				return tool.Result{}, fmt.Errorf("%s has no Python; use the terminal", m)
			}
			s := &script{call: call, tools: callable(call.Tools)}
			s.timeLeft, s.maxCalls = o.Limits()
			return s.run(ctx, o.Shell, a.Code)
		},
	})
}

func asCommand(code string) string {
	end := "PY"
	for strings.Contains(code, end) {
		end += "_"
	}
	return "python3 <<'" + end + "'\n" + strings.TrimSuffix(code, "\n") + "\n" + end
}

// FindPython says what to do if this machine cannot run a script.
func FindPython(s *terminal.Shell) error {
	if !s.POSIX() {
		return errors.New("it needs bash, which on Windows comes with Git for Windows")
	}
	for _, name := range []string{"python3", "python"} {
		if _, err := exec.LookPath(name); err == nil {
			return nil
		}
	}
	return errors.New("it needs Python 3 on your PATH")
}

func (s *script) result(status, problem string, took time.Duration) tool.Result {
	r := result{
		Status: status, Output: strings.TrimRight(s.output.Text(maxOutput), "\n"), Error: tool.Clip(strings.TrimSpace(problem), maxError),
		Calls: s.calls, Seconds: math.Round(took.Seconds()*100) / 100,
	}
	details := chat.Details{Output: r.Output, Error: r.Error, Diffs: s.diffs}
	if s.calls == 1 {
		details.Summary = "1 tool call"
	} else if s.calls > 1 {
		details.Summary = fmt.Sprint(s.calls, " tool calls")
	}
	return tool.Result{Value: r, Details: details, Failed: status != "success"}
}
