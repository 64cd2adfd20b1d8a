// Package chat holds the types that every layer shares: messages, questions,
// the state of a conversation and the events that change it. It imports
// nothing of ours. The JSON form of these types is what the database stores
// and what the front end receives, so fields may be added but never renamed.
package chat

import (
	"encoding/json"
	"slices"
	"strings"
)

// Role says who wrote a message.
type Role string

// The roles. The system prompt is kept with the conversation, not as a message.
const (
	User      Role = "user"
	Assistant Role = "assistant"
	Tool      Role = "tool"
)

// Kind marks a message that is not an ordinary part of the exchange.
type Kind string

// The kinds of message.
const (
	// Steer is a user's note sent during a turn. It starts no turn of its own.
	Steer Kind = "steer"
	// Notice is a user-role message written by Hermes, such as a background
	// process reporting that it ended.
	Notice Kind = "notice"
	// Skill is a user-role message with the text of the skills that the user named.
	Skill Kind = "skill"
	// Summary is a user-role message that stands for compacted history.
	Summary Kind = "summary"
	// Interrupted is an assistant message or tool result that was cut short.
	Interrupted Kind = "interrupted"
)

// Message is one entry of a conversation.
type Message struct {
	ID     int64   `json:"id"`
	Role   Role    `json:"role" ts_type:"'user' | 'assistant' | 'tool'"`
	Kind   Kind    `json:"kind,omitempty" ts_type:"'steer' | 'notice' | 'skill' | 'summary' | 'interrupted'"`
	Text   string  `json:"text"`
	Images []Image `json:"images,omitempty"`
	// Time is in Unix milliseconds.
	Time int64 `json:"time"`

	// Spoken is set on a request that was transcribed and sent with nobody reading it.
	Spoken bool `json:"spoken,omitempty"`
	// Arrival is set on a message from a messaging platform, so that its reply goes there and a crash does not give it twice.
	Arrival int64 `json:"arrival,omitempty"`
	// Covers, on a summary, is the id of the last message that it stands for.
	Covers int64 `json:"covers,omitempty"`
	// Label, on a summary, tells a person what it came to.
	Label string `json:"label,omitempty"`
	// Agents, on a notice, are those whose results it brings.
	Agents []string `json:"agents,omitempty"`
	// Context, on a reply or a summary, is the size in tokens of all that the model holds with it.
	Context int `json:"context,omitempty"`

	// Set on assistant messages.
	Reasoning string     `json:"reasoning,omitempty"`
	Calls     []ToolCall `json:"calls,omitempty"`
	Replay    *Replay    `json:"replay,omitempty"`

	// Set on tool results.
	CallID  string   `json:"callId,omitempty"`
	Tool    string   `json:"tool,omitempty"`
	Failed  bool     `json:"failed,omitempty"`
	Details *Details `json:"details,omitempty"`
}

// StartsTurn reports whether m is a prompt that a person sent.
func (m Message) StartsTurn() bool { return m.Role == User && m.Kind == "" }

// ContextUsed returns the latest Context among the messages.
func ContextUsed(messages []Message) int {
	for _, m := range slices.Backward(messages) {
		if m.Context > 0 {
			return m.Context
		}
	}
	return 0
}

// LastReply returns the latest text that the model has written.
func LastReply(messages []Message) string {
	for _, m := range slices.Backward(messages) {
		if m.Role == Assistant && strings.TrimSpace(m.Text) != "" {
			return strings.TrimSpace(m.Text)
		}
	}
	return ""
}

// WithoutSummaries drops the summaries from the end of messages, which leaves what happened last at the end.
func WithoutSummaries(messages []Message) []Message {
	for len(messages) > 0 && messages[len(messages)-1].Kind == Summary {
		messages = messages[:len(messages)-1]
	}
	return messages
}

// OpenCalls returns those of the latest reply that have no result: they are running, or their process died.
func OpenCalls(messages []Message) []ToolCall {
	var answered []string
	for _, m := range slices.Backward(messages) {
		if m.Role != Tool {
			return slices.DeleteFunc(slices.Clone(m.Calls), func(c ToolCall) bool { return slices.Contains(answered, c.ID) })
		}
		answered = append(answered, m.CallID)
	}
	return nil
}

// ToolCall is a model's request to run a tool.
type ToolCall struct {
	// ID is unique within the conversation.
	ID   string `json:"id"`
	Name string `json:"name"`
	// Args is always a valid JSON object.
	Args string `json:"args"`
	// Invalid says why the model's own arguments could not be used. Such a
	// call is never run; the reason is returned as its result.
	Invalid string `json:"invalid,omitempty"`
	// Signature is an opaque token that the provider wants back on this call.
	Signature string `json:"signature,omitempty"`
}

// Replay is a provider's own record of its reasoning. It goes back unchanged
// to the model that wrote it, and to no other.
type Replay struct {
	Origin string            `json:"origin"`
	Blocks []json.RawMessage `json:"blocks,omitempty" ts_type:"unknown[]"`
}

// ToolSchema describes a tool to a model.
type ToolSchema struct {
	Name        string          `json:"name"`
	Description string          `json:"description"`
	Parameters  json.RawMessage `json:"parameters"`
}

// Details is the part of a tool result that is meant for people.
type Details struct {
	Millis int64 `json:"millis"`
	// Summary is a short outcome, such as "12 matches".
	Summary string `json:"summary,omitempty"`
	// Subject is what the call acted on, where its arguments do not say, such as a button's label.
	Subject string `json:"subject,omitempty"`
	// Machine names where the call acted, if not on this one. Its paths then mean nothing here.
	Machine string `json:"machine,omitempty"`
	// Output is plain text to show when the row is expanded.
	Output string `json:"output,omitempty"`
	// Picture is the file of an image that the call made or looked at.
	Picture string `json:"picture,omitempty"`
	// Error is the reason for a failure, in words.
	Error string `json:"error,omitempty"`
	// Denied is set when the call was not allowed to run.
	Denied   bool       `json:"denied,omitempty"`
	ExitCode *int       `json:"exitCode,omitempty"`
	Diffs    []FileDiff `json:"diffs,omitempty"`
	// Agents are those that the call started.
	Agents []Agent `json:"agents,omitempty"`
	// Pending is set if their results are to come in a notice.
	Pending bool `json:"pending,omitempty"`
	// Todos is the whole task list after the call. The latest one in a
	// conversation is the list in force, so undoing a turn undoes it too.
	Todos *TodoList `json:"todos,omitempty"`
	// Reaction, likewise, replaces any earlier one to the same message.
	Reaction *Reaction `json:"reaction,omitempty"`
}

// Reaction is the agent's emoji on a message. An empty one takes it back.
type Reaction struct {
	Message int64  `json:"message"`
	Emoji   string `json:"emoji"`
}

// FileDiff is the change that a tool made to one file.
type FileDiff struct {
	// Path is as the model wrote it, and File is absolute.
	Path    string `json:"path"`
	File    string `json:"file,omitempty"`
	Unified string `json:"unified"`
	Added   int    `json:"added"`
	Removed int    `json:"removed"`
}

// TodoList is the agent's task list.
type TodoList struct {
	Revision int    `json:"revision"`
	Items    []Todo `json:"items"`
}

// LatestTodos returns the task list in force after the given messages.
func LatestTodos(messages []Message) TodoList {
	for _, m := range slices.Backward(messages) {
		if m.Details != nil && m.Details.Todos != nil {
			return *m.Details.Todos
		}
	}
	return TodoList{Items: []Todo{}}
}

// Todo is one item of the agent's task list.
type Todo struct {
	ID      string `json:"id"`
	Content string `json:"content"`
	Status  string `json:"status" ts_type:"'pending' | 'in_progress' | 'completed' | 'cancelled'"`
	Parent  string `json:"parent,omitempty"`
}
