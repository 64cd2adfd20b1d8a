package wire

import (
	"encoding/json"
	"unicode/utf8"

	"hermes/backend/chat"
)

// A slot is an entry of Replay.Blocks that stands for a part of the message
// itself. Servers check that reasoning comes back in its place among the text
// and the calls, and slots record that order without storing anything twice.
type slot struct {
	Slot string `json:"slot"`
	// End is where a piece of text ends in the message's Text.
	End int `json:"end,omitempty"`
	// Phase is the Responses format's label on a piece of text.
	Phase string `json:"phase,omitempty"`
}

const (
	textSlot = "text"
	callSlot = "call"
	// reasoningSlot says that the message's Reasoning came as reasoning_content.
	reasoningSlot = "reasoning"
)

// A piece is one part of an assistant message: an opaque block, a call, its
// plain reasoning, or text.
type piece struct {
	block       json.RawMessage
	call        *chat.ToolCall
	reasoning   string
	text, phase string
}

// pieces returns the parts of m in the order in which the model wrote them.
func pieces(m chat.Message) []piece {
	var blocks []json.RawMessage
	if m.Replay != nil {
		blocks = m.Replay.Blocks
	}
	var out []piece
	from, calls := 0, m.Calls
	addText := func(end int, phase string) {
		fits := end > from && (end == len(m.Text) || end < len(m.Text) && utf8.RuneStart(m.Text[end]))
		if fits && !blank(m.Text[from:end]) {
			out = append(out, piece{text: m.Text[from:end], phase: phase})
			from = end
		}
	}
	for _, block := range blocks {
		var s slot
		switch err := Unmarshal(block, &s); {
		case err != nil:
		case s.Slot == "":
			out = append(out, piece{block: block})
		case s.Slot == textSlot:
			addText(s.End, s.Phase)
		case s.Slot == reasoningSlot && m.Reasoning != "":
			out = append(out, piece{reasoning: m.Reasoning})
		case s.Slot == callSlot && len(calls) > 0:
			out, calls = append(out, piece{call: &calls[0]}), calls[1:]
		}
	}
	addText(len(m.Text), "")
	for i := range calls {
		out = append(out, piece{call: &calls[i]})
	}
	return out
}
