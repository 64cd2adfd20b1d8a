// Package checkpoint records what each step of the agent did to files, and
// takes those changes back without touching what anybody else did.
//
// It does not use git, so it needs no repository and disturbs none, and no
// attribute or filter comes between a file and its copy. The changes are rows in
// the database. Under the Keeper's folder:
//
//	objects/<hash>  is a content, byte for byte
//	indexes/<hash>  lists a folder as it was last seen, so that only changed files are read again
//	lock            is shared by all who add objects or read them, and taken alone to remove some
//
// Any number of processes may use the same folder at once.
package checkpoint

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"hermes/backend/config"
	"hermes/backend/store"
)

// Options is what a Keeper needs.
type Options struct {
	// Dir is the Keeper's own folder, which it makes when first needed.
	Dir   string
	Store *store.Store
	// Limits returns the limits now in force. One that is 0 or less does not apply.
	Limits func() config.Checkpoints
	// Avoid holds folders that are never scanned, nor entered by a scan from above.
	Avoid []string
	// Protected returns a test for the files that must not be opened.
	Protected func() func(path string) bool
}

// Keeper takes checkpoints and restores them. It is safe for concurrent use.
type Keeper struct {
	Options
	// maxEntries is how many files and folders a scan takes on.
	maxEntries int

	mu      sync.Mutex
	folders map[string]*folder
}

// New does no I/O.
func New(o Options) *Keeper {
	return &Keeper{Options: o, maxEntries: 30_000, folders: map[string]*folder{}}
}

func (k *Keeper) path(parts ...string) string {
	return filepath.Join(k.Dir, filepath.Join(parts...))
}

// hold keeps every object in place until release is called.
func (k *Keeper) hold(ctx context.Context) (release func(), err error) {
	if err := errors.Join(os.MkdirAll(k.path("objects"), 0o700), os.MkdirAll(k.path("indexes"), 0o700)); err != nil {
		return nil, err
	}
	lock := flock.New(k.path("lock"))
	if _, err := lock.TryRLockContext(ctx, 10*time.Millisecond); err != nil {
		return nil, err
	}
	return func() { _ = lock.Close() }, nil
}

// megabytes turns a limit into bytes.
func megabytes(limit int) int64 {
	const none = 1 << 40
	if limit <= 0 || int64(limit) > none {
		return none << 20
	}
	return int64(limit) << 20
}
