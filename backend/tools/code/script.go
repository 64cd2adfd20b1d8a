package code

import (
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"sync"
	"time"

	"hermes/backend/chat"
	"hermes/backend/machine"
	"hermes/backend/terminal"
	"hermes/backend/tool"
)

//go:embed boot.py
var boot string

// maxRequest bounds the arguments of one tool call, in bytes.
const maxRequest = 32 << 20

// request is a tool call, or the traceback that ends a script.
type request struct {
	Tool  string
	Args  json.RawMessage
	Error string
}

// script is one run of execute_code.
type script struct {
	call     tool.Call
	tools    map[string][]string
	timeLeft time.Duration
	maxCalls int

	output *terminal.Capture
	calls  int
	diffs  []chat.FileDiff

	// pieces is the request that is arriving. A script waits for each answer, so requests needs no more room than one.
	pieces   []byte
	requests chan request
	mu       sync.Mutex
	failure  string
}

func (s *script) run(ctx context.Context, shell *terminal.Shell, code string) (tool.Result, error) {
	start, limit := time.Now(), s.timeLeft
	s.output, s.requests = terminal.NewCapture(), make(chan request, 1)
	defer s.output.Show(s.call.Output)()
	frames := terminal.NewFrames(s.output.Add, s.hear)
	command := `PYTHONIOENCODING=utf-8 exec "$(command -v python3 || echo python)" -u -c ` + machine.Quote(boot)
	p, err := shell.Attach(ctx, terminal.Command{Text: command}, frames)
	if err != nil {
		return tool.Result{}, err
	}
	// What the script started ends with it.
	defer p.Kill(context.WithoutCancel(ctx))
	send(ctx, p, map[string]any{"code": code, "mark": frames.Mark, "tools": s.tools})

	for s.timeLeft > 0 && ctx.Err() == nil {
		waiting := time.Now()
		select {
		case r := <-s.requests:
			s.timeLeft -= time.Since(waiting)
			send(ctx, p, s.answer(ctx, r))
		case <-p.Done():
			return s.ended(p, time.Since(start)), nil
		case <-time.After(s.timeLeft):
			s.timeLeft = 0
		case <-ctx.Done():
		}
	}
	p.Interrupt()
	if ctx.Err() != nil {
		return s.result("interrupted", "the script was interrupted before it finished", time.Since(start)), nil
	}
	return s.result("timeout", fmt.Sprintf("the script timed out after %v and was stopped", limit), time.Since(start)), nil
}

func (s *script) ended(p *terminal.Process, took time.Duration) tool.Result {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case p.ExitCode() == 0:
		return s.result("success", "", took)
	case s.failure != "":
		return s.result("error", s.failure, took)
	case p.Lost():
		return s.result("error", machine.ErrLost.Error(), took)
	}
	return s.result("error", fmt.Sprint("the script ended with exit code ", p.ExitCode()), took)
}

// send leaves it to the script's end, or to its time limit, to show that it did not listen.
func send(ctx context.Context, p *terminal.Process, message any) {
	line, _ := json.Marshal(message) // texts, and JSON that was checked
	_ = p.Write(ctx, string(line)+"\n")
}

// hear takes a piece of a request, which starts with a dot if it is the last.
func (s *script) hear(piece string) {
	if piece == "" {
		return
	}
	if len(s.pieces) <= maxRequest {
		s.pieces = append(s.pieces, piece[1:]...)
	}
	if piece[0] != '.' {
		return
	}
	var r request
	if len(s.pieces) <= maxRequest {
		_ = json.Unmarshal(s.pieces, &r) // answer refuses one that names no tool
	}
	if s.pieces = nil; r.Error != "" {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.failure = r.Error
		return
	}
	select {
	case s.requests <- r:
	default:
	}
}

// answer makes a tool call. Its time is the script's, but the time that a person takes to approve it is not.
func (s *script) answer(ctx context.Context, r request) map[string]any {
	if _, ok := s.tools[r.Tool]; !ok {
		return map[string]any{"refused": fmt.Sprintf("the arguments must be plain JSON of at most %d MiB, for a tool of hermes_tools", maxRequest>>20)}
	}
	if s.calls >= s.maxCalls {
		return map[string]any{"refused": fmt.Sprintf("a script may make at most %d tool calls", s.maxCalls)}
	}
	s.calls++
	m := s.call.Tools.Run(ctx, r.Tool, string(r.Args))
	s.timeLeft -= time.Duration(m.Details.Millis) * time.Millisecond
	s.diffs = append(s.diffs, m.Details.Diffs...)
	if m.Details.Denied { // a script that went on could hide the refusal from the model
		return map[string]any{"refused": m.Details.Error}
	}
	if !json.Valid([]byte(m.Text)) {
		return map[string]any{"result": map[string]any{"success": false, "error": "the result was too long, and lost its middle", "text": m.Text}}
	}
	return map[string]any{"result": json.RawMessage(m.Text)}
}
