package store

import (
	"errors"

	"gorm.io/gorm/clause"
)

// maxPreference has room for a draft as long as the longest message.
const maxPreference = 8 << 20

type preference struct {
	Key   string `gorm:"primaryKey"`
	Value string
}

// Preferences returns what the window has remembered.
func (s *Store) Preferences() (map[string]string, error) {
	var records []preference
	err := s.db.Find(&records).Error
	values := make(map[string]string, len(records))
	for _, r := range records {
		values[r.Key] = r.Value
	}
	return values, err
}

// Preference returns one value, which is empty if there is none.
func (s *Store) Preference(key string) (string, error) {
	var record preference
	err := s.db.Where("key = ?", key).Find(&record).Error
	return record.Value, err
}

// Prefer remembers a value for the window, or forgets it if it is empty.
func (s *Store) Prefer(key, value string) error {
	switch {
	case value == "":
		return s.db.Where("key = ?", key).Delete(&preference{}).Error
	case len(key)+len(value) > maxPreference:
		return errors.New("that is over the limit of 8 MiB for what the window remembers")
	}
	return s.db.Clauses(clause.OnConflict{UpdateAll: true}).Create(&preference{key, value}).Error
}
