package legacy

import (
	"errors"

	"gorm.io/gorm"
)

// Tables fills each slice, given by the name of its table, from a database. A table that is missing has no rows.
func Tables(path string, into map[string]any) error {
	return reading(path, func(db *gorm.DB) error {
		return db.Transaction(func(tx *gorm.DB) (err error) { // Python Hermes may be writing
			var present []string
			err = tx.Raw("SELECT name FROM sqlite_master WHERE type = 'table'").Scan(&present).Error
			for _, table := range present {
				if rows, wanted := into[table]; wanted {
					err = errors.Join(err, tx.Raw("SELECT * FROM "+table+" ORDER BY rowid").Scan(rows).Error)
				}
			}
			return err
		})
	})
}
