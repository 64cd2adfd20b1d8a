package store

import (
	"context"
	"time"

	"gorm.io/gorm"

	"hermes/backend/chat"
)

// Period says which use is wanted. An empty Source lets all through.
type Period struct {
	Since  time.Time
	Source string
}

// Spending is what one model was used for in one quarter of an hour, which lies within one day in any time zone.
type Spending struct {
	// Quarter is its start, in Unix milliseconds.
	Quarter int64
	Charge
}

// Spent returns a period's charges, those of deleted conversations included.
func (s *Store) Spent(ctx context.Context, p Period) (spent []Spending, err error) {
	err = s.db.WithContext(ctx).Raw(`SELECT time / 900000 * 900000 AS quarter, provider, model,
		sum(requests) requests, sum(input) input, sum(cache_read) cache_read, sum(cache_write) cache_write,
		sum(output) output, sum(reasoning) reasoning, sum(cost) cost, sum(unpriced) unpriced
		FROM charges WHERE time >= @since AND (@source = '' OR conversation_id IN (SELECT id FROM conversations WHERE source = @source))
		GROUP BY 1, 2, 3`, map[string]any{"since": p.Since.UnixMilli(), "source": p.Source}).Scan(&spent).Error
	return spent, err
}

// during selects a period's messages of one role. It starts from the conversations, which
// are indexed by time, and leaves out what a branch has copied from before its start.
func (s *Store) during(ctx context.Context, p Period, role chat.Role) *gorm.DB {
	return s.db.WithContext(ctx).Table("conversations c CROSS JOIN messages m ON m.conversation_id = c.id").
		Where("c.updated >= @since AND m.time >= max(@since, c.created) AND @source IN ('', c.source) AND m.role = @role",
			map[string]any{"since": p.Since.UnixMilli(), "source": p.Source, "role": role})
}

// Prompted counts a period's prompts, and the conversations that they were sent in.
func (s *Store) Prompted(ctx context.Context, p Period) (prompts, conversations int, err error) {
	var n struct{ Prompts, Conversations int }
	err = s.during(ctx, p, chat.User).Where("m.kind = '' AND c.source != 'subagent'").Select("count(*) prompts, count(DISTINCT c.id) conversations").Scan(&n).Error
	return n.Prompts, n.Conversations, err
}

// ToolUse counts the calls of one tool.
type ToolUse struct {
	Name   string `json:"name"`
	Calls  int    `json:"calls"`
	Failed int    `json:"failed"`
}

// ToolUses returns a period's tools, the most used first.
func (s *Store) ToolUses(ctx context.Context, p Period) (uses []ToolUse, err error) {
	err = s.during(ctx, p, chat.Tool).Select("coalesce(m.rest ->> 'tool', 'unknown') AS name, count(*) calls, count(m.rest ->> 'failed') failed").
		Group("name").Order("calls DESC, name").Scan(&uses).Error
	return uses, err
}
