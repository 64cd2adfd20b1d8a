package store

import "hermes/backend/chat"

// Batch is some agents that a conversation started together, and whose results it has not had yet.
type Batch struct {
	ID, ConversationID string
	// Platform is the messaging platform that it was started from, if any.
	Platform string
	// Background is set for a task of /background, whose result is for the user and not the model.
	Background bool
	Agents     []chat.Agent `gorm:"serializer:json"`
	// Told is set once a person has heard that it was cut off.
	Told bool
}

// AddBatch stores one.
func (s *Store) AddBatch(b Batch) error { return s.db.Create(&b).Error }

// Batches returns a conversation's, the oldest first.
func (s *Store) Batches(conversation string) (batches []Batch, err error) {
	err = s.db.Where("conversation_id = ?", conversation).Order("rowid").Find(&batches).Error
	return batches, err
}

// TellOfBatch sets Told, and reports whether it is the first to.
func (s *Store) TellOfBatch(id string) (first bool, err error) {
	done := s.db.Model(&Batch{}).Where("id = ? AND NOT told", id).Update("told", true)
	return done.RowsAffected > 0, done.Error
}

// DropBatch removes one.
func (s *Store) DropBatch(id string) error { return s.db.Where("id = ?", id).Delete(&Batch{}).Error }
