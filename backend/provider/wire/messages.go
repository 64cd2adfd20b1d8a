package wire

import (
	"cmp"
	"encoding/json"
	"net/http"
	"slices"
	"strings"

	"hermes/backend/chat"
)

// Messages is Anthropic's format. It needs a Request's MaxTokens to be set.
type Messages struct{}

// Name implements Format.
func (Messages) Name() string { return "anthropic_messages" }

// URLs implements Format. The base is written with or without its /v1.
func (Messages) URLs(base string) (complete, models string) {
	base = strings.TrimSuffix(base, "/v1")
	return base + "/v1/messages", base + "/v1/models"
}

// Authorize implements Format.
func (Messages) Authorize(h http.Header, key string) {
	h.Set("Anthropic-Version", "2023-06-01")
	if key != "" {
		h.Set("X-Api-Key", key)
	}
}

func (Messages) validID(id string) bool { return isPlain(id) }

type messagesBody struct {
	Model        string         `json:"model"`
	Tools        []messagesTool `json:"tools,omitempty"`
	System       []contentBlock `json:"system,omitempty"`
	Stream       bool           `json:"stream"`
	MaxTokens    int            `json:"max_tokens"`
	Thinking     thinkingParam  `json:"thinking,omitzero"`
	OutputConfig reasoningParam `json:"output_config,omitzero"`
}

type thinkingParam struct {
	Type    string `json:"type"`
	Budget  int    `json:"budget_tokens,omitempty"`
	Display string `json:"display,omitempty"`
}

type messagesTool struct {
	Name        string          `json:"name"`
	Description string          `json:"description,omitempty"`
	InputSchema json.RawMessage `json:"input_schema"`
}

type turn struct {
	Role string `json:"role"`
	// Content holds contentBlocks and replayed blocks.
	Content []any `json:"content"`
}

type contentBlock struct {
	Type         string          `json:"type"`
	Text         string          `json:"text,omitempty"`
	Source       *imageSource    `json:"source,omitempty"`
	ID           string          `json:"id,omitempty"`
	Name         string          `json:"name,omitempty"`
	Input        json.RawMessage `json:"input,omitempty"`
	ToolUseID    string          `json:"tool_use_id,omitempty"`
	Content      []contentBlock  `json:"content,omitempty"`
	IsError      bool            `json:"is_error,omitempty"`
	CacheControl *typed          `json:"cache_control,omitempty"`
}

type imageSource struct {
	Type      string `json:"type"`
	MediaType string `json:"media_type"`
	Data      []byte `json:"data"`
}

func (Messages) body(r Request) envelope {
	body := messagesBody{Model: r.Model, Stream: true, MaxTokens: r.MaxTokens}
	for _, t := range r.Tools {
		body.Tools = append(body.Tools, messagesTool{t.Name, t.Description, schemaOf(t)})
	}
	if !blank(r.System) {
		body.System = []contentBlock{{Type: "text", Text: r.System}}
		if r.caches() {
			body.System[0].CacheControl = ephemeral() // it covers the tools too
		}
	}
	switch level := r.level(r.Effort); {
	case level == "":
	case r.AdaptiveThinking && level == "none":
		body.Thinking.Type = "disabled"
	case r.AdaptiveThinking:
		body.Thinking.Type, body.OutputConfig.Effort = "adaptive", level
		if !r.NoSummary {
			body.Thinking.Display = "summarized"
		}
	default:
		if budget := thinkingBudget(level, r.MaxTokens); budget > 0 && !beganWithoutThinking(r.Messages) {
			body.Thinking = thinkingParam{Type: "enabled", Budget: budget}
		}
	}
	return envelope{fields: body, list: "messages"}
}

// beganWithoutThinking reports whether the run of tool calls in progress has
// no thinking at its start. Budgeted thinking cannot be turned on midway.
func beganWithoutThinking(history []chat.Message) bool {
	without := false
	for _, m := range slices.Backward(history) {
		if m.Role != chat.Assistant {
			continue
		}
		if len(m.Calls) == 0 || m.Replay != nil {
			return without && len(m.Calls) == 0
		}
		without = true
	}
	return without
}

func (Messages) entries(_ Dialect, round []chat.Message, marked bool) (out []any) {
	user := turn{Role: "user"}
	for i, m := range round {
		if m.Role == chat.Assistant {
			out = append(out, turn{"assistant", assistantBlocks(m)})
			continue
		}
		blocks := userBlocks(m)
		if marked && i+1 == len(round) {
			blocks[len(blocks)-1].CacheControl = ephemeral()
		}
		for _, block := range blocks {
			user.Content = append(user.Content, block)
		}
	}
	return append(out, user)
}

func userBlocks(m chat.Message) []contentBlock {
	var blocks []contentBlock
	for _, img := range m.Images {
		blocks = append(blocks, contentBlock{Type: "image", Source: &imageSource{"base64", img.MediaType, img.Data}})
	}
	if m.Text != "" {
		blocks = append(blocks, contentBlock{Type: "text", Text: m.Text})
	}
	if m.Role == chat.Tool {
		return []contentBlock{{Type: "tool_result", ToolUseID: m.CallID, Content: blocks, IsError: m.Failed}}
	}
	return blocks
}

func assistantBlocks(m chat.Message) []any {
	var blocks []any
	for _, p := range pieces(m) {
		switch {
		case p.block != nil:
			blocks = append(blocks, p.block)
		case p.call != nil:
			blocks = append(blocks, contentBlock{Type: "tool_use", ID: p.call.ID, Name: p.call.Name, Input: json.RawMessage(p.call.Args)})
		case p.text != "":
			blocks = append(blocks, contentBlock{Type: "text", Text: p.text})
		}
	}
	return blocks
}

// replyBlock is a block of a reply, or a delta to one.
type replyBlock struct {
	Type        string          `json:"type"`
	Text        string          `json:"text"`
	Thinking    string          `json:"thinking"`
	Signature   string          `json:"signature"`
	Data        string          `json:"data"`
	ID          string          `json:"id"`
	Name        string          `json:"name"`
	Input       json.RawMessage `json:"input"`
	PartialJSON string          `json:"partial_json"`
	StopReason  string          `json:"stop_reason"`
}

type messagesUsage struct {
	Input      int `json:"input_tokens"`
	Output     int `json:"output_tokens"`
	CacheRead  int `json:"cache_read_input_tokens"`
	CacheWrite int `json:"cache_creation_input_tokens"`
	Details    struct {
		Thinking int `json:"thinking_tokens"`
	} `json:"output_tokens_details"`
}

type messagesReply struct {
	Content    []replyBlock  `json:"content"`
	StopReason string        `json:"stop_reason"`
	Usage      messagesUsage `json:"usage"`
}

// openBlock is a block whose deltas are still arriving.
type openBlock struct {
	replyBlock
	index          int
	thinking, args strings.Builder
}

type messagesDecoder struct {
	*builder
	open []*openBlock
}

func (Messages) decoder(b *builder) decoder { return &messagesDecoder{builder: b} }

func (d *messagesDecoder) event(name string, data []byte) (bool, error) {
	var e struct {
		Type    string          `json:"type"`
		Index   int             `json:"index"`
		Message messagesReply   `json:"message"`
		Block   replyBlock      `json:"content_block"`
		Delta   replyBlock      `json:"delta"`
		Usage   messagesUsage   `json:"usage"`
		Error   json.RawMessage `json:"error"`
	}
	if err := parse(data, &e); err != nil {
		return false, err
	}
	if present(e.Error) {
		return false, ParseFault(data)
	}
	switch cmp.Or(e.Type, name) {
	case "message_start":
		d.tally(e.Message.Usage)
	case "content_block_start":
		d.start(e.Index, e.Block)
	case "content_block_delta":
		d.extend(e.Index, e.Delta)
	case "content_block_stop":
		d.end(e.Index)
	case "message_delta":
		d.tally(e.Usage)
		if e.Delta.StopReason != "" {
			d.stop(e.Delta.StopReason)
		}
	case "message_stop":
		d.stop("")
		return true, nil
	}
	return false, nil
}

func (d *messagesDecoder) whole(data []byte) error {
	var reply messagesReply
	if err := parse(data, &reply); err != nil {
		return err
	}
	if reply.Content == nil {
		return ParseFault(data)
	}
	for i, block := range reply.Content {
		d.start(i, block)
		d.end(i)
	}
	d.tally(reply.Usage)
	d.stop(reply.StopReason)
	return nil
}

func (d *messagesDecoder) start(index int, block replyBlock) {
	d.end(index)
	if block.Type == "thinking" {
		d.paragraph()
	}
	d.open = append(d.open, &openBlock{replyBlock: block, index: index})
	d.extend(index, replyBlock{Text: block.Text, Thinking: block.Thinking})
}

func (d *messagesDecoder) find(index int) int {
	return slices.IndexFunc(d.open, func(b *openBlock) bool { return b.index == index })
}

func (d *messagesDecoder) extend(index int, delta replyBlock) {
	d.write(delta.Text)
	d.think(delta.Thinking)
	if i := d.find(index); i >= 0 {
		d.open[i].thinking.WriteString(delta.Thinking)
		d.open[i].args.WriteString(delta.PartialJSON)
		d.open[i].Signature += delta.Signature
	}
}

func (d *messagesDecoder) end(index int) {
	i := d.find(index)
	if i < 0 {
		return
	}
	b := d.open[i]
	d.open = slices.Delete(d.open, i, i+1)
	switch b.Type {
	case "text":
		d.endText("")
	case "thinking":
		d.blocks = append(d.blocks, map[string]string{"type": b.Type, "thinking": b.thinking.String(), "signature": b.Signature})
	case "redacted_thinking":
		d.blocks = append(d.blocks, map[string]string{"type": b.Type, "data": b.Data})
	case "tool_use":
		c := d.calls.open(nil)
		c.id, c.name = b.ID, b.Name
		c.args.WriteString(b.args.String())
		if c.args.Len() == 0 && present(b.Input) {
			c.args.Write(b.Input)
		}
		d.blocks = append(d.blocks, slot{Slot: callSlot})
	}
}

func (d *messagesDecoder) stop(reason string) {
	for len(d.open) > 0 {
		d.end(d.open[0].index)
	}
	switch reason {
	case "max_tokens", "model_context_window_exceeded":
		d.Truncated = true
	case "refusal":
		d.Refused = true
	}
	d.Finished = true
}

// tally takes running totals, of which each event may hold only some.
func (d *messagesDecoder) tally(u messagesUsage) {
	d.Usage = chat.Usage{
		Input:      cmp.Or(u.Input, d.Usage.Input),
		CacheRead:  cmp.Or(u.CacheRead, d.Usage.CacheRead),
		CacheWrite: cmp.Or(u.CacheWrite, d.Usage.CacheWrite),
		Output:     cmp.Or(u.Output, d.Usage.Output),
		Reasoning:  cmp.Or(u.Details.Thinking, d.Usage.Reasoning),
	}
}
