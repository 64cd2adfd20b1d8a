// Package shell provides the terminal toolset: running commands, and managing
// those that run in the background.
package shell

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"hermes/backend/approval"
	"hermes/backend/chat"
	"hermes/backend/machine"
	"hermes/backend/terminal"
	"hermes/backend/tool"
)

const (
	toolset = "terminal"
	// maxOutput is the most output, in bytes, that one call returns.
	maxOutput = 50_000
	// maxSeconds is the longest that a model can have a call wait.
	maxSeconds = 600
	// The exit codes of timeout(1), and of a command that got Ctrl-C.
	codeTimedOut, codeInterrupted = 124, 130
)

// Tools returns the terminal and process tools for one conversation's shell.
func Tools(s *terminal.Shell) []tool.Tool {
	return []tool.Tool{terminalTool(s), processTool(s)}
}

type terminalArgs struct {
	Command          string   `json:"command"`
	Background       bool     `json:"background,omitempty" jsonschema:"Return at once with a session_id for the process tool"`
	Timeout          int      `json:"timeout,omitempty" jsonschema:"Seconds before a foreground command is stopped, at most 600"`
	Workdir          string   `json:"workdir,omitempty" jsonschema:"Directory for this command only"`
	PTY              bool     `json:"pty,omitempty" jsonschema:"Give it a terminal. To type into it, also set background"`
	NotifyOnComplete bool     `json:"notify_on_complete,omitempty" jsonschema:"Background only: get a message when it exits"`
	WatchPatterns    []string `json:"watch_patterns,omitempty" jsonschema:"Background only: get a message when it prints one of these plain texts"`
	// Notify is a later spelling of the two above: true, or the patterns.
	Notify any `json:"notify,omitempty" schema:"hidden"`
}

func (a terminalArgs) command() terminal.Command {
	return terminal.Command{Text: a.Command, Dir: a.Workdir, PTY: a.PTY}
}

func (a terminalArgs) alerts() terminal.Alerts {
	alerts := terminal.Alerts{OnExit: a.NotifyOnComplete || a.Notify == true || a.Notify == "true", Patterns: a.WatchPatterns}
	patterns, _ := a.Notify.([]any)
	for _, pattern := range patterns {
		alerts.Patterns = append(alerts.Patterns, fmt.Sprint(pattern))
	}
	return alerts
}

type terminalResult struct {
	Output    string  `json:"output"`
	ExitCode  int     `json:"exit_code"`
	Error     *string `json:"error"`
	SessionID string  `json:"session_id,omitempty"`
	PID       int     `json:"pid,omitempty"`
	// Cwd is set when the command changed it.
	Cwd  string `json:"cwd,omitempty"`
	Note string `json:"note,omitempty"`
}

func terminalTool(s *terminal.Shell) tool.Tool {
	language := "bash"
	if !s.POSIX() {
		language = "PowerShell"
	}
	return tool.New(tool.Spec[terminalArgs]{
		Name: "terminal", Toolset: toolset,
		Description: "Run a " + language + " command and get its output and exit code. " +
			"The directory and exported variables carry over to the next call. " +
			"Input is closed, so pass the flags that skip prompts. Long output loses its middle. " +
			"For a server or a long job set background rather than adding &. " +
			"To read, search or edit files, prefer the file tools.",
		Action: func(a terminalArgs) approval.Action {
			return approval.Action{Command: a.Command, Dir: s.Abs(a.Workdir), Exports: s.Exports(), Opaque: !s.POSIX()}
		},
		Run: func(ctx context.Context, call tool.Call, a terminalArgs) (tool.Result, error) {
			switch {
			case strings.TrimSpace(a.Command) == "":
				return tool.Result{}, errors.New("the command is empty")
			case a.Background:
				return start(ctx, s, a), nil
			}
			return run(ctx, s, call, a), nil
		},
	})
}

func run(ctx context.Context, s *terminal.Shell, call tool.Call, a terminalArgs) tool.Result {
	before := s.WorkDir()
	outcome, err := s.Run(ctx, a.command(), timeLimit(s, a.Timeout), call.Output)
	if err != nil {
		return notRun(err)
	}
	r := terminalResult{Output: strings.TrimRight(outcome.Output.Text(maxOutput), "\n"), ExitCode: outcome.ExitCode}
	if dir := s.WorkDir(); dir != before {
		r.Cwd = dir
	}
	if outcome.Lingering {
		r.Note = "The command left something running, whose further output is not shown. Use background=true to keep track of such a process."
	}
	details := chat.Details{Output: r.Output, Summary: fmt.Sprintf("exit %d", r.ExitCode)}
	if timeout, ok := errors.AsType[*terminal.TimeoutError](outcome.Stopped); ok {
		r.ExitCode, details.Summary = codeTimedOut, "timed out"
		details.Error = fmt.Sprintf("the command %v and was stopped", timeout)
		r.Note = "If it needs longer, raise timeout or use background=true."
	} else if errors.Is(outcome.Stopped, machine.ErrLost) {
		details.Summary, details.Error = "connection lost", outcome.Stopped.Error()
	} else if outcome.Stopped != nil {
		r.ExitCode, details.Summary = codeInterrupted, "interrupted"
		details.Error = "the command was interrupted before it finished"
	}
	if details.Error != "" {
		r.Error = new(details.Error)
	}
	details.ExitCode = new(r.ExitCode)
	return tool.Result{Value: r, Details: details, Failed: r.ExitCode != 0}
}

func start(ctx context.Context, s *terminal.Shell, a terminalArgs) tool.Result {
	alerts := a.alerts()
	p, err := s.Start(ctx, a.command(), alerts)
	if err != nil {
		return notRun(err)
	}
	r := terminalResult{Output: "Started in the background.", SessionID: p.ID, PID: p.PID()}
	if !s.Notifies() && (alerts.OnExit || len(alerts.Patterns) > 0) {
		r.Note = "No message can reach you in this run. Use the process tool to wait or poll."
	}
	return tool.Result{Value: r, Details: chat.Details{Summary: "started " + p.ID}}
}

func notRun(err error) tool.Result {
	return tool.Result{
		Value:   terminalResult{ExitCode: -1, Error: new(err.Error())},
		Details: chat.Details{Error: err.Error()},
		Failed:  true,
	}
}

// timeLimit turns a model's timeout into a duration. The user's own is not capped.
func timeLimit(s *terminal.Shell, seconds int) time.Duration {
	if seconds <= 0 {
		return s.Timeout()
	}
	return time.Duration(min(seconds, maxSeconds)) * time.Second
}
