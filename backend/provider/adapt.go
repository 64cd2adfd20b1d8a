package provider

import (
	"bytes"
	"cmp"
	"regexp"
	"strconv"
	"strings"

	"hermes/backend/provider/wire"
)

// Output allowances, in tokens.
const (
	// The Messages format demands an allowance. It gets the model's limit up to
	// mostOutput, or usualOutput if that limit is unknown.
	usualOutput = 16_384
	mostOutput  = 64_000
	// With less room than leastOutput, a conversation counts as overflowing.
	leastOutput = 1024
)

// A plan is a request together with what has been learned about its server.
type plan struct {
	wire.Request
	// outputCap is the most that the server allows as MaxTokens, if it has said.
	outputCap int
	refused   refused
	encoder   *Encoder
}

// A lesson is the part of a plan that holds for later requests too.
type lesson struct {
	dialect   wire.Dialect
	outputCap int
}

func (c *Client) plan(r Route, req Request, info ModelInfo) plan {
	known, ok := c.lessons.get(r.origin())
	if !ok {
		known.dialect = dialectOf(r)
	}
	if info.Vision != nil {
		known.dialect.NoImages = !*info.Vision || known.dialect.NoImages && r.facts.SupportsVision == nil
	}
	allowance := cmp.Or(req.MaxTokens, r.facts.MaxTokens)
	if allowance == 0 && r.format == (wire.Messages{}) {
		allowance = min(cmp.Or(info.MaxOutput, usualOutput), mostOutput)
	}
	refused, _ := c.refusals.get(r.origin() + " " + req.CacheKey)
	return plan{outputCap: known.outputCap, refused: refused, encoder: cmp.Or(req.Encoder, new(Encoder)), Request: wire.Request{
		Model: r.Model, System: req.System, Messages: refused.strip(req.Messages), Tools: req.Tools,
		Effort: req.Effort, CacheKey: req.CacheKey,
		MaxTokens: min(allowance, cmp.Or(known.outputCap, info.MaxOutput, allowance)),
		Origin:    r.origin(), Extra: r.extraBody, Dialect: known.dialect,
	}}
}

// remember keeps the changes to a plan for later requests.
func (c *Client) remember(p plan) {
	c.lessons.set(p.Origin, lesson{p.Dialect, p.outputCap})
	if p.CacheKey != "" && p.refused != (refused{}) {
		c.refusals.set(p.Origin+" "+p.CacheKey, p.refused)
	}
}

// dialectOf is the vendor's dialect, narrowed by what is known of the model.
func dialectOf(r Route) wire.Dialect {
	d := r.vendor.dialect
	claude := strings.Contains(strings.ToLower(r.Model), "claude")
	model, known := bundledModel(r.Model)
	if r.format == (wire.Messages{}) {
		// A Claude that the table lacks is newer than it.
		d = wire.Dialect{CacheMarks: true, AdaptiveThinking: claude && (!known || model.adaptive)}
		if d.AdaptiveThinking {
			d.Levels = strings.Fields(cmp.Or(model.levels, "none low medium high xhigh max"))
		}
	}
	d.CacheMarks = d.CacheMarks || claude && r.vendor.cachesClaude
	if model.noReasoning {
		d.NoLevels, d.NoEncrypted = true, true
	}
	return d
}

// A remedy changes a request that was rejected with any of some words.
type remedy struct {
	words []string
	apply func(*plan)
}

// remedies are in order of how exact their words are.
func remedies() []remedy {
	on := func(apply func(*plan), words ...string) remedy { return remedy{words, apply} }
	return []remedy{
		on(func(p *plan) { p.NoStreamOptions = true }, "stream_options", "include_usage"),
		on(func(p *plan) { p.NoCacheKey = true }, "prompt_cache_key"),
		on(func(p *plan) { p.CacheMarks = false }, "cache_control"),
		on(func(p *plan) { p.CompletionTokens = true }, "use 'max_completion_tokens'", "use max_completion_tokens"),
		on(func(p *plan) { p.NeedsReasoning = true }, "must be passed back", "reasoning_content is missing", "missing `reasoning_content`"),
		on(func(p *plan) { p.NoReasoningContent = true }, "reasoning_content"),
		on(func(p *plan) { p.NeedsSignature = true }, "missing a thought_signature"),
		on(func(p *plan) { p.NoEncrypted = true }, "encrypted content is not supported", "reasoning.encrypted_content", "'include'"),
		on((*plan).dropReasoning, "signature", "encrypted", "redacted_thinking", "thinking block", "`thinking` block", "reasoning_details"),
		on(func(p *plan) { p.NoSummary = true }, "reasoning.summary", "reasoning summaries", "display"),
		on(func(p *plan) { p.AdaptiveThinking = true }, `use "thinking.type.adaptive"`),
		on(func(p *plan) { p.AdaptiveThinking, p.Levels = false, nil }, "adaptive thinking is not supported", "tag 'adaptive'"),
		on(func(p *plan) { p.RefuseEffort(p.Effort) }, "effort", "reasoning", "think"),
		on(func(p *plan) { p.ThinkingSwitch = false }, "thinking"),
		on(func(p *plan) { p.NoImages = true }, "support image", "support vision", "image input", "image_url is only supported",
			"variant `image_url`", "not a multimodal"),
		on((*plan).dropImages, "image"),
	}
}

// adapt looks for a change to the request that answers the server's complaint,
// and returns the new body. It returns nil if there is none.
func (p *plan) adapt(format wire.Format, sent []byte, e *Error) []byte {
	var changes []func(*plan)
	if e.Kind == Overflow || e.Kind == Rejected {
		changes = append(changes, func(p *plan) { p.lowerAllowance(e) })
	}
	// Some servers report a parameter that they lack as a 404 or a 500.
	if e.Kind == Rejected || e.Status != 0 && containsAny(e.words, "not support", "unsupported", "support image") {
		for _, r := range remedies() {
			// A model's name may hold any word, and servers like to quote it.
			if containsAny(withoutName(e.words, p.Model), r.words...) {
				changes = append(changes, r.apply)
			}
		}
	}
	for _, change := range changes {
		next := *p
		change(&next)
		if body, err := p.encoder.Encode(format, next.Request); err == nil && !bytes.Equal(body, sent) {
			*p = next
			return body
		}
	}
	return nil
}

func withoutName(words, model string) string {
	if !containsAny(model, "-", ":", "/") {
		return words // too plain to tell from the words around it
	}
	return strings.ReplaceAll(words, strings.ToLower(model), "")
}

// lowerAllowance answers a complaint that sounds like an overflow, but is about
// the room asked for the reply. Compacting the history would not help there.
func (p *plan) lowerAllowance(e *Error) {
	if e.prompt > 0 && e.Window > 0 {
		// Some servers state only a lower bound of the prompt, so halve as well.
		if room := e.Window - e.prompt; room >= leastOutput {
			p.MaxTokens = max(min(room, cmp.Or(p.MaxTokens, room))/2, min(p.MaxTokens, leastOutput))
		}
		return
	}
	if e.Window > 0 && p.MaxTokens < e.Window ||
		!containsAny(e.words, "max_tokens", "max_completion_tokens", "max_output_tokens", "maxoutputtokens", "output tokens") {
		return
	}
	limit := 0
	for _, digits := range regexp.MustCompile(`\d+`).FindAllString(plainNumbers(withoutName(e.words, p.Model)), -1) {
		if n, _ := strconv.Atoi(digits); n >= leastOutput && n < p.MaxTokens {
			limit = max(limit, n)
		}
	}
	if limit > 0 {
		p.MaxTokens, p.outputCap = limit, limit
	}
}
