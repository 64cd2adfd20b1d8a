package checkpoint

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"slices"
	"time"

	"github.com/gofrs/flock"
)

// A holder is an index or a checkpoint: something that needs objects.
type holder struct {
	time   int64
	hashes []string
	drop   func() error
}

// Prune brings what is kept within the limits, dropping the oldest first. While
// a step is under way in any process, contents are left for the next time.
func (k *Keeper) Prune() error {
	limits, cutoff := k.Limits(), int64(0)
	if limits.RetentionDays > 0 {
		cutoff = time.Now().AddDate(0, 0, -min(limits.RetentionDays, 36500)).UnixMilli()
	}
	if err := k.Store.ExpireCheckpoints(cutoff, limits.MaxSnapshots); err != nil {
		return err
	}
	lock := flock.New(k.path("lock"))
	if ok, err := lock.TryLock(); errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if !ok {
		return err
	}
	defer lock.Close()

	sizes, err1 := k.objectSizes()
	holders, err2 := k.holders()
	if err := errors.Join(err1, err2); err != nil {
		return err
	}
	room := megabytes(limits.MaxTotalSizeMB)
	for _, h := range holders {
		wanted := map[string]bool{}
		for _, hash := range h.hashes {
			if size, ok := sizes[hash]; ok && !wanted[hash] {
				room, wanted[hash] = room-size, true
			}
		}
		if room < 0 || h.time < cutoff {
			if err := h.drop(); err != nil {
				return err
			}
			continue
		}
		for hash := range wanted {
			delete(sizes, hash)
		}
	}
	for hash := range sizes {
		err1 = cmp.Or(err1, os.Remove(k.path("objects", hash)))
	}
	return err1
}

func (k *Keeper) objectSizes() (map[string]int64, error) {
	files, err := os.ReadDir(k.path("objects"))
	sizes := make(map[string]int64, len(files))
	for _, f := range files {
		if info, err := f.Info(); err == nil {
			sizes[f.Name()] = info.Size()
		}
	}
	return sizes, err
}

// holders returns them in the order of their claims to room: checkpoints before
// indexes, which can be made again, and in each the latest first.
func (k *Keeper) holders() (all []holder, err error) {
	changes, err := k.Store.ChangesAfter(0)
	if err != nil {
		return nil, err
	}
	now, id := time.Now().UnixMilli(), int64(0)
	for _, c := range slices.Backward(changes) {
		if c.CheckpointID != id {
			id = c.CheckpointID
			all = append(all, holder{time: now, drop: func() error { return k.Store.DeleteCheckpoint(c.CheckpointID) }})
		}
		h := &all[len(all)-1]
		h.hashes = append(h.hashes, c.Old.Hash, c.New.Hash)
	}

	files, err := os.ReadDir(k.path("indexes"))
	indexes := make([]holder, len(files))
	for i, f := range files {
		path := k.path("indexes", f.Name())
		indexes[i] = holder{time: stampAt(path).Modified / int64(time.Millisecond), drop: func() error { return os.Remove(path) }}
		for _, e := range readIndex(path) {
			indexes[i].hashes = append(indexes[i].hashes, e.Hash)
		}
	}
	slices.SortFunc(indexes, func(a, b holder) int { return cmp.Compare(b.time, a.time) })
	return append(all, indexes...), err
}
