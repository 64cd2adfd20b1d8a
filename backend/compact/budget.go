package compact

import (
	"cmp"
	"slices"

	"hermes/backend/chat"
	"hermes/backend/config"
	"hermes/backend/provider"
	"hermes/backend/tool"
)

// Budget shares out a model's context window. All sizes are in tokens.
type Budget struct {
	config.Compression
	// Window is 0 if it is unknown.
	Window int
	// Prefix is what the system prompt and the tools take.
	Prefix int
}

const (
	// A window below largeWindow is filled to three quarters at least, or summaries would come too often.
	largeWindow = 512_000
	// leastRoom is left to the messages however large the prefix, for the same reason.
	leastRoom = 2000
)

// Limit is the size at which a request is summarised first, or 0 if none is known.
func (b Budget) Limit() int {
	share := min(b.Threshold, 0.95)
	if b.Window < largeWindow {
		share = max(share, 0.75)
	}
	limit := int(share * float64(b.Window))
	if b.ThresholdTokens > 0 && (b.Window == 0 || b.ThresholdTokens < limit) {
		limit = b.ThresholdTokens
	} else if b.Window == 0 {
		return 0
	}
	limit = max(limit, b.Prefix+leastRoom)
	return min(limit, cmp.Or(b.Window, limit))
}

// Full reports whether a request of some size is known not to fit.
func (b Budget) Full(size int) bool { return b.Window > 0 && size >= b.Window }

// Size predicts the size of the request for a View: what the provider last
// counted, and an estimate of the rest. A server that silently drops old text
// counts too little, so the estimate of the whole is a floor.
func (b Budget) Size(view []chat.Message) int {
	return max(b.counted(view), b.Prefix+provider.Estimate(provider.Request{Messages: view}))
}

func (b Budget) counted(view []chat.Message) int {
	size, last := b.Prefix, int64(0)
	for i := range view {
		if m := &view[i]; m.Context > 0 && m.ID > last { // a summary leads messages that are older
			size, last = m.Context, m.ID
		}
	}
	var since []chat.Message
	for i := range view {
		if view[i].ID > last {
			since = append(since, view[i])
		}
	}
	return size + tokens(since...)
}

const shortened = "\n[The middle of this was left out, because it would not fit your context window. Fetch what you need of it in smaller pieces.]"

// Fit shortens what tools and Hermes supplied in one step to a third of the
// room for messages, since no summary helps with a result that is too large by
// itself. A message always comes out the same, so providers' caches hold.
func (b Budget) Fit(view []chat.Message) []chat.Message {
	if !b.Enabled || b.Window == 0 {
		return view
	}
	room, copied := max(b.Window-b.Prefix, 2*leastRoom)/3*bytesPerToken, false
	for start := 0; start < len(view); start++ {
		end, size := start+1, len(view[start].Text)
		if !supplied(view[start]) {
			continue
		}
		for view[start].Role == chat.Tool && end < len(view) && view[end].Role == chat.Tool {
			end, size = end+1, size+len(view[end].Text)
		}
		if size > room { // which is seldom, and this runs over the whole chat at each step
			if !copied {
				view, copied = slices.Clone(view), true
			}
			share(view[start:end], room)
		}
		start = end - 1
	}
	return view
}

// share shortens the longest texts until all come to about so many bytes.
func share(messages []chat.Message, bytes int) {
	shortestFirst := make([]*chat.Message, len(messages))
	for i := range messages {
		shortestFirst[i] = &messages[i]
	}
	slices.SortStableFunc(shortestFirst, func(a, b *chat.Message) int { return len(a.Text) - len(b.Text) })
	for i, m := range shortestFirst {
		part := min(len(m.Text), bytes/(len(messages)-i))
		if bytes -= part; len(m.Text) > part+2*len(shortened) {
			m.Text = tool.Clip(m.Text, part) + shortened
		}
	}
}
