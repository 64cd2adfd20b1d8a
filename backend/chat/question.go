package chat

import "errors"

// Why a question got no answer. Neither is a refusal, and tools say which it was.
var (
	ErrNobody   = errors.New("nobody is here to ask")
	ErrTimedOut = errors.New("nobody answered in time")
)

// Question is something that a turn waits on until a person answers. Exactly
// one of Approval and Clarify is set.
type Question struct {
	ID       string          `json:"id"`
	Approval *Approval       `json:"approval,omitempty"`
	Clarify  []Clarification `json:"clarify,omitempty"`
}

// Approval asks whether a tool call may run.
type Approval struct {
	Tool string `json:"tool"`
	// Command is the shell text, if the call runs any.
	Command string `json:"command,omitempty"`
	// Flagged holds the substrings of Command that caused the question.
	Flagged []string `json:"flagged,omitempty"`
	// Paths are the guarded files that the call would touch.
	Paths   []string `json:"paths,omitempty"`
	Dir     string   `json:"dir,omitempty"`
	Reasons []string `json:"reasons"`
	// Agent is the goal of the subagent that asks, if one does. Its Call is not among the chat's own messages.
	Agent string    `json:"agent,omitempty"`
	Call  *ToolCall `json:"call,omitempty"`
	// AgentID is that subagent's, in the process that runs it.
	AgentID string `json:"-"`
	// OnceOnly is set when a yes cannot be remembered for later calls.
	OnceOnly bool `json:"onceOnly,omitempty"`
}

// Choice is a person's answer to an Approval.
type Choice string

// The answers to an Approval.
const (
	Once    Choice = "once"
	ForChat Choice = "chat"
	Always  Choice = "always"
	Deny    Choice = "deny"
)

// Clarification is one question that the model has for the user. The first
// choice is the one it recommends; free text is always allowed.
type Clarification struct {
	Question string   `json:"question"`
	Choices  []string `json:"choices,omitempty"`
	Multi    bool     `json:"multi,omitempty"`
}

// Answer settles a Question.
type Answer struct {
	Choice Choice `json:"choice,omitempty" ts_type:"'once' | 'chat' | 'always' | 'deny'"`
	// Replies has one entry per Clarification, or none if they were skipped.
	Replies []Reply `json:"replies,omitempty"`
}

// Reply holds the picked choices or typed text for one Clarification.
type Reply struct {
	Values []string `json:"values"`
}
