// Package wire translates between conversations and the three formats that
// model servers speak. It knows no vendor and opens no connection: what sets
// one server apart from another arrives as a Dialect.
package wire

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"errors"
	"net/http"

	"hermes/backend/chat"
)

// Format is one of ChatCompletions, Messages and Responses.
type Format interface {
	// Name is the format's api_mode in config.yaml.
	Name() string
	// URLs gives the addresses for completions and for the list of models.
	URLs(base string) (complete, models string)
	// Authorize sets the headers that every request needs. The key may be empty.
	Authorize(h http.Header, key string)

	validID(id string) bool
	body(r Request) envelope
	// entries translates one round of a repaired history. If marked, its end is a cache breakpoint.
	entries(d Dialect, round []chat.Message, marked bool) []any
	decoder(b *builder) decoder
}

// Request is all that decides the bytes sent to a server.
type Request struct {
	Model    string
	System   string
	Messages []chat.Message
	Tools    []chat.ToolSchema
	// Effort is empty for the server's default, or one of config.Efforts.
	Effort    string
	MaxTokens int
	CacheKey  string
	// Origin names the endpoint and model. Reasoning from any other is left out.
	Origin string
	// Extra holds the user's own top-level fields, which beat ours.
	Extra map[string]any
	Dialect
}

// Dialect says where a server departs from its format. The zero value suits most.
type Dialect struct {
	// Levels are the efforts that the server takes, lowest first. Nil stands
	// for none, low, medium and high.
	Levels []string
	// NoLevels is set if the server has no effort parameter.
	NoLevels bool
	// NestedEffort sends reasoning.effort in place of reasoning_effort.
	NestedEffort bool
	// ThinkingSwitch turns reasoning on and off with thinking.type.
	ThinkingSwitch bool
	// AdaptiveThinking sends a level to the Messages format, not a token budget.
	AdaptiveThinking bool
	// NeedsReasoning puts reasoning_content on every assistant message.
	NeedsReasoning bool
	// NeedsSignature puts a thought signature on every batch of calls.
	NeedsSignature bool
	// CacheMarks sets cache breakpoints.
	CacheMarks bool
	// CompletionTokens sends max_completion_tokens in place of max_tokens.
	CompletionTokens bool

	// Optional parts of a request that the server refuses.
	NoImages, NoStreamOptions, NoReasoningContent, NoSummary, NoEncrypted, NoCacheKey bool
}

// marshal is json.Marshal without the escaping of <, > and &, which fill source code.
func marshal(v any) ([]byte, error) {
	var buf bytes.Buffer
	enc := json.NewEncoder(&buf)
	enc.SetEscapeHTML(false)
	err := enc.Encode(v)
	return bytes.TrimSpace(buf.Bytes()), err
}

// Unmarshal is json.Unmarshal, except that a field of an unexpected type is
// skipped. Servers disagree on the types of fields that seldom matter.
func Unmarshal(data []byte, v any) error {
	err := json.Unmarshal(data, v)
	if _, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return nil
	}
	return err
}

// typed is an object whose only field is its type.
type typed struct {
	Type string `json:"type"`
}

func ephemeral() *typed { return &typed{"ephemeral"} }

// caches is false for a lone question, since writing a cache costs extra.
func (r Request) caches() bool {
	return r.CacheMarks && (len(r.Tools) > 0 || len(r.Messages) > 1)
}

func dataURL(img chat.Image) string {
	return "data:" + img.MediaType + ";base64," + base64.StdEncoding.EncodeToString(img.Data)
}

func schemaOf(t chat.ToolSchema) json.RawMessage {
	if len(t.Parameters) == 0 {
		return json.RawMessage(`{"type":"object","properties":{}}`)
	}
	return t.Parameters
}

// bearer is the part that the two OpenAI formats share.
type bearer struct{}

func (bearer) Authorize(h http.Header, key string) {
	if key != "" {
		h.Set("Authorization", "Bearer "+key)
	}
}

func (bearer) validID(id string) bool { return id != "" && len(id) <= 40 }
