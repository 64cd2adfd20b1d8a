package crew

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/gofrs/flock"

	"hermes/backend/store"
)

// Ledger records the batches that are at work, so that a later process knows which were cut off.
// Each holds a file lock, which dies with its process.
type Ledger struct {
	Store *store.Store
	// Dir is for the locks.
	Dir string
}

func (l Ledger) lockPath(id string) string { return filepath.Join(l.Dir, id+".lock") }

// Enter records a batch. It counts as cut off after release, unless it has been settled.
func (l Ledger) Enter(b store.Batch) (release func(), err error) {
	if err := os.MkdirAll(l.Dir, 0o700); err != nil {
		return nil, err
	}
	lock := flock.New(l.lockPath(b.ID))
	if err := lock.Lock(); err != nil { // nobody else knows of it yet
		return nil, err
	}
	release = func() {
		_ = lock.Close()
		_ = os.Remove(lock.Path())
	}
	if err := l.Store.AddBatch(b); err != nil {
		release()
		return nil, err
	}
	return release, nil
}

// Settle forgets a batch whose results have been handed over.
func (l Ledger) Settle(id string) error {
	_ = os.Remove(l.lockPath(id)) // which a killed process leaves
	return l.Store.DropBatch(id)
}

// CutOff returns the batches of a conversation that no process works on any more.
func (l Ledger) CutOff(conversation string) ([]store.Batch, error) {
	batches, err := l.Store.Batches(conversation)
	if batches = slices.DeleteFunc(batches, l.atWork); err != nil || len(batches) == 0 {
		return nil, err
	}
	// One may have been settled and released since it was read.
	still, err := l.Store.Batches(conversation)
	return slices.DeleteFunc(still, func(b store.Batch) bool {
		return !slices.ContainsFunc(batches, func(free store.Batch) bool { return free.ID == b.ID })
	}), err
}

// atWork takes a shared lock, so that two who look at once do not take each other for the holder.
func (l Ledger) atWork(b store.Batch) bool {
	lock := flock.New(l.lockPath(b.ID), flock.SetFlag(os.O_RDONLY))
	defer lock.Close()
	free, err := lock.TryRLock()
	return !free && !errors.Is(err, fs.ErrNotExist)
}
