package modelserver

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
)

type completions struct{}

func (completions) parse(req *Request) error {
	req.Format = ChatCompletions
	type function struct{ Name, Arguments string }
	var body struct {
		Model    string
		Stream   bool
		Tools    []struct{ Function function }
		Messages []struct {
			Role      string
			Content   content
			Reasoning string `json:"reasoning_content"`
			CallID    string `json:"tool_call_id"`
			Calls     []struct {
				ID       string
				Function function
			} `json:"tool_calls"`
		}
	}
	if err := json.Unmarshal(req.Body, &body); err != nil {
		return err
	}
	req.Model, req.stream = body.Model, body.Stream
	for _, t := range body.Tools {
		req.Tools = append(req.Tools, t.Function.Name)
	}
	breakpoints := 0
	for i, in := range body.Messages {
		breakpoints += in.Content.breakpoints()
		if in.Role == "system" || in.Role == "developer" {
			req.System += in.Content.text()
			continue
		}
		m := in.Content.message(in.Role)
		m.CallID, m.Reasoning = in.CallID, in.Reasoning
		if m.Images > 0 && m.Role != "user" {
			return fmt.Errorf("messages.%d: only a user message may hold pictures", i)
		}
		for _, c := range in.Calls {
			if len(c.ID) > 40 {
				return fmt.Errorf("messages.%d: a tool call id may have at most 40 characters", i)
			}
			m.Calls = append(m.Calls, parseCall(c.ID, c.Function.Name, c.Function.Arguments))
		}
		req.Messages = append(req.Messages, m)
	}
	return checkBreakpoints(breakpoints)
}

func (c completions) events(r reply) []event {
	chunk := func(delta object, finish any) event {
		return event{data: c.envelope(r, "chat.completion.chunk", object{"index": 0, "delta": delta, "finish_reason": finish})}
	}
	events := []event{chunk(object{"role": "assistant", "content": ""}, nil)}
	for _, word := range words(r.Reasoning) {
		events = append(events, chunk(object{"reasoning_content": word}, nil).asWord())
	}
	for _, word := range words(r.Text) {
		events = append(events, chunk(object{"content": word}, nil).asWord())
	}
	for i, call := range r.Calls {
		opening := c.call(r, i, "")
		opening["index"] = i
		events = append(events, chunk(object{"tool_calls": []object{opening}}, nil))
		for _, half := range halves(call.arguments()) {
			more := object{"index": i, "function": object{"arguments": half}}
			events = append(events, chunk(object{"tool_calls": []object{more}}, nil))
		}
	}
	totals := c.envelope(r, "chat.completion.chunk")
	totals["usage"] = c.usage(r)
	return append(events, chunk(object{}, c.finish(r)), event{data: totals}, event{data: "[DONE]"})
}

func (c completions) whole(r reply) object {
	message := object{"role": "assistant", "content": r.Text}
	if r.Reasoning != "" {
		message["reasoning_content"] = r.Reasoning
	}
	var calls []object
	for i, call := range r.Calls {
		calls = append(calls, c.call(r, i, call.arguments()))
	}
	if calls != nil {
		message["tool_calls"] = calls
	}
	body := c.envelope(r, "chat.completion", object{"index": 0, "message": message, "finish_reason": c.finish(r)})
	body["usage"] = c.usage(r)
	return body
}

func (completions) envelope(r reply, kind string, choices ...object) object {
	return object{"id": r.id("chatcmpl"), "object": kind, "created": r.request.At.Unix(), "model": r.request.Model, "choices": nonNil(choices)}
}

func (completions) call(r reply, i int, arguments string) object {
	return object{"id": r.callID(i), "type": "function", "function": object{"name": r.Calls[i].Name, "arguments": arguments}}
}

func (completions) finish(r reply) string {
	switch {
	case r.Truncated:
		return "length"
	case len(r.Calls) > 0:
		return "tool_calls"
	}
	return "stop"
}

func (completions) usage(r reply) object {
	u := r.usage()
	return object{
		"prompt_tokens": u.Input + u.Cached, "prompt_tokens_details": object{"cached_tokens": u.Cached},
		"completion_tokens": u.Output, "total_tokens": u.Input + u.Cached + u.Output,
	}
}

func (completions) failure(status int, code, message string) object {
	kind := "invalid_request_error"
	if status == http.StatusTooManyRequests {
		kind = cmp.Or(code, "rate_limit_exceeded")
	} else if status >= http.StatusInternalServerError {
		kind = "server_error"
	}
	detail := object{"message": message, "type": kind, "param": nil, "code": nil}
	if code != "" {
		detail["code"] = code
	}
	return object{"error": detail}
}
