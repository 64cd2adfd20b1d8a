package store

import (
	"context"
	"slices"
	"time"

	"gorm.io/gorm"

	"hermes/backend/chat"
)

// IndexWords adds the messages that the index lacks. Doing that on demand keeps it off the agent's path.
func (s *Store) IndexWords(ctx context.Context, wordsOf func(chat.Message) string) error {
	const seen = "coalesce((SELECT message_id FROM indexed WHERE name = 'words'), 0)"
	for ctx.Err() == nil {
		var unseen []message
		if err := s.db.Where("id > " + seen).Order("id").Limit(500).Find(&unseen).Error; err != nil || len(unseen) == 0 {
			return err
		}
		words := map[int64]string{}
		for _, m := range unseen {
			words[m.ID] = wordsOf(m.chat())
		}
		err := s.db.Transaction(func(tx *gorm.DB) error {
			// Meanwhile another process may have added some, or deleted their chat.
			var ids []int64
			last := unseen[len(unseen)-1].ID
			if err := tx.Model(&message{}).Where("id > "+seen+" AND id <= ?", last).Order("id").Pluck("id", &ids).Error; err != nil || len(ids) == 0 {
				return err
			}
			rows := make([]map[string]any, len(ids))
			for i, id := range ids {
				rows[i] = map[string]any{"rowid": id, "text": words[id]}
			}
			if err := tx.Table("words").Create(rows).Error; err != nil {
				return err
			}
			return tx.Exec("REPLACE INTO indexed VALUES ('words', ?)", last).Error
		})
		if err != nil {
			return err
		}
	}
	return ctx.Err()
}

// Filter says which messages a search may find. Its zero value lets all through.
type Filter struct {
	Roles []chat.Role
	// After and Before bound their time.
	After, Before time.Time
	// Except is a conversation of which only the messages up to ExceptAfter count.
	Except      string
	ExceptAfter int64
	// Only is the one conversation to look in.
	Only string
	// Oldest starts from the other end, and Past is a message to go on from.
	Oldest bool
	Past   int64
}

// Candidate is a message that a search has found.
type Candidate struct {
	ID             int64
	ConversationID string
	// Score is lower for a better match.
	Score float64
}

func (f Filter) apply(query *gorm.DB, id string, limit int) *gorm.DB {
	query = query.Where("NOT m.undone AND NOT (m.conversation_id = ? AND m.id > ?)", f.Except, f.ExceptAfter)
	if f.Roles != nil {
		query = query.Where("m.role IN ?", f.Roles)
	}
	if !f.After.IsZero() {
		query = query.Where("m.time >= ?", f.After.UnixMilli())
	}
	if !f.Before.IsZero() {
		query = query.Where("m.time < ?", f.Before.UnixMilli())
	}
	if f.Only != "" {
		query = query.Where("m.conversation_id = ?", f.Only)
	} else { // a subagent's result is in the chat that it worked for
		query = query.Where("m.conversation_id NOT IN (SELECT id FROM conversations WHERE source = 'subagent')")
	}
	further, order := " < ?", " DESC"
	if f.Oldest {
		further, order = " > ?", ""
	}
	if f.Past != 0 {
		query = query.Where(id+further, f.Past)
	}
	return query.Order(id + order).Limit(limit)
}

// Match returns the latest messages whose words fit an FTS5 expression, and whose text or calls have each of the literals.
func (s *Store) Match(ctx context.Context, expression string, literals []string, f Filter, limit int) (found []Candidate, err error) {
	query, id := s.db.WithContext(ctx).Table("messages m").Select("m.id, m.conversation_id"), "m.id"
	if expression != "" {
		query, id = s.db.WithContext(ctx).Table("words CROSS JOIN messages m ON m.id = words.rowid").
			Select("m.id, m.conversation_id, bm25(words) AS score").Where("words MATCH ?", expression), "words.rowid"
	}
	for _, literal := range literals {
		query = query.Where("(instr(lower(m.text), @it) OR instr(lower(json_extract(m.rest, '$.calls')), @it))", map[string]any{"it": literal})
	}
	err = f.apply(query, id, limit).Scan(&found).Error
	return found, err
}

// Reaches reports whether at least n messages fit an FTS5 expression. It reads no further than that.
func (s *Store) Reaches(ctx context.Context, expression string, n int) (yes bool, err error) {
	err = s.db.WithContext(ctx).Raw("SELECT count(*) = ? FROM (SELECT 1 FROM words WHERE words MATCH ? LIMIT ?)", n, expression, n).Scan(&yes).Error
	return yes, err
}

// Around returns up to before messages of a conversation that precede an id, and up to after from that id on.
func (s *Store) Around(conversation string, id int64, before, after int) ([]chat.Message, error) {
	var earlier, later []message
	own := s.db.Where("conversation_id = ? AND NOT undone", conversation).Session(&gorm.Session{})
	if err := own.Where("id < ?", id).Order("id DESC").Limit(before).Find(&earlier).Error; err != nil {
		return nil, err
	}
	slices.Reverse(earlier)
	err := own.Where("id >= ?", id).Order("id").Limit(after).Find(&later).Error
	return messagesOf(append(earlier, later...)), err
}

// Beyond counts a conversation's messages that come before one id, and after another.
func (s *Store) Beyond(conversation string, first, last int64) (before, after int, err error) {
	err = s.db.Raw(`SELECT count(*) FILTER (WHERE id < ?), count(*) FILTER (WHERE id > ?)
		FROM messages WHERE conversation_id = ? AND NOT undone`, first, last, conversation).Row().Scan(&before, &after)
	return before, after, err
}
