package tool

import (
	"context"
	"strings"
	"sync"

	"hermes/backend/approval"
	"hermes/backend/chat"
)

// Inner lets a tool, such as one that runs a script, call the conversation's
// other tools. Each call goes through all that the model's own would.
type Inner struct {
	runner Runner
	id     string

	mu      sync.Mutex
	remarks strings.Builder
}

// inner keeps the remarks on inner calls for the outer one's result, which is all that the model sees.
func (r *Runner) inner(callID string) *Inner {
	in := &Inner{runner: *r, id: callID}
	if r.Remark != nil {
		in.runner.Remark = func(a approval.Action) string {
			in.mu.Lock()
			defer in.mu.Unlock()
			in.remarks.WriteString(r.Remark(a))
			return ""
		}
	}
	return in
}

func (in *Inner) remarked() string {
	in.mu.Lock()
	defer in.mu.Unlock()
	return in.remarks.String()
}

// Has reports whether the conversation is offered a tool.
func (in *Inner) Has(name string) bool {
	_, err := in.runner.find(name)
	return err == nil
}

// Run is Runner.Run for a call whose result is not stored.
func (in *Inner) Run(ctx context.Context, name, args string) chat.Message {
	return in.runner.Run(ctx, chat.ToolCall{ID: in.id, Name: name, Args: args}, nil)
}
