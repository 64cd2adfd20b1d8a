// Package compact makes a long conversation fit its model by summarising the
// older part. A summary is one more message: nothing is deleted, and undoing
// the summary brings the originals back.
package compact

import (
	"hermes/backend/chat"
	"hermes/backend/provider"
)

// View returns what a model is sent: the latest summary and the messages that it does not cover.
func View(messages []chat.Message) []chat.Message {
	for i := len(messages) - 1; i >= 0; i-- { // by index, as this runs over the whole chat at each step
		summary := &messages[i]
		if summary.Kind != chat.Summary {
			continue
		}
		view := []chat.Message{*summary}
		for _, m := range messages {
			if m.ID > summary.Covers && m.Kind != chat.Summary {
				view = append(view, m)
			}
		}
		return view
	}
	return messages
}

// bytesPerToken is low, because code and JSON take more tokens than prose.
const bytesPerToken = 3

// tokens errs on the side of too many.
func tokens(messages ...chat.Message) int {
	return provider.Estimate(provider.Request{Messages: messages}) * 4 / bytesPerToken
}

// own reports whether a person wrote m, and not Hermes in their role.
func own(m chat.Message) bool { return m.StartsTurn() || m.Kind == chat.Steer }

// supplied reports whether m is material for the model, such as a result, an attached file or a skill.
func supplied(m chat.Message) bool {
	return m.Role != chat.Assistant && m.Kind != chat.Summary && !own(m)
}
