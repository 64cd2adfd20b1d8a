// Package learn reviews a copy of a conversation for what is worth keeping,
// with only the memory and skill tools. The conversation itself never sees it.
package learn

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"slices"
	"strings"

	"hermes/backend/agent"
	"hermes/backend/chat"
	"hermes/backend/compact"
	"hermes/backend/memory"
	"hermes/backend/prompt"
	"hermes/backend/provider"
)

//go:embed review.md
var instructions string

const maxSteps = 12

// Review is one look back at a conversation.
type Review struct {
	// Request is the conversation's own, up to its last reply, so that the provider's cache serves most of it.
	Request provider.Request
	// Budget is for the reviewing model, whose window may be the smaller.
	Budget compact.Budget
	// Memory is as it is now, which the system prompt may not be.
	Memory []memory.Page
	// Focus is what the user asked it to look at. It may be empty.
	Focus    string
	Complete func(context.Context, provider.Request) (provider.Reply, error)
	Tools    agent.Tools
}

// Run returns when the model has saved what it wants to.
func (r Review) Run(ctx context.Context) error {
	copied := &transcript{append(slices.Clone(r.Request.Messages), chat.Message{Role: chat.User, Text: r.brief()})}
	err := agent.Turn{
		Conversation: copied, Tools: r.Tools, MaxSteps: maxSteps,
		Model: func(ctx context.Context, _ provider.Listener) (provider.Reply, error) {
			request := r.Request
			request.Messages = prompt.MarkNotices(r.fit(copied.messages))
			return r.Complete(ctx, request)
		},
	}.Run(ctx)
	if errors.Is(err, agent.ErrPartial) { // what it saved stands
		return nil
	}
	return err
}

// fit leaves out the oldest messages if there is no room for all.
func (r Review) fit(messages []chat.Message) []chat.Message {
	r.Budget.Prefix = provider.Estimate(provider.Request{System: r.Request.System, Tools: r.Request.Tools})
	messages = r.Budget.Fit(messages)
	if r.Budget.Window == 0 {
		return messages
	}
	room := (r.Budget.Window - r.Budget.Prefix) * 3 / 4 // the rest is for the reply, and for a low estimate
	cut := len(r.Request.Messages)                      // the brief, and what follows it, always stay
	for i, m := range slices.Backward(messages) {
		if room -= provider.Estimate(provider.Request{Messages: messages[i : i+1]}); i >= cut {
			continue
		} else if room < 0 {
			return append([]chat.Message{{Role: chat.User, Text: "[The earlier messages are left out.]"}}, messages[cut:]...)
		} else if m.Role != chat.Tool {
			cut = i
		}
	}
	return messages
}

func (r Review) brief() string {
	var b strings.Builder
	b.WriteString(instructions)
	for _, p := range r.Memory {
		fmt.Fprintf(&b, "\nThe target %s now holds %d of %d characters: %q", p.Target, p.Used, p.Limit, p.Entries)
	}
	if r.Focus != "" {
		b.WriteString("\n\nThe user asked for this review, and said: " + r.Focus)
	}
	return b.String()
}

// transcript is a conversation that is neither stored nor shown.
type transcript struct{ messages []chat.Message }

func (t *transcript) Append(m chat.Message) error {
	t.messages = append(t.messages, m)
	return nil
}

func (*transcript) Show(chat.Event)           {}
func (*transcript) SetWait(*chat.Wait)        {}
func (*transcript) TakeSteers() (bool, error) { return false, nil }

// Report tells the user of a review's lessons. It is empty if there are none.
func Report(lessons []chat.Lesson) string {
	var lines []string
	advice := "/journey shows each change, and undoes it."
	for _, l := range lessons {
		if l.State == chat.Proposed {
			advice = "What needs your approval waits on the Skills & memory page."
		}
		if l.Skill != "" {
			lines = append(lines, fmt.Sprintf("Skill %s: %s", l.Act, l.Skill))
			continue
		}
		for _, e := range l.Edits {
			if e.New != "" {
				lines = append(lines, "Remembered: "+e.New)
			} else {
				lines = append(lines, "Forgot: "+e.Old)
			}
		}
	}
	if lines == nil {
		return ""
	}
	return strings.Join(append(lines, advice), "\n")
}
