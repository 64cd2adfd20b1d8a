package modelserver

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"
)

type messages struct{}

func (f messages) parse(req *Request) error {
	req.Format = Messages
	var body struct {
		Model     string
		Stream    bool
		MaxTokens int `json:"max_tokens"`
		System    content
		Tools     content
		Thinking  struct {
			Type   string
			Budget int `json:"budget_tokens"`
		}
		Messages []struct {
			Role    string
			Content content
		}
	}
	if err := json.Unmarshal(req.Body, &body); err != nil {
		return err
	}
	req.Model, req.stream, req.System = body.Model, body.Stream, body.System.text()
	for _, t := range body.Tools {
		req.Tools = append(req.Tools, t.Name)
	}
	breakpoints := body.System.breakpoints() + body.Tools.breakpoints()
	for i, m := range body.Messages {
		breakpoints += m.Content.breakpoints()
		if err := f.parseTurn(req, m.Role, m.Content); err != nil {
			return fmt.Errorf("messages.%d: %w", i, err)
		}
	}
	switch budget := body.Thinking.Budget; {
	case req.Header.Get("Anthropic-Version") == "":
		return errors.New("anthropic-version: header is required")
	case body.MaxTokens < 1:
		return errors.New("max_tokens: Field required")
	case body.Thinking.Type == "enabled" && (budget < 1024 || budget >= body.MaxTokens):
		return errors.New("budget_tokens must be at least 1024 and below the output limit")
	}
	return checkBreakpoints(breakpoints)
}

func (messages) parseTurn(req *Request, role string, blocks content) error {
	const idCharacters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-"
	m := blocks.message(role)
	results := 0
	for i, b := range blocks {
		switch b.Type {
		case "text":
			if strings.TrimSpace(b.Text) == "" {
				return errors.New("text content blocks must not be empty")
			}
		case "thinking":
			if b.Signature != sign(req.Model, b.Thinking) {
				return errors.New("invalid `signature` in `thinking` block")
			}
			m.Reasoning += b.Thinking
		case "tool_use":
			if strings.Trim(b.ID, idCharacters) != "" {
				return errors.New("tool_use.id: String should match pattern '^[a-zA-Z0-9_-]+$'")
			}
			m.Calls = append(m.Calls, parseCall(b.ID, b.Name, string(b.Input)))
		case "tool_result":
			if i != results {
				return errors.New("tool_result blocks must come first in their message")
			}
			result := b.Content.message("tool")
			result.CallID = b.ToolUseID
			req.Messages, results = append(req.Messages, result), results+1
		}
	}
	if results == 0 || results < len(blocks) {
		req.Messages = append(req.Messages, m)
	}
	return nil
}

func (f messages) events(r reply) []event {
	events := []event{named("message_start", object{"message": f.envelope(r, nil, nil, 1)}), named("ping", object{})}
	index := 0
	delta := func(kind, field, value string) event {
		return named("content_block_delta", object{"index": index, "delta": object{"type": kind, field: value}})
	}
	block := func(opening object, deltas []event) {
		events = append(events, named("content_block_start", object{"index": index, "content_block": opening}))
		events = append(append(events, deltas...), named("content_block_stop", object{"index": index}))
		index++
	}
	spell := func(kind, text string) (deltas []event) {
		for _, word := range words(text) {
			deltas = append(deltas, delta(kind+"_delta", kind, word).asWord())
		}
		return deltas
	}
	if r.Reasoning != "" {
		signature := delta("signature_delta", "signature", sign(r.request.Model, r.Reasoning))
		block(object{"type": "thinking", "thinking": "", "signature": ""}, append(spell("thinking", r.Reasoning), signature))
	}
	if r.Text != "" {
		block(object{"type": "text", "text": ""}, spell("text", r.Text))
	}
	for i, call := range r.Calls {
		var deltas []event
		for _, half := range halves(call.arguments()) {
			deltas = append(deltas, delta("input_json_delta", "partial_json", half))
		}
		block(object{"type": "tool_use", "id": r.callID(i), "name": call.Name, "input": object{}}, deltas)
	}
	end := object{"delta": object{"stop_reason": f.stop(r), "stop_sequence": nil}, "usage": object{"output_tokens": r.usage().Output}}
	return append(events, named("message_delta", end), named("message_stop", object{}))
}

func (f messages) whole(r reply) object {
	var blocks []object
	if r.Reasoning != "" {
		blocks = append(blocks, object{"type": "thinking", "thinking": r.Reasoning, "signature": sign(r.request.Model, r.Reasoning)})
	}
	if r.Text != "" {
		blocks = append(blocks, object{"type": "text", "text": r.Text})
	}
	for i, call := range r.Calls {
		input := parseCall("", "", call.arguments()).Args
		blocks = append(blocks, object{"type": "tool_use", "id": r.callID(i), "name": call.Name, "input": input})
	}
	return f.envelope(r, blocks, f.stop(r), r.usage().Output)
}

func (messages) envelope(r reply, blocks []object, stop any, output int) object {
	u := r.usage()
	return object{
		"id": r.id("msg"), "type": "message", "role": "assistant", "model": r.request.Model,
		"content": nonNil(blocks), "stop_reason": stop, "stop_sequence": nil,
		"usage": object{"input_tokens": u.Input, "cache_read_input_tokens": u.Cached, "cache_creation_input_tokens": 0, "output_tokens": output},
	}
}

func (messages) stop(r reply) string {
	switch {
	case r.Truncated:
		return "max_tokens"
	case len(r.Calls) > 0:
		return "tool_use"
	}
	return "end_turn"
}

func (messages) failure(status int, code, message string) object {
	kind := map[int]string{
		http.StatusBadRequest:            "invalid_request_error",
		http.StatusUnauthorized:          "authentication_error",
		http.StatusPaymentRequired:       "billing_error",
		http.StatusForbidden:             "permission_error",
		http.StatusNotFound:              "not_found_error",
		http.StatusRequestEntityTooLarge: "request_too_large",
		http.StatusTooManyRequests:       "rate_limit_error",
		529:                              "overloaded_error",
	}[status]
	return object{"type": "error", "error": object{"type": cmp.Or(kind, code, "api_error"), "message": message}}
}
