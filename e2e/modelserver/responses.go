package modelserver

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
)

type responses struct{}

type inputItem struct {
	Type, Role, Name, Arguments string
	Content, Output, Summary    content
	CallID                      string `json:"call_id"`
	Encrypted                   string `json:"encrypted_content"`
}

// input is a list of items, or a string that stands for one user message.
type input []inputItem

func (in *input) UnmarshalJSON(data []byte) error {
	if data[0] != '"' {
		return json.Unmarshal(data, (*[]inputItem)(in))
	}
	*in = input{{Role: "user"}}
	return json.Unmarshal(data, &(*in)[0].Content)
}

func (f responses) parse(req *Request) error {
	req.Format = Responses
	var body struct {
		Model, Instructions string
		Stream              bool
		Tools               content
		Input               input
	}
	if err := json.Unmarshal(req.Body, &body); err != nil {
		return err
	}
	req.Model, req.stream, req.System = body.Model, body.Stream, body.Instructions
	for _, t := range body.Tools {
		req.Tools = append(req.Tools, cmp.Or(t.Name, t.Type))
	}
	for i, item := range body.Input {
		if err := f.parseItem(req, item); err != nil {
			return fmt.Errorf("input[%d]: %w", i, err)
		}
	}
	return nil
}

func (responses) parseItem(req *Request, item inputItem) error {
	// One reply is spread over several items.
	assistant := func() *Message {
		if req.Last().Role != "assistant" {
			req.Messages = append(req.Messages, Message{Role: "assistant"})
		}
		return &req.Messages[len(req.Messages)-1]
	}
	switch cmp.Or(item.Role, item.Type) {
	case "system", "developer":
		req.System += item.Content.text()
	case "user":
		req.Messages = append(req.Messages, item.Content.message("user"))
	case "assistant":
		assistant().Text += item.Content.text()
	case "reasoning":
		if item.Summary == nil || item.Encrypted != sign(req.Model, item.Summary.text()) {
			return errors.New("the encrypted content could not be verified")
		}
		assistant().Reasoning += item.Summary.text()
	case "function_call":
		m := assistant()
		m.Calls = append(m.Calls, parseCall(item.CallID, item.Name, item.Arguments))
	case "function_call_output":
		m := item.Output.message("tool")
		m.CallID = item.CallID
		req.Messages = append(req.Messages, m)
	}
	return nil
}

func (f responses) events(r reply) []event {
	opening := f.envelope(r, "in_progress", nil)
	events := []event{
		named("response.created", object{"response": opening}),
		named("response.in_progress", object{"response": opening}),
	}
	for i, item := range f.items(r) {
		events = append(events, f.itemEvents(i, item)...)
	}
	final := f.whole(r)
	events = append(events, named(fmt.Sprint("response.", final["status"]), object{"response": final}))
	for i, e := range events {
		e.data.(object)["sequence_number"] = i
	}
	return events
}

// itemEvents streams one item: it is added empty, filled by deltas, and done.
func (responses) itemEvents(index int, item object) []event {
	empty := maps.Clone(item)
	events := []event{named("response.output_item.added", object{"output_index": index, "item": empty})}
	add := func(name string, data object) {
		data["output_index"], data["item_id"] = index, item["id"]
		events = append(events, named("response."+name, data))
	}
	spell := func(field, partName, textName string) {
		whole := item[field].([]object)[0]
		blank := maps.Clone(whole)
		empty[field], blank["text"] = []object{}, ""
		at := field + "_index"
		add(partName+".added", object{at: 0, "part": blank})
		for _, word := range words(whole["text"].(string)) {
			add(textName+".delta", object{at: 0, "delta": word})
			events[len(events)-1].word = true
		}
		add(textName+".done", object{at: 0, "text": whole["text"]})
		add(partName+".done", object{at: 0, "part": whole})
	}
	switch item["type"] {
	case "reasoning":
		delete(empty, "encrypted_content")
		spell("summary", "reasoning_summary_part", "reasoning_summary_text")
	case "message":
		empty["status"] = "in_progress"
		spell("content", "content_part", "output_text")
	case "function_call":
		empty["status"], empty["arguments"] = "in_progress", ""
		for _, half := range halves(item["arguments"].(string)) {
			add("function_call_arguments.delta", object{"delta": half})
		}
		add("function_call_arguments.done", object{"name": item["name"], "arguments": item["arguments"]})
	}
	return append(events, named("response.output_item.done", object{"output_index": index, "item": item}))
}

func (responses) items(r reply) []object {
	var items []object
	if r.Reasoning != "" {
		items = append(items, object{
			"type": "reasoning", "id": r.id("rs"), "encrypted_content": sign(r.request.Model, r.Reasoning),
			"summary": []object{{"type": "summary_text", "text": r.Reasoning}},
		})
	}
	if r.Text != "" {
		items = append(items, object{
			"type": "message", "id": r.id("msg"), "role": "assistant", "status": "completed",
			"content": []object{{"type": "output_text", "text": r.Text, "annotations": []object{}}},
		})
	}
	for i, call := range r.Calls {
		items = append(items, object{
			"type": "function_call", "id": fmt.Sprintf("%s_%d", r.id("fc"), i), "status": "completed",
			"call_id": r.callID(i), "name": call.Name, "arguments": call.arguments(),
		})
	}
	return items
}

func (f responses) whole(r reply) object {
	body := f.envelope(r, "completed", f.items(r))
	if r.Truncated {
		body["status"], body["incomplete_details"] = "incomplete", object{"reason": "max_output_tokens"}
	}
	u := r.usage()
	body["usage"] = object{
		"input_tokens": u.Input + u.Cached, "input_tokens_details": object{"cached_tokens": u.Cached},
		"output_tokens": u.Output, "output_tokens_details": object{"reasoning_tokens": 0},
		"total_tokens": u.Input + u.Cached + u.Output,
	}
	return body
}

func (responses) envelope(r reply, status string, items []object) object {
	return object{
		"id": r.id("resp"), "object": "response", "created_at": r.request.At.Unix(), "model": r.request.Model,
		"status": status, "output": nonNil(items), "error": nil, "incomplete_details": nil, "usage": nil,
	}
}

func (responses) failure(status int, code, message string) object {
	return completions{}.failure(status, code, message)
}
