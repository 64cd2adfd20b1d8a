package store

import (
	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"hermes/backend/chat"
)

type project struct {
	ID, Slug, Name string
	Folders        []string `gorm:"serializer:json"`
	Created        int64    `gorm:"autoCreateTime:milli"`
}

// Projects returns every project, by name.
func (s *Store) Projects() ([]chat.Project, error) { return projects(s.db) }

func projects(db *gorm.DB) ([]chat.Project, error) {
	var records []project
	err := db.Order("name COLLATE NOCASE").Find(&records).Error
	list := make([]chat.Project, len(records))
	for i, r := range records {
		list[i] = chat.Project{ID: r.ID, Slug: r.Slug, Name: r.Name, Folders: r.Folders}
	}
	return list, err
}

// SaveProject stores the project that decide returns, in one transaction with reading those that it is given.
func (s *Store) SaveProject(decide func([]chat.Project) (chat.Project, error)) (p chat.Project, err error) {
	err = s.db.Transaction(func(tx *gorm.DB) error {
		all, err := projects(tx)
		if err != nil {
			return err
		}
		if p, err = decide(all); err != nil {
			return err
		}
		update := clause.OnConflict{Columns: []clause.Column{{Name: "id"}}, DoUpdates: clause.AssignmentColumns([]string{"name", "folders"})}
		return tx.Clauses(update).Create(&project{ID: p.ID, Slug: p.Slug, Name: p.Name, Folders: p.Folders}).Error
	})
	return p, err
}

// DeleteProject removes a project. Its chats stay.
func (s *Store) DeleteProject(id string) error {
	return s.db.Where("id = ?", id).Delete(&project{}).Error
}
