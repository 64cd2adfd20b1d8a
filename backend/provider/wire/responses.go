package wire

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"hermes/backend/chat"
)

// Responses is OpenAI's newer format. Nothing is stored on the server, so
// reasoning comes back encrypted and is sent again with each request.
type Responses struct{ bearer }

// Name implements Format.
func (Responses) Name() string { return "codex_responses" }

// URLs implements Format.
func (Responses) URLs(base string) (complete, models string) {
	return base + "/responses", base + "/models"
}

type responsesBody struct {
	Model           string          `json:"model"`
	Instructions    string          `json:"instructions,omitempty"`
	Tools           []responsesTool `json:"tools,omitempty"`
	Stream          bool            `json:"stream"`
	Store           bool            `json:"store"`
	Include         []string        `json:"include,omitempty"`
	Reasoning       reasoningParam  `json:"reasoning,omitzero"`
	MaxOutputTokens int             `json:"max_output_tokens,omitempty"`
	PromptCacheKey  string          `json:"prompt_cache_key,omitempty"`
}

type reasoningParam struct {
	Effort  string `json:"effort"`
	Summary string `json:"summary,omitempty"`
}

type responsesTool struct {
	Type string `json:"type"`
	chat.ToolSchema
	// Strict is on unless stated, and would make every parameter required.
	Strict bool `json:"strict"`
}

type inputItem struct {
	Type  string `json:"type"`
	Role  string `json:"role,omitempty"`
	Phase string `json:"phase,omitempty"`
	// Content and Output are a string or a []itemPart.
	Content   any    `json:"content,omitempty"`
	Output    any    `json:"output,omitempty"`
	CallID    string `json:"call_id,omitempty"`
	Name      string `json:"name,omitempty"`
	Arguments string `json:"arguments,omitempty"`
}

type itemPart struct {
	Type     string `json:"type"`
	Text     string `json:"text,omitempty"`
	Refusal  string `json:"refusal,omitempty"`
	ImageURL string `json:"image_url,omitempty"`
	Detail   string `json:"detail,omitempty"`
}

func (Responses) body(r Request) envelope {
	const leastOutput, longestKey = 16, 64 // the format's own bounds
	body := responsesBody{Model: r.Model, Instructions: r.System, Stream: true}
	for _, t := range r.Tools {
		t.Parameters = schemaOf(t)
		body.Tools = append(body.Tools, responsesTool{Type: "function", ToolSchema: t})
	}
	if r.MaxTokens > 0 {
		body.MaxOutputTokens = max(r.MaxTokens, leastOutput)
	}
	if !r.NoCacheKey {
		body.PromptCacheKey = r.CacheKey[:min(len(r.CacheKey), longestKey)]
	}
	if !r.NoEncrypted {
		body.Include = []string{"reasoning.encrypted_content"}
	}
	level := r.level(r.Effort)
	body.Reasoning.Effort = level
	if level != "" && level != "none" && !r.NoSummary {
		body.Reasoning.Summary = "auto"
	}
	return envelope{fields: body, list: "input"}
}

func (Responses) entries(_ Dialect, round []chat.Message, _ bool) (out []any) {
	for _, m := range round {
		out = append(out, inputItems(m)...)
	}
	return out
}

func inputItems(m chat.Message) []any {
	switch m.Role {
	case chat.User:
		return []any{inputItem{Type: "message", Role: "user", Content: itemContent(m)}}
	case chat.Tool:
		return []any{inputItem{Type: "function_call_output", CallID: m.CallID, Output: itemContent(m)}}
	}
	var items []any
	for _, p := range pieces(m) {
		switch {
		case p.block != nil:
			items = append(items, p.block)
		case p.call != nil:
			items = append(items, inputItem{Type: "function_call", CallID: p.call.ID, Name: p.call.Name, Arguments: p.call.Args})
		case p.text != "":
			items = append(items, inputItem{Type: "message", Role: "assistant", Phase: p.phase, Content: p.text})
		}
	}
	return items
}

func itemContent(m chat.Message) any {
	if len(m.Images) == 0 {
		return m.Text
	}
	var parts []itemPart
	for _, img := range m.Images {
		parts = append(parts, itemPart{Type: "input_image", ImageURL: dataURL(img), Detail: "auto"})
	}
	if m.Text != "" {
		parts = append(parts, itemPart{Type: "input_text", Text: m.Text})
	}
	return parts
}

type outputItem struct {
	Type      string          `json:"type"`
	Phase     string          `json:"phase"`
	Content   []itemPart      `json:"content"`
	Summary   json.RawMessage `json:"summary"`
	Encrypted string          `json:"encrypted_content"`
	CallID    string          `json:"call_id"`
	Name      string          `json:"name"`
	Arguments argsText        `json:"arguments"`
}

type response struct {
	Status     string          `json:"status"`
	Output     []outputItem    `json:"output"`
	Usage      *openAIUsage    `json:"usage"`
	Error      json.RawMessage `json:"error"`
	Incomplete struct {
		Reason string `json:"reason"`
	} `json:"incomplete_details"`
}

// openItem is an item of the output that has begun and not ended.
type openItem struct {
	outputItem
	args strings.Builder
}

// responsesDecoder takes each item from the first place that has it whole. The
// format states it three times (deltas, the item, the response), and servers
// leave out any of them, or do not number the items.
type responsesDecoder struct {
	*builder
	open map[int]*openItem
	// ended counts the items taken so far, by type.
	ended map[string]int
	// spoke and thought are set once the current item of that type has had a delta.
	spoke, thought bool
}

func (Responses) decoder(b *builder) decoder {
	return &responsesDecoder{builder: b, open: map[int]*openItem{}, ended: map[string]int{}}
}

func (d *responsesDecoder) event(name string, data []byte) (bool, error) {
	var e struct {
		Type     string          `json:"type"`
		Index    int             `json:"output_index"`
		Delta    string          `json:"delta"`
		Item     outputItem      `json:"item"`
		Response response        `json:"response"`
		Error    json.RawMessage `json:"error"`
	}
	if err := parse(data, &e); err != nil {
		return false, err
	}
	if e.Type == "error" || present(e.Error) {
		return false, ParseFault(data)
	}
	switch kind := strings.TrimPrefix(cmp.Or(e.Type, name), "response."); kind {
	case "output_item.added":
		d.open[e.Index] = &openItem{outputItem: e.Item}
	case "output_text.delta", "refusal.delta":
		d.spoke = true
		d.write(e.Delta)
	case "reasoning_summary_part.added":
		d.paragraph()
	case "reasoning_summary_text.delta", "reasoning_text.delta":
		d.thought = true
		d.think(e.Delta)
	case "function_call_arguments.delta":
		if item := d.open[e.Index]; item != nil {
			item.args.WriteString(e.Delta)
		}
	case "output_item.done":
		d.end(e.Index, e.Item)
	case "completed", "incomplete", "failed":
		e.Response.Status = cmp.Or(e.Response.Status, kind)
		return true, d.stop(e.Response)
	}
	return false, nil
}

func (d *responsesDecoder) whole(data []byte) error {
	var r response
	if err := parse(data, &r); err != nil {
		return err
	}
	if r.Output == nil {
		return ParseFault(data)
	}
	return d.stop(r)
}

func (d *responsesDecoder) end(index int, item outputItem) {
	if open := d.open[index]; open != nil && open.Type == item.Type {
		item.Arguments = cmp.Or(item.Arguments, argsText(open.args.String()))
		delete(d.open, index)
	}
	d.ended[item.Type]++
	switch item.Type {
	case "message":
		if !d.spoke {
			for _, part := range item.Content {
				d.write(part.Text + part.Refusal)
			}
		}
		d.endText(item.Phase)
		d.spoke = false
	case "reasoning":
		d.endReasoning(item)
		d.thought = false
	case "function_call":
		c := d.calls.open(nil)
		c.id, c.name = item.CallID, item.Name
		c.args.WriteString(string(item.Arguments))
		d.blocks = append(d.blocks, slot{Slot: callSlot})
	}
}

func (d *responsesDecoder) endReasoning(item outputItem) {
	var summary []itemPart
	if json.Unmarshal(item.Summary, &summary) != nil || summary == nil {
		item.Summary = json.RawMessage("[]")
	}
	if !d.thought {
		for _, part := range slices.Concat(summary, item.Content) {
			d.paragraph()
			d.think(part.Text)
		}
	}
	if item.Encrypted != "" {
		// The id stays out: it would send the server looking for a stored item.
		d.blocks = append(d.blocks, map[string]any{"type": item.Type, "summary": item.Summary, "encrypted_content": item.Encrypted})
	}
}

func (d *responsesDecoder) stop(r response) error {
	if present(r.Error) {
		return ParseFault(r.Error)
	}
	if r.Status == "failed" {
		return &Fault{Message: "the response failed"}
	}
	listed := map[string]int{}
	for i, item := range r.Output {
		if listed[item.Type]++; listed[item.Type] > d.ended[item.Type] {
			d.end(i, item)
		}
	}
	for _, i := range slices.Sorted(maps.Keys(d.open)) {
		if item := d.open[i].outputItem; listed[item.Type] == 0 {
			d.end(i, item)
		}
	}
	d.count(r.Usage)
	d.Refused = r.Incomplete.Reason == "content_filter"
	d.Truncated = r.Status == "incomplete" && !d.Refused
	d.Finished = true
	return nil
}
