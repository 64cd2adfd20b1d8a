package compact

import (
	"slices"

	"hermes/backend/chat"
	"hermes/backend/provider"
)

// Breakdown adds a conversation's parts to the estimated parts of its prefix,
// and scales them all to the size that the provider last counted.
func (b Budget) Breakdown(prefix []chat.Share, messages []chat.Message) chat.Breakdown {
	view := b.Fit(View(messages))
	out := chat.Breakdown{Used: b.counted(view), Window: b.Window, Parts: slices.Clone(prefix)}
	if b.Enabled {
		out.Limit = b.Limit()
	}
	for _, m := range messages {
		if m.Kind == chat.Summary {
			out.Summaries++
		}
	}
	sorted := map[string][]chat.Message{}
	for _, m := range view {
		sorted[partOf(m)] = append(sorted[partOf(m)], m)
	}
	for _, name := range []string{summaryPart, talkPart, suppliedPart} {
		out.Parts = append(out.Parts, chat.Share{Name: name, Tokens: provider.Estimate(provider.Request{Messages: sorted[name]})})
	}
	out.Parts = slices.DeleteFunc(out.Parts, func(s chat.Share) bool { return s.Tokens == 0 })
	scale(out.Parts, out.Used)
	return out
}

const summaryPart, talkPart, suppliedPart = "Summary", "Conversation", "Results and attachments"

func partOf(m chat.Message) string {
	switch {
	case m.Kind == chat.Summary:
		return summaryPart
	case supplied(m):
		return suppliedPart
	}
	return talkPart
}

// scale makes the shares add up to total, and each one's items to it.
func scale(shares []chat.Share, total int) {
	estimated := 0
	for _, s := range shares {
		estimated += s.Tokens
	}
	for i, s := range shares {
		shares[i].Tokens = s.Tokens * total / max(estimated, 1)
		estimated, total = estimated-s.Tokens, total-shares[i].Tokens
		scale(s.Items, shares[i].Tokens)
	}
}
