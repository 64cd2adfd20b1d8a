// Package kanban keeps the boards of tasks that all profiles share, and starts a worker for each task that is ready.
// Any number of processes may use the same boards: every change is one transaction, after which the others are told.
package kanban

import (
	"context"
	"embed"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"sync"

	"github.com/fsnotify/fsnotify"
	"gorm.io/gorm"

	"hermes/backend/store"
)

// File is the name of the database, in the folder that holds every profile.
const File = "boards.db"

//go:embed migrations/*.sql
var migrations embed.FS

// Boards is the way to all boards. The database is opened when it is first needed, and made by the first change.
type Boards struct {
	root string

	mu sync.Mutex
	db *gorm.DB
}

// At returns the boards in a Hermes root.
func At(root string) *Boards { return &Boards{root: root} }

func (b *Boards) path(elem ...string) string {
	return filepath.Join(append([]string{b.root}, elem...)...)
}

// Exists reports whether a board has ever been used.
func (b *Boards) Exists() bool {
	_, err := os.Stat(b.path(File))
	return !errors.Is(err, fs.ErrNotExist)
}

func (b *Boards) open() (db *gorm.DB, err error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.db == nil {
		b.db, err = store.Connect(b.path(File), migrations)
	}
	return b.db, err
}

// Close closes the database, if it was opened.
func (b *Boards) Close() error {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.db == nil {
		return nil
	}
	pool, err := b.db.DB()
	if err != nil {
		return err
	}
	return pool.Close()
}

// read does nothing while there is no database.
func (b *Boards) read(do func(*gorm.DB) error) error {
	if !b.Exists() {
		return nil
	}
	db, err := b.open()
	if err != nil {
		return err
	}
	return do(db)
}

// Actor is who makes a change.
type Actor struct {
	Name string
	// Task is set for a worker, which may change no other. With Run, it may only for as long as that run lasts.
	Task string
	Run  int64
}

// User is a person, on any surface.
func User() Actor { return Actor{Name: "user"} }

// tx is one transaction.
type tx struct {
	*gorm.DB
	boards *Boards
	by     Actor
	// changed is set if others should look again.
	changed bool
}

func (b *Boards) write(by Actor, do func(*tx) error) error {
	db, err := b.open()
	if err != nil {
		return err
	}
	x := &tx{boards: b, by: by}
	err = db.Transaction(func(db *gorm.DB) error {
		x.DB = db
		if err := do(x); err != nil {
			return err
		}
		return x.settle()
	})
	if err == nil && x.changed && os.MkdirAll(b.bellDir(), 0o700) == nil {
		_ = os.WriteFile(filepath.Join(b.bellDir(), "changed"), []byte{'\n'}, 0o600) // the change itself is made
	}
	return err
}

func (b *Boards) bellDir() string { return b.path("run", "board", "bell") }

// Changes signals after any process has changed a board, until ctx ends. Changes that come close together give one signal.
func (b *Boards) Changes(ctx context.Context) (<-chan struct{}, error) {
	if err := os.MkdirAll(b.bellDir(), 0o700); err != nil {
		return nil, err
	}
	w, err := fsnotify.NewWatcher()
	if err != nil {
		return nil, err
	}
	if err := w.Add(b.bellDir()); err != nil {
		return nil, errors.Join(err, w.Close())
	}
	changes := make(chan struct{}, 1)
	go func() {
		defer close(changes)
		defer w.Close()
		for {
			select {
			case <-ctx.Done():
				return
			case <-w.Errors: //nolint:errcheck // whatever it is, events were lost
			case <-w.Events:
			}
			select {
			case changes <- struct{}{}:
			default:
			}
		}
	}()
	return changes, nil
}
