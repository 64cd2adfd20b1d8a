package wire

import (
	"cmp"
	"encoding/json"

	"hermes/backend/chat"
)

// ChatCompletions is OpenAI's older format, which nearly every server imitates.
type ChatCompletions struct{ bearer }

// Name implements Format.
func (ChatCompletions) Name() string { return "chat_completions" }

// URLs implements Format.
func (ChatCompletions) URLs(base string) (complete, models string) {
	return base + "/chat/completions", base + "/models"
}

type completionsBody struct {
	Model               string          `json:"model"`
	Tools               []functionTool  `json:"tools,omitempty"`
	Stream              bool            `json:"stream"`
	StreamOptions       map[string]bool `json:"stream_options,omitempty"`
	MaxTokens           int             `json:"max_tokens,omitempty"`
	MaxCompletionTokens int             `json:"max_completion_tokens,omitempty"`
	ReasoningEffort     string          `json:"reasoning_effort,omitempty"`
	Reasoning           reasoningParam  `json:"reasoning,omitzero"`
	Thinking            typed           `json:"thinking,omitzero"`
}

type functionTool struct {
	Type     string          `json:"type"`
	Function chat.ToolSchema `json:"function"`
}

type chatMessage struct {
	Role string `json:"role"`
	// Content is a string or a []chatPart.
	Content          any               `json:"content"`
	ReasoningContent string            `json:"reasoning_content,omitempty"`
	ReasoningDetails []json.RawMessage `json:"reasoning_details,omitempty"`
	ToolCalls        []chatCall        `json:"tool_calls,omitempty"`
	ToolCallID       string            `json:"tool_call_id,omitempty"`
}

type chatPart struct {
	Type     string `json:"type"`
	Text     string `json:"text,omitempty"`
	ImageURL struct {
		URL string `json:"url"`
	} `json:"image_url,omitzero"`
	CacheControl *typed `json:"cache_control,omitempty"`
}

type chatCall struct {
	Index    *int   `json:"index,omitempty"`
	ID       string `json:"id"`
	Type     string `json:"type"`
	Function struct {
		Name      string   `json:"name"`
		Arguments argsText `json:"arguments"`
	} `json:"function"`
	Extra struct {
		Google struct {
			Signature string `json:"thought_signature"`
		} `json:"google"`
	} `json:"extra_content,omitzero"`
}

func (ChatCompletions) body(r Request) envelope {
	body := completionsBody{Model: r.Model, Stream: true}
	for _, t := range r.Tools {
		t.Parameters = schemaOf(t)
		body.Tools = append(body.Tools, functionTool{"function", t})
	}
	if !r.NoStreamOptions {
		body.StreamOptions = map[string]bool{"include_usage": true}
	}
	if r.CompletionTokens {
		body.MaxCompletionTokens = r.MaxTokens
	} else {
		body.MaxTokens = r.MaxTokens
	}
	switch level := r.level(r.Effort); {
	case r.Effort == "":
	case r.ThinkingSwitch && r.Effort == "none":
		body.Thinking.Type = "disabled"
	case r.ThinkingSwitch:
		body.Thinking.Type, body.ReasoningEffort = "enabled", level
	case r.NestedEffort:
		body.Reasoning.Effort = level
	default:
		body.ReasoningEffort = level
	}
	env := envelope{fields: body, list: "messages"}
	if r.System != "" {
		env.opening = []any{chatMessage{Role: "system", Content: chatContent(r.Dialect, r.System, nil, r.caches())}}
	}
	return env
}

func (ChatCompletions) entries(d Dialect, round []chat.Message, marked bool) (out []any) {
	// A result cannot hold images, so they wait for the end of its batch.
	var images []chat.Image
	for i, m := range round {
		last := i+1 == len(round)
		switch m.Role {
		case chat.Assistant:
			out = append(out, chatAssistant(d, m))
		case chat.User:
			out = append(out, chatMessage{Role: "user", Content: chatContent(d, m.Text, m.Images, marked && last)})
		case chat.Tool:
			out = append(out, chatMessage{Role: "tool", ToolCallID: m.CallID, Content: chatContent(d, m.Text, nil, marked && last)})
			images = append(images, m.Images...)
		}
		if len(images) > 0 && (last || round[i+1].Role != chat.Tool) {
			out = append(out, chatMessage{Role: "user", Content: chatContent(d, "[Images from the results above]", images, false)})
			images = nil
		}
	}
	return out
}

// chatContent is a plain string where it can be, as simple servers know nothing
// else. Where cache marks are in use it never is, so that a message keeps its
// shape when the mark moves on.
func chatContent(d Dialect, text string, images []chat.Image, mark bool) any {
	if len(images) == 0 && !d.CacheMarks {
		return text
	}
	var parts []chatPart
	for _, img := range images {
		part := chatPart{Type: "image_url"}
		part.ImageURL.URL = dataURL(img)
		parts = append(parts, part)
	}
	if text != "" {
		part := chatPart{Type: "text", Text: text}
		if mark {
			part.CacheControl = ephemeral()
		}
		parts = append(parts, part)
	}
	return parts
}

func chatAssistant(d Dialect, m chat.Message) chatMessage {
	out := chatMessage{Role: "assistant"}
	if m.Text != "" {
		out.Content = m.Text
	}
	for _, p := range pieces(m) {
		switch {
		case p.block != nil:
			out.ReasoningDetails = append(out.ReasoningDetails, p.block)
		case p.reasoning != "" && !d.NoReasoningContent:
			out.ReasoningContent = p.reasoning
		case p.call != nil:
			c := chatCall{ID: p.call.ID, Type: "function"}
			c.Function.Name, c.Function.Arguments = p.call.Name, argsText(p.call.Args)
			c.Extra.Google.Signature = p.call.Signature
			out.ToolCalls = append(out.ToolCalls, c)
		}
	}
	if d.NeedsReasoning && !d.NoReasoningContent {
		out.ReasoningContent = cmp.Or(out.ReasoningContent, " ") // an empty one counts as missing
	}
	if d.NeedsSignature && len(m.Calls) > 0 && m.Calls[0].Signature == "" {
		// Google's stand-in for calls that another model made.
		out.ToolCalls[0].Extra.Google.Signature = "skip_thought_signature_validator"
	}
	return out
}

type chatChunk struct {
	Choices []struct {
		Delta        chatDelta       `json:"delta"`
		Message      *chatDelta      `json:"message"`
		FinishReason string          `json:"finish_reason"`
		Error        json.RawMessage `json:"error"`
	} `json:"choices"`
	Usage        *openAIUsage    `json:"usage"`
	Object       string          `json:"object"`
	Fingerprint  string          `json:"system_fingerprint"`
	Error        json.RawMessage `json:"error"`
	ErrorMessage string          `json:"error_message"`
}

type chatDelta struct {
	Content          chatText         `json:"content"`
	Refusal          string           `json:"refusal"`
	Reasoning        string           `json:"reasoning"`
	ReasoningContent string           `json:"reasoning_content"`
	ReasoningDetails []map[string]any `json:"reasoning_details"`
	ToolCalls        []chatCall       `json:"tool_calls"`
}

func (d chatDelta) empty() bool {
	return d.Content == "" && d.Refusal+d.Reasoning+d.ReasoningContent == "" && len(d.ToolCalls)+len(d.ReasoningDetails) == 0
}

// chatText is content, which should be a string but may be a list of parts.
type chatText string

func (t *chatText) UnmarshalJSON(data []byte) error {
	if data[0] != '[' {
		return Unmarshal(data, (*string)(t))
	}
	var parts []chatPart
	err := Unmarshal(data, &parts)
	for _, p := range parts {
		*t += chatText(p.Text)
	}
	return err
}

type chatDecoder struct {
	*builder
	// detail is the entry of reasoning_details that is still arriving.
	detail           map[string]any
	reasoningContent bool
	// chosen is set once there has been a choice, which no error body has.
	chosen bool
}

func (ChatCompletions) decoder(b *builder) decoder { return &chatDecoder{builder: b} }

func (d *chatDecoder) event(_ string, data []byte) (bool, error) {
	var chunk chatChunk
	if err := parse(data, &chunk); err != nil {
		return false, err
	}
	if data[0] == '[' || present(chunk.Error) || chunk.ErrorMessage != "" || chunk.Object == "error" {
		return false, ParseFault(data)
	}
	d.count(chunk.Usage)
	d.Fingerprint = cmp.Or(chunk.Fingerprint, d.Fingerprint)
	if len(chunk.Choices) == 0 {
		return false, nil
	}
	choice := chunk.Choices[0]
	if d.chosen = true; present(choice.Error) {
		return false, ParseFault(choice.Error)
	}
	delta := choice.Delta
	// A stream may repeat the message so far beside a delta, or have it in place of any.
	if m := choice.Message; m != nil && delta.empty() && d.text.Len() == 0 && len(d.calls) == 0 {
		if delta = *m; d.reasoning.Len() > 0 {
			delta.Reasoning, delta.ReasoningContent, delta.ReasoningDetails = "", "", nil
		}
		for i := range delta.ToolCalls {
			delta.ToolCalls[i].Index = &i
		}
	}
	d.add(delta)
	return false, d.stop(choice.FinishReason)
}

func (d *chatDecoder) whole(data []byte) error {
	if _, err := d.event("", data); err != nil {
		return err
	}
	if !d.chosen {
		return ParseFault(data)
	}
	d.Finished = true
	return nil
}

func (d *chatDecoder) add(delta chatDelta) {
	d.think(cmp.Or(delta.ReasoningContent, delta.Reasoning))
	if delta.ReasoningContent != "" && !d.reasoningContent {
		d.reasoningContent = true
		d.blocks = append(d.blocks, slot{Slot: reasoningSlot})
	}
	for _, detail := range delta.ReasoningDetails {
		d.addDetail(detail)
	}
	d.write(string(delta.Content) + delta.Refusal)
	for _, c := range delta.ToolCalls {
		d.calls.add(fragment{c.Index, c.ID, c.Function.Name, string(c.Function.Arguments), c.Extra.Google.Signature})
	}
}

// addDetail joins the streamed pieces of a reasoning block, because its
// signature covers the whole text.
func (d *chatDecoder) addDetail(piece map[string]any) {
	kind, _ := piece["type"].(string)
	index, _ := piece["index"].(float64)
	openIndex, _ := d.detail["index"].(float64)
	signature, _ := d.detail["signature"].(string)
	if piece == nil {
		return
	}
	if d.detail["type"] != kind || index != openIndex || signature != "" || kind == "reasoning.encrypted" {
		d.detail = piece
		d.blocks = append(d.blocks, piece)
		return
	}
	for name, value := range piece {
		more, _ := value.(string)
		if name == "text" || name == "summary" {
			before, _ := d.detail[name].(string)
			d.detail[name] = before + more
		} else if more != "" {
			d.detail[name] = more
		}
	}
}

// stop notes why the reply ended. Whether there are calls to run is not taken
// from the reason, which is often wrong about that.
func (d *chatDecoder) stop(reason string) error {
	switch reason {
	case "":
		return nil
	case "error", "network_error", "insufficient_system_resource":
		return &Fault{Message: "the model stopped with " + reason}
	case "length", "max_tokens", "model_context_window_exceeded":
		d.Truncated = true
	case "content_filter":
		d.Refused = true
	}
	d.Finished = true
	return nil
}
