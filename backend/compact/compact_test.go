package compact

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"hermes/backend/chat"
)

type history []chat.Message

func (h *history) add(m chat.Message, bytes int) {
	m.ID = int64(len(*h) + 1)
	m.Text += fmt.Sprintf("<%d>%s", m.ID, strings.Repeat("x", bytes))
	*h = append(*h, m)
}

// grow adds a prompt and some steps, and stops where a request would be made.
func (h *history) grow(t *rapid.T) (prompt int64) {
	bytes := rapid.SampledFrom([]int{0, 100, 30_000})
	h.add(chat.Message{Role: chat.User}, bytes.Draw(t, "prompt"))
	prompt = int64(len(*h))
	for range rapid.IntRange(0, 4).Draw(t, "steps") {
		calls := make([]chat.ToolCall, rapid.IntRange(1, 3).Draw(t, "calls"))
		h.add(chat.Message{Role: chat.Assistant, Calls: calls}, 0)
		for range calls {
			h.add(chat.Message{Role: chat.Tool}, bytes.Draw(t, "result"))
		}
		if rapid.Bool().Draw(t, "steered") {
			h.add(chat.Message{Role: chat.User, Kind: chat.Steer}, 0)
		}
	}
	return prompt
}

func TestEveryMessageIsSummarisedOrKeptAndNoCallIsSplit(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		const window = 8000
		var (
			h     history
			asked string
		)
		for range rapid.IntRange(1, 4).Draw(t, "turns") {
			prompt := h.grow(t)
			summary, err := Job{Messages: h, Window: window, Keep: rapid.IntRange(0, 20).Draw(t, "keep"),
				Ask: func(_ context.Context, text string) (string, error) {
					if asked += text; len(text) > window*bytesPerToken {
						t.Fatalf("a part of %d bytes does not fit", len(text))
					}
					return "notes", nil
				},
			}.Run(t.Context())
			if errors.Is(err, ErrNothingToCut) {
				continue
			}
			h.add(summary, 0)
			view, sent := View(h), ""
			for _, m := range view {
				sent += m.Text
			}
			if err != nil || len(view) > 1 && view[1].Role == chat.Tool || !strings.Contains(sent, fmt.Sprintf("<%d>", prompt)) {
				t.Fatalf("the cut is after %d, %v", summary.Covers, err)
			}
			for _, m := range h {
				if !strings.Contains(asked+sent, fmt.Sprintf("<%d>", m.ID)) && m.Kind != chat.Summary {
					t.Fatalf("message %d is lost", m.ID)
				}
			}
		}
	})
}

func TestAnEmptySummaryIsRefused(t *testing.T) {
	var h history
	for _, role := range []chat.Role{chat.User, chat.Assistant, chat.User} {
		h.add(chat.Message{Role: role}, 10)
	}
	_, err := Job{Messages: h, Ask: func(context.Context, string) (string, error) { return " \n", nil }}.Run(t.Context())
	if !strings.Contains(fmt.Sprint(err), "empty summary") {
		t.Errorf("got %v", err)
	}
}
