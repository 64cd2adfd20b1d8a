package store

import (
	"cmp"
	"errors"

	"gorm.io/gorm"

	"hermes/backend/chat"
)

// ErrDiverged says that a conversation has gone on here, or been deleted, since it was imported.
var ErrDiverged = errors.New("it has changed here since it was imported")

// Imported returns, by its id, the last foreign message of all that has been imported. It is 0 for a project.
func (s *Store) Imported() (map[string]int64, error) {
	var rows []struct {
		ID      string
		Message int64
	}
	err := s.db.Table("imports").Find(&rows).Error
	last := map[string]int64{}
	for _, row := range rows {
		last[row.ID] = row.Message
	}
	return last, err
}

// NoteImport records that a project has been imported.
func (s *Store) NoteImport(id string) error {
	return s.db.Exec("REPLACE INTO imports VALUES (?, 0, 0)", id).Error
}

// Foreign is a conversation from elsewhere, or the part of it that is new.
type Foreign struct {
	Chat chat.Conversation
	// Messages are those after the foreign id After, up to Last. A summary among them stands for all before it.
	Messages    []chat.Message
	After, Last int64
	// Charge is for the whole conversation.
	Charge Charge
}

// Import stores all of it or none.
func (s *Store) Import(f Foreign) error {
	id := f.Chat.ID
	return s.db.Transaction(func(tx *gorm.DB) error {
		// For a new one, neither row may be there. Else both must be as the last import left them.
		var fits bool
		err := tx.Raw(`SELECT CASE WHEN @after = 0
			THEN NOT EXISTS (SELECT 1 FROM imports WHERE id = @id UNION SELECT 1 FROM conversations WHERE id = @id)
			ELSE EXISTS (SELECT 1 FROM imports JOIN conversations USING (id, revision) WHERE id = @id AND message = @after) END`,
			map[string]any{"id": id, "after": f.After}).Scan(&fits).Error
		if err != nil || !fits {
			return cmp.Or(err, ErrDiverged)
		}
		if record := recordOf(f.Chat); f.After == 0 {
			err = tx.Create(&record).Error
		}
		return cmp.Or(err, revise(tx, id, f.Chat.Updated), appendAll(tx, id, f.Messages),
			tx.Exec("DELETE FROM charges WHERE conversation_id = ?", id).Error,
			tx.Create(&charge{id, f.Chat.Updated, f.Charge}).Error,
			tx.Exec("REPLACE INTO imports SELECT id, ?, revision FROM conversations WHERE id = ?", f.Last, id).Error)
	})
}

// appendAll writes many rows to a statement, since preparing one costs as much as running it.
func appendAll(tx *gorm.DB, id string, messages []chat.Message) error {
	const batch = 50
	var records []message
	for i, m := range messages {
		if m.Kind == chat.Summary {
			if err := tx.Raw("SELECT coalesce(max(id), 0) FROM messages WHERE conversation_id = ?", id).Scan(&m.Covers).Error; err != nil {
				return err
			}
		}
		records = append(records, recordFor(id, m))
		if len(records) == batch || i == len(messages)-1 || messages[i+1].Kind == chat.Summary {
			if err := tx.Create(&records).Error; err != nil {
				return err
			}
			records = nil
		}
	}
	return nil
}
