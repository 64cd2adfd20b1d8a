package modelserver

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"
)

// The values of Request.Format, which are those of api_mode in config.yaml.
const (
	ChatCompletions = "chat_completions"
	Messages        = "anthropic_messages"
	Responses       = "codex_responses"
)

// Request is a request as the server saw it, the same in every format.
type Request struct {
	Format   string      `json:"format"`
	Model    string      `json:"model"`
	System   string      `json:"system"`
	Messages []Message   `json:"messages"`
	Tools    []string    `json:"tools"`
	Header   http.Header `json:"header"`
	Body     []byte      `json:"-"`
	At       time.Time   `json:"at"`

	stream bool
}

// MarshalJSON gives the body as text, where a []byte would become base64.
func (r Request) MarshalJSON() ([]byte, error) {
	type plain Request
	r.Messages, r.Tools = nonNil(r.Messages), nonNil(r.Tools)
	return json.Marshal(struct {
		plain
		Body string `json:"body"`
	}{plain(r), string(r.Body)})
}

// Message is an entry of a request's history.
type Message struct {
	// Role is user, assistant or tool.
	Role string `json:"role"`
	Text string `json:"text"`
	// Reasoning is what was replayed with an assistant message.
	Reasoning string `json:"reasoning,omitempty"`
	Calls     []Call `json:"calls,omitempty"`
	CallID    string `json:"callId,omitempty"`
	Images    int    `json:"images,omitempty"`
}

// Last returns the request's last message.
func (r Request) Last() Message {
	if len(r.Messages) == 0 {
		return Message{}
	}
	return r.Messages[len(r.Messages)-1]
}

// UserText returns the text of the latest user message.
func (r Request) UserText() string {
	for _, m := range slices.Backward(r.Messages) {
		if m.Role == "user" {
			return m.Text
		}
	}
	return ""
}

func (r Request) isReview() bool { return strings.HasPrefix(r.UserText(), "[Review:") }

// check applies the rules that all formats share.
func (r Request) check() error {
	if r.Model == "" || len(r.Messages) == 0 {
		return errors.New("a model and at least one message are required")
	}
	var open []string
	seen := map[string]bool{}
	for i, m := range r.Messages {
		if m.Role == "tool" {
			j := slices.Index(open, m.CallID)
			if j < 0 {
				return fmt.Errorf("messages.%d: the result for %q answers no open tool call", i, m.CallID)
			}
			open = slices.Delete(open, j, j+1)
			continue
		}
		if len(open) > 0 {
			break
		}
		if strings.TrimSpace(m.Text) == "" && len(m.Calls) == 0 && m.Images == 0 {
			return fmt.Errorf("messages.%d: content must not be empty", i)
		}
		for _, c := range m.Calls {
			if seen[c.ID] || c.ID == "" {
				return fmt.Errorf("messages.%d: tool call ids must be unique, and %q is not", i, c.ID)
			}
			if _, ok := c.Args.(object); !ok {
				return fmt.Errorf("messages.%d: the arguments of %q are not a JSON object", i, c.ID)
			}
			seen[c.ID], open = true, append(open, c.ID)
		}
	}
	if len(open) > 0 {
		return fmt.Errorf("tool calls must be followed at once by their results, and these have none: %s", strings.Join(open, ", "))
	}
	return nil
}

// parseCall leaves Args as the text if that is not JSON.
func parseCall(id, name, arguments string) Call {
	c := Call{ID: id, Name: name}
	if json.Unmarshal([]byte(arguments), &c.Args) != nil {
		c.Args = arguments
	}
	return c
}

// content is a string or a list of parts, as every format allows.
type content []part

type part struct {
	Type         string          `json:"type"`
	Text         string          `json:"text"`
	Thinking     string          `json:"thinking"`
	Signature    string          `json:"signature"`
	ID           string          `json:"id"`
	Name         string          `json:"name"`
	Input        json.RawMessage `json:"input"`
	ToolUseID    string          `json:"tool_use_id"`
	Content      content         `json:"content"`
	CacheControl object          `json:"cache_control"`
}

func (c *content) UnmarshalJSON(data []byte) error {
	if data[0] != '"' {
		return json.Unmarshal(data, (*[]part)(c))
	}
	*c = content{{Type: "text"}}
	return json.Unmarshal(data, &(*c)[0].Text)
}

func (c content) message(role string) Message {
	m := Message{Role: role}
	for _, p := range c {
		m.Text += p.Text
		if strings.Contains(p.Type, "image") {
			m.Images++
		}
	}
	return m
}

func (c content) text() string { return c.message("").Text }

func (c content) breakpoints() int {
	n := 0
	for _, p := range c {
		if n += p.Content.breakpoints(); p.CacheControl != nil {
			n++
		}
	}
	return n
}

func checkBreakpoints(n int) error {
	if n > 4 {
		return fmt.Errorf("at most 4 blocks may have cache_control, and %d do", n)
	}
	return nil
}
