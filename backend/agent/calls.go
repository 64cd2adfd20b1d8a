package agent

import (
	"context"
	"time"

	"hermes/backend/chat"
)

const (
	maxParallel = 8
	// stopGrace is how long an interrupted tool has to report for itself. The
	// user is promised 200 ms in all.
	stopGrace = 150 * time.Millisecond
)

// runCalls runs neighbouring read-only calls together and any other call
// alone. Results are stored in the order of the calls.
func (t Turn) runCalls(ctx context.Context, calls []chat.ToolCall, failures *repeats) error {
	for len(calls) > 0 {
		n := 1
		for n < min(len(calls), maxParallel) && t.Tools.ReadOnly(calls[0].Name) && t.Tools.ReadOnly(calls[n].Name) {
			n++
		}
		if err := t.runTogether(ctx, calls[:n], failures); err != nil {
			return err
		}
		calls = calls[n:]
	}
	return nil
}

func (t Turn) runTogether(ctx context.Context, calls []chat.ToolCall, failures *repeats) error {
	results := make([]chan chat.Message, len(calls))
	for i, call := range calls {
		results[i] = make(chan chat.Message, 1)
		go func() {
			results[i] <- t.Tools.Run(ctx, call, func(text string) {
				if ctx.Err() == nil {
					t.Conversation.Show(chat.Event{Output: &chat.Output{CallID: call.ID, Text: text}})
				}
			})
		}()
	}
	overdue := make(chan struct{})
	defer context.AfterFunc(ctx, func() { time.AfterFunc(stopGrace, func() { close(overdue) }) })()

	for i, call := range calls {
		var result chat.Message
		select {
		case result = <-results[i]:
		case <-overdue:
			select {
			case result = <-results[i]:
			default:
				result = Unfinished(call)
			}
		}
		if err := t.Conversation.Append(failures.note(call, result)); err != nil {
			return err
		}
	}
	return nil
}

// Unfinished is the result of a call that started and never reported back.
func Unfinished(call chat.ToolCall) chat.Message {
	return chat.Message{
		Role: chat.Tool, Kind: chat.Interrupted, CallID: call.ID, Tool: call.Name, Failed: true,
		Text:    `{"success":false,"error":"This call was interrupted and its outcome is unknown. Check what it did before running it again."}`,
		Details: &chat.Details{Error: "Interrupted; the outcome is unknown."},
	}
}
