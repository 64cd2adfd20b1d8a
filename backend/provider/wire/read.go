package wire

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode"

	"hermes/backend/chat"
)

// Limits on one reply, far above what any model's output allowance permits.
const (
	MaxStream = 128 << 20
	MaxEvent  = 16 << 20
	// MaxText counts reasoning too.
	MaxText = 2 << 20
)

// The ways in which a reply can fail, other than by a Fault or a read error.
var (
	ErrCut      = errors.New("the reply broke off before its end")
	ErrGarbled  = errors.New("the reply is not in the expected format")
	ErrWebPage  = errors.New("the address leads to a web page, not to a model server")
	ErrTooLarge = fmt.Errorf("the reply passed the limit of %d MiB of text, %d MiB for one event or %d MiB in all", MaxText>>20, MaxEvent>>20, MaxStream>>20)
)

// Result is a complete reply.
type Result struct {
	Message chat.Message
	// Usage holds only token counts, and is zero if the server sent none.
	Usage chat.Usage
	// Cost is what the server says that it charged, in US dollars.
	Cost *float64
	// Truncated is set if the reply ran into the output limit.
	Truncated bool
	// Refused is set if the provider's filter ended the reply.
	Refused bool
	// Finished is set once the server has said why the reply ended.
	Finished bool
	// Fingerprint is the system_fingerprint of Chat Completions.
	Fingerprint string
}

// A decoder feeds one format's reply into a builder.
type decoder interface {
	// event takes one event of a stream and reports whether it was the last.
	event(name string, data []byte) (last bool, err error)
	// whole takes a reply that was not streamed.
	whole(data []byte) error
}

// A builder holds a reply while it arrives.
type builder struct {
	splitter
	Result
	calls callList
	// blocks become the message's Replay.
	blocks []any
}

// Read decodes the reply to r, streamed or not, and passes text and reasoning
// to emit as they come. An error that the server put in the body is a *Fault.
func Read(f Format, r Request, body io.Reader, emit func(chat.Draft)) (Result, error) {
	b := &builder{splitter: splitter{emit: emit}}
	in := bufio.NewReader(&capped{body, MaxStream})
	// The first byte tells more than the Content-Type, which servers get wrong.
	first, err := firstByte(in)
	if err != nil {
		return Result{}, err
	}
	switch first {
	case '{', '[':
		err = readWhole(f.decoder(b), in)
	case '<':
		err = ErrWebPage
	default:
		err = readStream(f.decoder(b), b, in)
	}
	if err != nil {
		return Result{}, err
	}
	return b.result(r)
}

// firstByte skips a byte order mark and the white space that keeps a slow
// connection open, and leaves the byte that it returns unread.
func firstByte(in *bufio.Reader) (byte, error) {
	for {
		r, _, err := in.ReadRune()
		switch {
		case errors.Is(err, io.EOF):
			return 0, ErrCut
		case err != nil:
			return 0, err
		case r > ' ' && r != '\ufeff':
			return byte(min(r, unicode.MaxASCII)), in.UnreadRune()
		}
	}
}

func readWhole(d decoder, in io.Reader) error {
	data, err := io.ReadAll(&capped{in, MaxEvent})
	if err != nil {
		return err
	}
	if data = bytes.TrimSpace(data); data[0] == '[' {
		return ParseFault(data) // no reply is a list, but Gemini's errors are
	}
	return d.whole(data)
}

func readStream(d decoder, b *builder, in io.Reader) error {
	for e, err := range events(in) {
		switch {
		case err != nil && b.Finished:
			return nil // at most the usage is lost
		case err != nil:
			return err
		case b.text.Len()+b.reasoning.Len() > MaxText:
			return ErrTooLarge
		case e.name == "error":
			return ParseFault(e.data)
		case e.name == "ping":
			continue
		case string(e.data) == "[DONE]":
			return nil
		}
		if last, err := d.event(e.name, e.data); last || err != nil {
			return err
		}
	}
	if !b.Finished {
		return ErrCut
	}
	return nil
}

func (b *builder) result(r Request) (Result, error) {
	b.flush()
	m := chat.Message{
		Role:      chat.Assistant,
		Text:      b.text.String(),
		Reasoning: b.reasoning.String(),
		Calls:     b.calls.finish(r.Messages, b.Truncated),
	}
	if blank(m.Text) {
		m.Text = ""
	}
	signed := slices.ContainsFunc(m.Calls, func(c chat.ToolCall) bool { return c.Signature != "" })
	if signed || slices.ContainsFunc(b.blocks, worthKeeping) {
		m.Replay = &chat.Replay{Origin: r.Origin}
		for _, block := range b.blocks {
			data, err := marshal(block)
			if err != nil {
				return Result{}, err
			}
			m.Replay.Blocks = append(m.Replay.Blocks, data)
		}
	}
	b.Message = m
	return b.Result, nil
}

// worthKeeping is false for a block that tells no more than the message does.
func worthKeeping(block any) bool {
	s, isSlot := block.(slot)
	return !isSlot || s.Slot == reasoningSlot || s.Phase != ""
}

// endText records that a piece of text ends here.
func (b *builder) endText(phase string) {
	b.flush()
	b.blocks = append(b.blocks, slot{Slot: textSlot, End: b.text.Len(), Phase: phase})
}

// paragraph separates what comes next in the reasoning from what came before.
func (b *builder) paragraph() {
	if b.reasoning.Len() > 0 && !strings.HasSuffix(b.reasoning.String(), "\n\n") {
		b.think("\n\n")
	}
}

func parse(data []byte, v any) error {
	if err := Unmarshal(data, v); err != nil {
		return fmt.Errorf("%w: %w", ErrGarbled, err)
	}
	return nil
}

// openAIUsage is the usage of both OpenAI formats, with the fields that others add.
type openAIUsage struct {
	Prompt            int          `json:"prompt_tokens"`
	Input             int          `json:"input_tokens"`
	Completion        int          `json:"completion_tokens"`
	Output            int          `json:"output_tokens"`
	Total             int          `json:"total_tokens"`
	CacheHit          int          `json:"prompt_cache_hit_tokens"`
	PromptDetails     tokenDetails `json:"prompt_tokens_details"`
	InputDetails      tokenDetails `json:"input_tokens_details"`
	CompletionDetails tokenDetails `json:"completion_tokens_details"`
	OutputDetails     tokenDetails `json:"output_tokens_details"`

	Cost json.RawMessage `json:"cost"`
	// With the user's own key behind a router, Cost is only the router's fee.
	OwnKey      bool `json:"is_byok"`
	CostDetails struct {
		Upstream float64 `json:"upstream_inference_cost"`
	} `json:"cost_details"`
}

type tokenDetails struct {
	Cached     int `json:"cached_tokens"`
	CacheWrite int `json:"cache_write_tokens"`
	Reasoning  int `json:"reasoning_tokens"`
}

func (b *builder) count(u *openAIUsage) {
	if u == nil || cmp.Or(u.Prompt, u.Input, u.Completion, u.Output) == 0 {
		return
	}
	prompt := cmp.Or(u.Prompt, u.Input)
	in, out := cmp.Or(u.PromptDetails, u.InputDetails), cmp.Or(u.CompletionDetails, u.OutputDetails)
	cached := cmp.Or(in.Cached, u.CacheHit)
	b.Usage = chat.Usage{
		Input:      max(0, prompt-cached-in.CacheWrite),
		CacheRead:  cached,
		CacheWrite: in.CacheWrite,
		// Some count reasoning in the total alone.
		Output:    max(u.Completion, u.Output, u.Total-prompt),
		Reasoning: out.Reasoning,
	}
	var cost *float64
	if json.Unmarshal(u.Cost, &cost) == nil && cost != nil {
		if u.OwnKey {
			*cost += u.CostDetails.Upstream
		}
		b.Cost = cost
	}
}

// capped is an io.LimitedReader that fails at its limit.
type capped struct {
	r    io.Reader
	left int
}

func (c *capped) Read(p []byte) (int, error) {
	if c.left < 0 {
		return 0, ErrTooLarge
	}
	n, err := c.r.Read(p)
	c.left -= n
	return n, err
}
