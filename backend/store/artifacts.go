package store

import (
	"context"
	"strings"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"hermes/backend/chat"
)

type artifact struct {
	MessageID     int64
	Kind          chat.ArtifactKind
	Target, Label string
}

// IndexArtifacts runs find on the messages that it has not yet seen, each with
// its conversation's folder. Doing that on demand keeps it off the agent's path.
func (s *Store) IndexArtifacts(ctx context.Context, find func(m chat.Message, dir string) []chat.Artifact) error {
	const batch = 500
	for ctx.Err() == nil {
		var unseen []struct {
			Message message `gorm:"embedded"`
			Dir     string
		}
		err := s.db.Raw(`SELECT m.*, c.dir FROM messages m JOIN conversations c ON c.id = m.conversation_id
			WHERE m.id > coalesce((SELECT message_id FROM indexed WHERE name = 'artifacts'), 0) ORDER BY m.id LIMIT ?`, batch).Scan(&unseen).Error
		if err != nil || len(unseen) == 0 {
			return err
		}
		var found []artifact
		for _, u := range unseen {
			for _, a := range find(u.Message.chat(), u.Dir) {
				found = append(found, artifact{u.Message.ID, a.Kind, a.Target, a.Label})
			}
		}
		err = s.db.Transaction(func(tx *gorm.DB) error {
			if err := tx.Clauses(clause.OnConflict{DoNothing: true}).CreateInBatches(found, batch).Error; err != nil {
				return err
			}
			return tx.Exec("REPLACE INTO indexed VALUES ('artifacts', ?)", unseen[len(unseen)-1].Message.ID).Error
		})
		if err != nil {
			return err
		}
	}
	return ctx.Err()
}

// Artifacts returns up to limit artifacts, latest first and each once per chat:
// those of a kind unless it is empty, that have every word of the query.
func (s *Store) Artifacts(kind chat.ArtifactKind, query string, limit int) ([]chat.Artifact, error) {
	// With max, SQLite takes the other columns from the row that has the maximum.
	rows, err := s.db.Raw(`SELECT a.kind, a.target, a.label, c.id, c.title, max(m.id) AS message, m.time
		FROM artifacts a JOIN messages m ON m.id = a.message_id JOIN conversations c ON c.id = m.conversation_id
		WHERE NOT m.undone AND ? IN ('', a.kind) GROUP BY c.id, a.target ORDER BY message DESC`, kind).Rows()
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	list, words := []chat.Artifact{}, strings.Fields(strings.ToLower(query))
	for len(list) < limit && rows.Next() {
		var a chat.Artifact
		if err := rows.Scan(&a.Kind, &a.Target, &a.Label, &a.Chat, &a.Title, &a.Message, &a.Time); err != nil {
			return nil, err
		}
		// SQLite ignores the case of ASCII letters only.
		if hasAll(strings.ToLower(a.Target+" "+a.Label+" "+a.Title), words) {
			list = append(list, a)
		}
	}
	return list, rows.Err()
}

func hasAll(text string, words []string) bool {
	for _, word := range words {
		if !strings.Contains(text, word) {
			return false
		}
	}
	return true
}
