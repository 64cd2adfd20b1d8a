// Package legacy reads Python Hermes's databases, and never writes to them.
// Their columns differ from release to release: one that is missing reads as zero.
package legacy

import (
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"slices"

	"github.com/glebarez/sqlite"
	"gorm.io/gorm"
	"gorm.io/gorm/logger"

	"hermes/backend/chat"
)

// reading calls read with the database, if there is one.
func reading(path string, read func(*gorm.DB) error) error {
	if info, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) || err == nil && info.Size() == 0 {
		return nil
	}
	dsn := "file:" + (&url.URL{Path: filepath.ToSlash(path)}).EscapedPath() + "?mode=ro&_pragma=busy_timeout(15000)"
	db, err := gorm.Open(sqlite.Open(dsn), &gorm.Config{Logger: logger.Discard})
	if err == nil {
		pool, _ := db.DB() // it has just been opened
		err = errors.Join(read(db), pool.Close())
	}
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}

// Projects returns those of a projects.db that are not archived.
func Projects(path string) (projects []chat.Project, err error) {
	var rows []struct {
		ID, Name string
		Archived bool
	}
	var folders []struct{ ProjectID, Path string }
	err = reading(path, func(db *gorm.DB) error {
		if err := db.Raw("SELECT * FROM projects ORDER BY created_at").Scan(&rows).Error; err != nil {
			return err
		}
		return db.Raw("SELECT * FROM project_folders ORDER BY is_primary DESC, added_at").Scan(&folders).Error
	})
	for _, row := range rows {
		if !row.Archived {
			projects = append(projects, chat.Project{ID: row.ID, Name: row.Name})
		}
	}
	for _, folder := range folders {
		if i := slices.IndexFunc(projects, func(p chat.Project) bool { return p.ID == folder.ProjectID }); i >= 0 {
			projects[i].Folders = append(projects[i].Folders, folder.Path)
		}
	}
	return projects, err
}
