package legacy

import (
	"cmp"
	"slices"
	"strings"

	"gorm.io/gorm"

	"hermes/backend/chat"
	"hermes/backend/store"
)

// A session is a row of state.db. Its times are in seconds.
type session struct {
	ID, Source, Title, Cwd string
	Model, ModelConfig     string
	BillingProvider        string
	StartedAt              float64
	Pinned, Hidden         bool

	APICallCount                                                                  int
	InputTokens, OutputTokens, CacheReadTokens, CacheWriteTokens, ReasoningTokens int
	ActualCostUSD, EstimatedCostUSD                                               float64

	// Last is the id of its last message.
	Last int64
}

// unseen returns the sessions that people had and did not undo, and that have messages past those in imported.
func unseen(db *gorm.DB, imported map[string]int64) (sessions []session, err error) {
	var flags []string
	if err := db.Raw("SELECT name FROM pragma_table_info('messages') WHERE name IN ('active', 'compacted')").Scan(&flags).Error; err != nil {
		return nil, err
	}
	kept := cmp.Or(strings.Join(flags, " OR "), "1")
	err = db.Raw(`SELECT * FROM sessions s JOIN (SELECT session_id, max(id) AS last FROM messages GROUP BY session_id) ON session_id = id
		WHERE EXISTS (SELECT 1 FROM messages WHERE session_id = s.id AND role IN ('user', 'assistant') AND (` + kept + `))
		ORDER BY started_at`).Scan(&sessions).Error
	return slices.DeleteFunc(sessions, func(s session) bool {
		return s.Hidden || s.Source == "subagent" || strings.Contains(s.ModelConfig, `"_delegate_from"`) || s.Last <= imported[s.ID]
	}), err
}

// Count returns how many conversations of a state.db have something that is not imported yet.
func Count(path string, imported map[string]int64) (n int, err error) {
	err = reading(path, func(db *gorm.DB) error {
		sessions, err := unseen(db, imported)
		n = len(sessions)
		return err
	})
	return n, err
}

// Conversations gives take what is new in each, oldest first.
func Conversations(path string, imported map[string]int64, take func(store.Foreign) error) error {
	return reading(path, func(db *gorm.DB) error {
		sessions, err := unseen(db, imported)
		for _, s := range sessions {
			var rows []message
			// As text, the content would end at the NUL that marks one with images.
			err := db.Raw("SELECT *, CAST(content AS BLOB) AS body FROM messages WHERE session_id = ? AND id <= ? ORDER BY id", s.ID, s.Last).Scan(&rows).Error
			if err == nil {
				err = take(s.foreign(rows, imported[s.ID]))
			}
			if err != nil {
				return err
			}
		}
		return err
	})
}

func (s session) foreign(rows []message, after int64) store.Foreign {
	f := store.Foreign{
		Chat:     chat.Conversation{ID: s.ID, Title: s.Title, Source: s.Source, Dir: s.Cwd, Pinned: s.Pinned, Created: millis(s.StartedAt)},
		Messages: convert(rows, after), After: after, Last: s.Last,
		Charge: store.Charge{Provider: s.BillingProvider, Model: s.Model, Usage: chat.Usage{
			Requests: s.APICallCount, Input: s.InputTokens, Output: s.OutputTokens, Reasoning: s.ReasoningTokens,
			CacheRead: s.CacheReadTokens, CacheWrite: s.CacheWriteTokens, Cost: cmp.Or(s.ActualCostUSD, s.EstimatedCostUSD),
		}},
	}
	if f.Charge.Cost == 0 {
		f.Charge.Unpriced = f.Charge.Requests
	}
	for _, row := range rows {
		f.Chat.Updated = max(f.Chat.Updated, millis(row.Timestamp))
	}
	return f
}

func millis(seconds float64) int64 { return int64(seconds * 1000) }
