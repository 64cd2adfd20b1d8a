// Package store keeps conversations in SQLite. Any number of processes may
// have the same database open. A method that returns nil has committed.
package store

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"

	"github.com/glebarez/sqlite"
	"github.com/gofrs/flock"
	"gorm.io/gorm"
	"gorm.io/gorm/logger"
)

//go:embed migrations/*.sql
var migrations embed.FS

// ErrNotFound is returned for a conversation that does not exist.
var ErrNotFound = errors.New("no such conversation")

// Store is an open database.
type Store struct {
	db *gorm.DB
}

// Open opens the database at path, creating or upgrading it as needed.
func Open(path string) (*Store, error) {
	db, err := Connect(path, migrations)
	if err != nil {
		return nil, err
	}
	return &Store{db}, nil
}

// Connect opens any database of ours, and brings it up to date with the numbered scripts in migrations/.
func Connect(path string, scripts fs.FS) (*gorm.DB, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, err
	}
	// In WAL mode, NORMAL survives the death of the process without a flush per
	// commit. Immediate transactions wait their turn instead of failing halfway.
	dsn := "file:" + (&url.URL{Path: filepath.ToSlash(path)}).EscapedPath() +
		"?_txlock=immediate&_pragma=busy_timeout(15000)&_pragma=synchronous(NORMAL)&_pragma=foreign_keys(1)"
	db, err := gorm.Open(sqlite.Open(dsn), &gorm.Config{Logger: logger.Discard, SkipDefaultTransaction: true})
	if err != nil {
		return nil, explain(path, err)
	}
	s := &Store{db}
	pool, err := db.DB()
	if err == nil {
		pool.SetMaxOpenConns(1) // writers in this process queue here, not in SQLite's sleeps
		err = s.migrate(path, scripts)
	}
	if err != nil {
		return nil, errors.Join(explain(path, err), s.Close())
	}
	return db, nil
}

// explain gives the system's own reason if the folder cannot be written, for which SQLite has only "disk I/O error" and the like.
func explain(path string, err error) error {
	const needed = 64 << 10 // more than the files beside the database start with
	probe, failed := os.CreateTemp(filepath.Dir(path), ".probe-")
	if failed == nil {
		_, failed = probe.Write(make([]byte, needed))
		_, _ = probe.Close(), os.Remove(probe.Name())
	}
	if cause := errors.Unwrap(failed); cause != nil {
		return fmt.Errorf("%s cannot be written: %w", filepath.Dir(path), cause)
	}
	return fmt.Errorf("%s: %w", path, err)
}

// Close closes the database.
func (s *Store) Close() error {
	pool, err := s.db.DB()
	if err != nil {
		return err
	}
	return pool.Close()
}

func (s *Store) migrate(path string, scripts fs.FS) error {
	files, err := fs.Glob(scripts, "migrations/*.sql")
	if err != nil {
		return err
	}
	if version, err := s.version(len(files)); err != nil || version == len(files) {
		return err
	}
	// Switching to WAL ignores the busy timeout, so first runs take turns.
	lock := flock.New(path + ".lock")
	if err := lock.Lock(); err != nil {
		return err
	}
	defer lock.Close()
	version, err := s.version(len(files))
	if err != nil {
		return err
	}
	// SQLite gives the WAL the permissions of the database.
	if err := errors.Join(os.Chmod(path, 0o600), s.db.Exec("PRAGMA journal_mode = WAL").Error); err != nil {
		return err
	}
	for i := version; i < len(files); i++ {
		script, err := fs.ReadFile(scripts, files[i])
		if err != nil {
			return err
		}
		err = s.db.Transaction(func(tx *gorm.DB) error {
			return tx.Exec(fmt.Sprintf("%s\nPRAGMA user_version = %d;", script, i+1)).Error
		})
		if err != nil {
			return fmt.Errorf("%s: %w", files[i], err)
		}
	}
	return nil
}

func (s *Store) version(known int) (version int, err error) {
	if err := s.db.Raw("PRAGMA user_version").Scan(&version).Error; err != nil {
		return 0, err
	}
	if version > known {
		return 0, fmt.Errorf("a newer Hermes wrote this database (format %d; this one reads up to %d), so update Hermes", version, known)
	}
	return version, nil
}
