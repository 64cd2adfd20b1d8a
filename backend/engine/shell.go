package engine

import (
	"context"
	"fmt"
	"strings"
	"time"

	"hermes/backend/terminal"
)

// Nested is the variable that tells a Hermes that an agent started it.
const Nested = "HERMES_NESTED"

func (e *Engine) agentEnv() []string { return append(e.childEnv(), Nested+"=1") }

// RunShell runs a command that the user typed, so it needs no approval and the model learns nothing of it.
// It has no input. live may be nil.
func (e *Engine) RunShell(ctx context.Context, dir, text string, live func(string)) (output string, err error) {
	const longest, mostOutput = 24 * time.Hour, 256 << 10
	shell := terminal.NewShell(terminal.Options{Dir: dir, Env: e.childEnv, LoginPath: e.loginPath})
	defer shell.Close()
	outcome, err := shell.Run(ctx, terminal.Command{Text: text}, longest, live)
	if err != nil {
		return "", err
	}
	if err = outcome.Stopped; err == nil && outcome.ExitCode != 0 {
		err = fmt.Errorf("exit %d", outcome.ExitCode)
	}
	return e.Mask(strings.TrimRight(outcome.Output.Text(mostOutput), "\n")), err
}

// Processes returns what the agent has started in the background of a conversation, in this process.
func (e *Engine) Processes(id string) []*terminal.Process {
	if shell, ok := e.shells.Load(id); ok {
		return shell.(*terminal.Shell).Processes()
	}
	return nil
}
