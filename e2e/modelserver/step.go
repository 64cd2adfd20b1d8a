package modelserver

import (
	"encoding/json"
	"strings"
)

// Step is one scripted reply.
//
// Side requests (titles, the approval judge, summaries) carry no tools. They
// take only a step that is Bare or whose When matches, and never one that has
// Calls or is marked WithTools. A background review takes only a step marked
// Review, and otherwise finds nothing to save, at no cost.
type Step struct {
	// When limits the step to requests whose latest user text or system prompt
	// contains it, so that several chats can run at once.
	When string `json:"when,omitempty"`
	// Bare keeps the step for a request without tools.
	Bare bool `json:"bare,omitempty"`
	// WithTools keeps a step from a side request that quotes its When.
	WithTools bool `json:"withTools,omitempty"`
	Review    bool `json:"review,omitempty"`

	Text      string `json:"text,omitempty"`
	Reasoning string `json:"reasoning,omitempty"`
	Calls     []Call `json:"calls,omitempty"`
	// Truncated ends the reply as the output limit would.
	Truncated bool `json:"truncated,omitempty"`
	// Usage replaces the counts, which are otherwise a token to four bytes.
	Usage *Usage `json:"usage,omitempty"`

	// Status fails the request with the message Error and the error code Code.
	// An Error with no Status is sent inside the stream, after Text.
	Status int               `json:"status,omitempty"`
	Error  string            `json:"error,omitempty"`
	Code   string            `json:"code,omitempty"`
	Header map[string]string `json:"header,omitempty"`
	// Raw is sent as the whole body, in place of anything else.
	Raw string `json:"raw,omitempty"`

	// Hold streams Text, then waits for Release or for the client to leave.
	Hold bool `json:"hold,omitempty"`
	// Drop streams Text, then breaks the connection.
	Drop bool `json:"drop,omitempty"`
	// ChunkDelayMs is the pause before each word. Without it, or Hold, the
	// reply goes out in one write.
	ChunkDelayMs int `json:"chunkDelayMs,omitempty"`
}

// Call is a tool call.
type Call struct {
	// ID is made up if a Step leaves it empty.
	ID   string `json:"id,omitempty"`
	Name string `json:"name"`
	// Args is encoded as JSON, except that a string is sent as it stands. In a
	// Request it is the decoded object.
	Args any `json:"args"`
}

// Usage holds token counts. Input excludes Cached.
type Usage struct {
	Input  int `json:"input"`
	Cached int `json:"cached,omitempty"`
	Output int `json:"output"`
}

func (s Step) fits(r Request) bool {
	if s.Review != r.isReview() || !strings.Contains(r.UserText(), s.When) && !strings.Contains(r.System, s.When) {
		return false
	}
	if len(r.Tools) > 0 {
		return !s.Bare
	}
	return s.Bare || s.When != "" && !s.WithTools && len(s.Calls) == 0
}

func (c Call) arguments() string {
	switch args := c.Args.(type) {
	case nil:
		return "{}"
	case string:
		return args
	}
	return encode(c.Args)
}

// encode panics on a value that is not JSON, which is a mistake in a script.
func encode(v any) string {
	data, err := json.Marshal(v)
	if err != nil {
		panic(err)
	}
	return string(data)
}
