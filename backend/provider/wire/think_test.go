package wire

import (
	"testing"

	"hermes/backend/chat"
)

func split(chunks ...string) (kept, shown chat.Draft) {
	s := splitter{emit: func(d chat.Draft) { shown.Text += d.Text; shown.Reasoning += d.Reasoning }}
	for _, chunk := range chunks {
		s.write(chunk)
	}
	s.flush()
	return chat.Draft{Text: s.text.String(), Reasoning: s.reasoning.String()}, shown
}

func TestThinkTagsHoweverTheChunksFall(t *testing.T) {
	for _, c := range []struct{ name, input, text, reasoning string }{
		{"a block", "<think>\nHm, 1 < 2.</think>\n\nYes.", "Yes.", "Hm, 1 < 2."},
		{"another tag's name", "<thought>Hm.</thought>Yes.", "Yes.", "Hm."},
		{"a block on a later line", "One.\n<thinking>Hm.</thinking>\nTwo.", "One.\nTwo.", "Hm."},
		{"an unclosed block", "<think>Hm, and </thi", "", "Hm, and </thi"},
		{"an empty block", "<think>\n\n</think>\n\nYes.", "Yes.", ""},
		{"a tag in a sentence", "Use <think> and </think> tags.", "Use <think> and </think> tags.", ""},
		{"a tag in a fence", "```\n<think>\n```\nSee?", "```\n<think>\n```\nSee?", ""},
		{"a tag in indented code", "So:\n\n    <think>\nSee?", "So:\n\n    <think>\nSee?", ""},
		{"what only starts like a tag", "<thin>\n<th", "<thin>\n<th", ""},
	} {
		want := chat.Draft{Text: c.text, Reasoning: c.reasoning}
		for i := range len(c.input) {
			for j := i; j <= len(c.input); j++ {
				if kept, shown := split(c.input[:i], c.input[i:j], c.input[j:]); kept != want || shown != want {
					t.Fatalf("%s, cut at %d and %d: kept %q and showed %q, want %q", c.name, i, j, kept, shown, want)
				}
			}
		}
	}
}

func TestABlockThatThePromptTemplateOpened(t *testing.T) {
	kept, _ := split("Hm.\n</th", "ink>\n\nYes.")
	if want := (chat.Draft{Text: "Yes.", Reasoning: "Hm.\n"}); kept != want {
		t.Errorf("kept %q, want %q", kept, want)
	}
}
