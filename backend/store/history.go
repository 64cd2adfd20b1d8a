package store

import (
	"gorm.io/gorm"

	"hermes/backend/chat"
)

// Redo brings back messages that Undo took out, and raises the conversation's revision by one.
func (s *Store) Redo(id string, messages []int64) error {
	return s.db.Transaction(func(tx *gorm.DB) error {
		if err := revise(tx, id, 0); err != nil {
			return err
		}
		return inBatches(messages, func(ids []int64) *gorm.DB {
			return tx.Exec("UPDATE messages SET undone = 0 WHERE conversation_id = ? AND id IN ?", id, ids)
		})
	})
}

// AppendCopies adds another conversation's messages, all or none, and raises the revision by one.
func (s *Store) AppendCopies(id string, messages []chat.Message) error {
	return s.db.Transaction(func(tx *gorm.DB) error {
		if err := revise(tx, id, 0); err != nil {
			return err
		}
		copyOf := map[int64]int64{}
		for _, m := range messages {
			m.Covers = copyOf[m.Covers]
			record := recordFor(id, m)
			if err := tx.Create(&record).Error; err != nil {
				return err
			}
			copyOf[m.ID] = record.ID
		}
		return nil
	})
}
