package store

import (
	"slices"

	"gorm.io/gorm"

	"hermes/backend/chat"
)

type message struct {
	ID             int64
	ConversationID string
	Role           chat.Role
	Kind           chat.Kind
	Text           string
	Time           int64
	Rest           chat.Message `gorm:"serializer:json"`
}

func recordFor(conversation string, m chat.Message) message {
	record := message{ConversationID: conversation, Role: m.Role, Kind: m.Kind, Text: m.Text, Time: m.Time, Rest: m}
	record.Rest.Text = ""
	return record
}

// Append adds a message and returns it with its id. Like Undo, it raises the
// conversation's revision by one.
func (s *Store) Append(id string, m chat.Message) (chat.Message, error) {
	record := recordFor(id, m)
	err := s.db.Transaction(func(tx *gorm.DB) error {
		if err := revise(tx, id, m.Time); err != nil {
			return err
		}
		return tx.Create(&record).Error
	})
	m.ID = record.ID
	return m, err
}

// Undo takes the message with the given id, and all later ones, out of the
// conversation. Their rows stay.
func (s *Store) Undo(id string, from int64) error {
	return s.db.Transaction(func(tx *gorm.DB) error {
		if err := revise(tx, id, 0); err != nil {
			return err
		}
		return tx.Exec("UPDATE messages SET undone = 1 WHERE conversation_id = ? AND id >= ?", id, from).Error
	})
}

func revise(tx *gorm.DB, id string, now int64) error {
	result := tx.Exec("UPDATE conversations SET revision = revision + 1, updated = max(updated, ?) WHERE id = ?", now, id)
	if result.Error == nil && result.RowsAffected == 0 {
		return ErrNotFound
	}
	return result.Error
}

// Messages returns a conversation's messages in order.
func (s *Store) Messages(id string) ([]chat.Message, error) {
	var records []message
	err := s.db.Where("conversation_id = ? AND NOT undone", id).Order("id").Find(&records).Error
	return messagesOf(records), err
}

// LastMessages returns up to limit of a conversation's latest messages, in order.
func (s *Store) LastMessages(id string, limit int) ([]chat.Message, error) {
	var records []message
	err := s.db.Where("conversation_id = ? AND NOT undone", id).Order("id DESC").Limit(limit).Find(&records).Error
	slices.Reverse(records)
	return messagesOf(records), err
}

func messagesOf(records []message) []chat.Message {
	messages := make([]chat.Message, len(records))
	for i, r := range records {
		messages[i] = r.chat()
	}
	return messages
}

func (r message) chat() chat.Message {
	m := r.Rest
	m.ID, m.Text = r.ID, r.Text
	return m
}

// RecentPrompts returns what the user sent last in any conversation, latest first.
func (s *Store) RecentPrompts(limit int) (prompts []string, err error) {
	err = s.db.Model(&message{}).Where("role = ? AND kind IN ('', ?) AND text != ''", chat.User, chat.Steer).
		Order("id DESC").Limit(limit).Pluck("text", &prompts).Error
	return prompts, err
}
