package store

import (
	"fmt"

	"hermes/backend/chat"
)

// SaveLesson stores a lesson, and gives it an id if it has none.
func (s *Store) SaveLesson(l *chat.Lesson) error { return s.db.Save(l).Error }

// Lesson returns the one with an id.
func (s *Store) Lesson(id int64) (l chat.Lesson, err error) {
	if err = s.db.Where("id = ?", id).Find(&l).Error; err == nil && l.ID == 0 {
		err = fmt.Errorf("there is no change number %d", id)
	}
	return l, err
}

// ProposedLessons returns those that wait for approval, latest first.
func (s *Store) ProposedLessons() (list []chat.Lesson, err error) {
	err = s.db.Where("state = ?", chat.Proposed).Order("id DESC").Find(&list).Error
	return list, err
}

// LessonsFrom returns those of one source since a time, in order.
func (s *Store) LessonsFrom(source chat.Source, since int64) (list []chat.Lesson, err error) {
	err = s.db.Where("chat = ? AND teacher = ? AND time >= ?", source.Chat, source.Teacher, since).Order("id").Find(&list).Error
	return list, err
}

// Lessons returns up to limit lessons: those that are proposed, then the rest, latest first.
func (s *Store) Lessons(limit int) (list []chat.Lesson, err error) {
	err = s.db.Select(`*, (SELECT coalesce(nullif(title, ''), 'Untitled') FROM conversations WHERE id = chat) AS title`).
		Order("state = 'proposed' DESC, id DESC").Limit(limit).Find(&list).Error
	return list, err
}
