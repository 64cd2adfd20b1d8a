package checkpoint

import (
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"hermes/backend/fsutil"
	"hermes/backend/store"
)

// A Step is something that is about to change files. It must be ended.
type Step struct {
	keeper  *Keeper
	release func()
	// since is the latest change that anybody had recorded when the step began.
	since int64
	// paths and folders hold what was there before.
	paths   listing
	folders map[string]listing
}

// Begin starts a step that watches nothing yet.
func (k *Keeper) Begin(ctx context.Context) (*Step, error) {
	since, err := k.Store.LastChange()
	if err != nil {
		return nil, err
	}
	release, err := k.hold(ctx)
	if err != nil {
		return nil, err
	}
	return &Step{keeper: k, release: release, since: since, paths: listing{}, folders: map[string]listing{}}, nil
}

// WatchFolder keeps all that is in a folder and not ignored. It may return a *TooLargeError.
func (s *Step) WatchFolder(ctx context.Context, dir string) error {
	root := fsutil.Resolve(dir)
	found, err := s.keeper.list(ctx, root, nil)
	if err == nil {
		s.folders[root] = found
	}
	return err
}

// WatchFile keeps a file, ignored or not, and what it leads to if it is a link.
// It returns why the file has no copy, or "" if it has one.
func (s *Step) WatchFile(path string) (unkept string, err error) {
	r := s.keeper.reader()
	own := filepath.Join(fsutil.Resolve(filepath.Dir(path)), filepath.Base(path))
	for _, path := range []string{own, fsutil.Resolve(own)} {
		// The folders that a write would make are watched too.
		for ; ; path = filepath.Dir(path) {
			e, err := s.keeper.look(r, path)
			if err != nil {
				return "", err
			}
			if s.paths[path] = e; e != (entry{}) || path == filepath.Dir(path) {
				break
			}
		}
	}
	return s.paths[own].Unkept, nil
}

func (k *Keeper) look(r reader, path string) (e entry, err error) {
	if info, ok := lstat(path); ok {
		e.Stamp = stampOf(info)
		e.Version, err = k.keep(r, path, r.classify(info.Mode(), info.Size()))
	}
	return e, err
}

// lstat finds nothing behind a link that has taken the place of one of path's folders.
func lstat(path string) (os.FileInfo, bool) {
	info, err := os.Lstat(path)
	return info, err == nil && direct(filepath.Dir(path))
}

// direct ignores case, which Windows spells as the disk has it.
func direct(dir string) bool { return strings.EqualFold(fsutil.Resolve(dir), dir) }

// Abandon ends a step without a record.
func (s *Step) Abandon() { s.release() }

// End stores c, with the time and with what has changed since the step began.
// It takes no context, because a step that was interrupted needs its record most.
func (s *Step) End(c *store.Checkpoint) error {
	defer s.release()
	k, r, now := s.keeper, s.keeper.reader(), listing{}
	for path := range s.paths {
		e, err := k.look(r, path)
		if err != nil {
			return err
		}
		now[path] = e
	}
	changes := compare(s.paths, now)
	for _, root := range slices.Sorted(maps.Keys(s.folders)) {
		after, err := k.list(context.Background(), root, s.folders[root])
		if err != nil {
			return err
		}
		changes = append(changes, compare(s.folders[root], after)...)
	}
	slices.SortStableFunc(changes, byPath)
	changes = slices.CompactFunc(changes, func(a, b store.Change) bool { return a.Path == b.Path })

	others, err := k.Store.ChangesAfter(s.since)
	if err != nil {
		return err
	}
	c.Time, c.Changes = time.Now().UnixMilli(), without(changes, others)
	return k.Store.AddCheckpoint(c)
}

func byPath(a, b store.Change) int { return strings.Compare(a.Path, b.Path) }

// without takes out of changes what other steps recorded meanwhile, as when one
// chat edits a file while another runs its tests in the same folder.
func without(changes, others []store.Change) []store.Change {
	own := func(other store.Change) *store.Change {
		if i, ok := slices.BinarySearchFunc(changes, other, byPath); ok && other.Old.Unkept+other.New.Unkept == "" {
			return &changes[i]
		}
		return nil
	}
	for _, other := range others {
		if c := own(other); c != nil && c.Old == other.Old {
			c.Old = other.New
		}
	}
	for _, other := range slices.Backward(others) {
		if c := own(other); c != nil && c.Old != c.New && c.New == other.New {
			c.New = other.Old
		}
	}
	return slices.DeleteFunc(changes, func(c store.Change) bool { return c.Old == c.New && c.Old.Unkept == "" })
}
