package provider

import (
	"slices"
	"strings"

	"hermes/backend/chat"
)

// refused records what a server would not take from a conversation's history,
// where it would fail every later request too. Each field is the id of the
// first message that may keep that part: servers do not say which was at fault.
type refused struct{ reasoning, images int64 }

// strip returns the messages without those parts.
func (r refused) strip(messages []chat.Message) []chat.Message {
	if r == (refused{}) {
		return messages
	}
	messages = slices.Clone(messages)
	for i := range messages {
		m := &messages[i]
		if m.ID < r.reasoning {
			m.Replay = nil
		}
		if m.ID < r.images && len(m.Images) > 0 {
			const note = "[An image was attached here, but the provider refused it or another one in this chat as too large or unreadable.]"
			m.Text, m.Images = strings.TrimLeft(m.Text+"\n\n"+note, "\n"), nil
		}
	}
	return messages
}

func (p *plan) dropReasoning() {
	p.refused.reasoning = nextID(p.Messages)
	p.Messages = p.refused.strip(p.Messages)
}

func (p *plan) dropImages() {
	p.refused.images = nextID(p.Messages)
	p.Messages = p.refused.strip(p.Messages)
}

func nextID(messages []chat.Message) (id int64) {
	for _, m := range messages {
		id = max(id, m.ID+1)
	}
	return id
}
