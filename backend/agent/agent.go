// Package agent is the turn loop: ask the model, run the tools that it calls,
// and repeat until it answers. Storage and display stay outside.
package agent

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/dustin/go-humanize/english"

	"hermes/backend/chat"
	"hermes/backend/provider"
)

// Conversation is where a turn records and shows what happens.
type Conversation interface {
	// Append stores a message and then shows it.
	Append(chat.Message) error
	// Show passes on something that is not stored, such as streamed text.
	Show(chat.Event)
	SetWait(*chat.Wait)
	// TakeSteers appends the notes sent since the last step, and reports whether there were any.
	TakeSteers() (bool, error)
}

// Model answers the conversation as it stands.
type Model func(context.Context, provider.Listener) (provider.Reply, error)

// Tools runs tool calls.
type Tools interface {
	ReadOnly(name string) bool
	Run(ctx context.Context, call chat.ToolCall, output func(string)) chat.Message
}

// ErrPartial is wrapped by the errors of a turn that did some work but was
// ended before the model finished.
var ErrPartial = errors.New("the turn ended early")

// Turn is one run of the loop.
type Turn struct {
	Conversation Conversation
	Model        Model
	Tools        Tools
	// MaxSteps caps the model requests. Zero means no cap.
	MaxSteps int
}

// Run returns when the model answers without calling a tool. However it ends,
// every call that it stored has a stored result, unless storing itself failed.
func (t Turn) Run(ctx context.Context) error {
	// A notice may be left from a turn that was stopped or failed.
	if _, err := t.Conversation.TakeSteers(); err != nil {
		return err
	}
	failures := repeats{byCall: map[string]failure{}}
	for step := 1; ; step++ {
		reply, err := t.ask(ctx)
		if err != nil {
			return err
		}
		calls := reply.Message.Calls
		if err := t.runCalls(ctx, calls, &failures); err != nil {
			return err
		}
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if failures.stuck != nil {
			return failures.stuck
		}
		if step == t.MaxSteps && len(calls) > 0 {
			return fmt.Errorf("%w: it reached the limit of %s (agent.max_turns or --max-turns)", ErrPartial, english.Plural(step, "step", ""))
		}
		if step != t.MaxSteps {
			steered, err := t.Conversation.TakeSteers()
			if err != nil {
				return err
			}
			if steered || len(calls) > 0 {
				continue
			}
		}
		if reply.Truncated {
			return fmt.Errorf("%w: the reply was cut off at the model's output limit", ErrPartial)
		}
		return nil
	}
}

// ask streams one reply and stores it. If the user interrupts, the text that
// they saw is kept.
func (t Turn) ask(ctx context.Context) (provider.Reply, error) {
	var text, reasoning strings.Builder
	reply, err := t.Model(ctx, provider.Listener{
		Delta: func(d chat.Draft) {
			text.WriteString(d.Text)
			reasoning.WriteString(d.Reasoning)
			t.Conversation.Show(chat.Event{Delta: &d})
		},
		Discard: func() {
			text.Reset()
			reasoning.Reset()
			t.Conversation.Show(chat.Event{Discard: true})
		},
		Wait: t.Conversation.SetWait,
	})
	switch {
	case err == nil:
		return reply, t.Conversation.Append(reply.Message)
	case ctx.Err() != nil && strings.TrimSpace(text.String()) != "":
		seen := chat.Message{Role: chat.Assistant, Kind: chat.Interrupted, Text: text.String(), Reasoning: reasoning.String()}
		return reply, errors.Join(ctx.Err(), t.Conversation.Append(seen))
	}
	return reply, err
}
