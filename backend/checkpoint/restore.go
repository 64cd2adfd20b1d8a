package checkpoint

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"hermes/backend/diff"
	"hermes/backend/fsutil"
	"hermes/backend/store"
)

// A Move is what taking back a trail would do to its path.
type Move struct {
	Trail Trail
	// Problem says why the path cannot be put back, or is nil.
	Problem error
	// from is on disk. If Problem is a conflict, to is what was there before the trail.
	from, to state
}

// Conflict reports whether the problem is a later change, which the move would overwrite if it were forced.
func (m Move) Conflict() bool { return errors.As(m.Problem, new(conflict)) }

// Status says what the move does. It is empty if that is nothing, or concerns only a folder.
func (m Move) Status() diff.Status {
	switch {
	case m.Problem != nil && !m.Conflict():
		return status(m.Trail.last(), m.Trail.first())
	case m.from.Version == m.to.Version:
		return ""
	}
	return status(m.from.Version, m.to.Version)
}

// Plan works out how to take a trail back from its path as it is now. It changes nothing.
func (k *Keeper) Plan(t Trail) Move {
	m := Move{Trail: t, from: k.current(t.Path())}
	if m.to, m.Problem = k.unwind(t, m.from); m.Conflict() {
		if m.to = (state{Version: t.first()}); m.to.Unkept != "" {
			_, m.Problem = k.undo(t[0], m.from)
		}
	}
	if m.to.Hash != "" && m.to.data == nil && m.to.Hash != m.from.Hash {
		if _, err := k.get(m.to.Version); err != nil {
			m.Problem = err
		}
	}
	return m
}

func (k *Keeper) current(path string) (s state) {
	if info, ok := lstat(path); ok {
		r := k.reader()
		s.Version, s.data = r.read(path, r.classify(info.Mode(), info.Size()))
	}
	return s
}

// Preview shows what a move would do.
func (k *Keeper) Preview(m Move) diff.Patch { return k.patch(m.from, m.to) }

// Rewind takes trails back, and stores c as the record from which that can be
// undone. Force says whether to overwrite a path that is in conflict. It returns
// every move, each with its Problem if it was not made.
func (k *Keeper) Rewind(ctx context.Context, c *store.Checkpoint, trails []Trail, force func(path string) bool) ([]Move, error) {
	release, err := k.hold(ctx)
	if err != nil {
		return nil, err
	}
	defer release()
	moves, err := k.prepare(ctx, trails)
	if err != nil {
		return nil, err
	}
	var undoes []int64
	for i, m := range moves {
		if m.Problem != nil && (!m.Conflict() || !force(m.Trail.Path())) {
			continue
		}
		moves[i].Problem = nil
		for _, change := range m.Trail {
			undoes = append(undoes, change.ID)
		}
		if m.from.Version != m.to.Version {
			c.Changes = append(c.Changes, store.Change{Path: m.Trail.Path(), Old: m.from.Version, New: m.to.Version})
		}
	}
	// The record comes first, so that nothing is overwritten which a crash would leave without one.
	c.Time = time.Now().UnixMilli()
	if err := k.Store.AddCheckpoint(c, undoes...); err != nil {
		return nil, err
	}
	if k.apply(moves) {
		return moves, nil
	}
	return moves, k.Store.Retract(c.ID, paths(moves, func(m Move) bool { return m.Problem == nil }))
}

// Undo takes back a rewind or a revert, and forgets it unless some file is left in conflict.
func (k *Keeper) Undo(ctx context.Context, c store.Checkpoint) ([]Move, error) {
	release, err := k.hold(ctx)
	if err != nil {
		return nil, err
	}
	defer release()
	moves, err := k.prepare(ctx, Trails(c))
	if err != nil {
		return nil, err
	}
	k.apply(moves)
	left := paths(moves, func(m Move) bool { return m.Problem != nil && m.Status() != "" })
	if err := k.Store.Retract(c.ID, left); err != nil || len(left) > 0 {
		return moves, err
	}
	return moves, k.Store.DeleteCheckpoint(c.ID)
}

func paths(moves []Move, wanted func(Move) bool) (list []string) {
	for _, m := range moves {
		if wanted(m) {
			list = append(list, m.Trail.Path())
		}
	}
	return list
}

// prepare plans each move, and puts both its ends among the objects instead of in memory.
func (k *Keeper) prepare(ctx context.Context, trails []Trail) ([]Move, error) {
	moves := make([]Move, len(trails))
	for i, t := range trails {
		moves[i] = k.Plan(t)
		for _, s := range []*state{&moves[i].from, &moves[i].to} {
			if s.data != nil {
				if err := k.put(s.Hash, s.data); err != nil {
					return nil, err
				}
			}
			s.data = nil
		}
		if err := ctx.Err(); err != nil {
			return nil, err
		}
	}
	return moves, nil
}

// apply makes the moves that have no problem, and reports whether all of those
// worked. They are in order of path, so it clears from the bottom up and then builds from the top down.
func (k *Keeper) apply(moves []Move) (ok bool) {
	ok = true
	each := func(m *Move, do func(Move) error) {
		if m.Problem != nil || m.from.Version == m.to.Version {
			return
		}
		err := do(*m)
		if cause, is := errors.AsType[*fs.PathError](err); is {
			err = cause.Err // the path is shown beside it
		}
		m.Problem, ok = err, ok && err == nil
	}
	for i := range slices.Backward(moves) {
		each(&moves[i], k.clear)
	}
	for i := range moves {
		each(&moves[i], k.build)
	}
	return ok
}

// clear removes what cannot simply be written over.
func (k *Keeper) clear(m Move) error {
	path, absent := m.Trail.Path(), store.Version{}
	switch {
	case k.current(path).Version != m.from.Version:
		return errors.New("it changed just now")
	case m.from.Version == absent, m.to.Version != absent && m.from.Mode.Type() == m.to.Mode.Type() && m.to.Mode != fs.ModeSymlink:
		return nil
	}
	return os.Remove(path) // this leaves a folder that has anything else in it
}

func (k *Keeper) build(m Move) error {
	path := m.Trail.Path()
	if m.to.Version == (store.Version{}) {
		return nil
	}
	if !direct(filepath.Dir(path)) {
		return errors.New("a link has taken the place of its folder")
	}
	data, err := k.get(m.to.Version)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	switch {
	case m.to.Mode == fs.ModeSymlink:
		return os.Symlink(string(data), path)
	case m.to.Mode.IsDir():
		err = os.MkdirAll(path, 0o700)
	case m.to.Hash != m.from.Hash || !m.from.Mode.IsRegular():
		err = fsutil.WriteAtomic(path, data, m.to.Mode)
	}
	if err != nil {
		return err
	}
	return os.Chmod(path, m.to.Mode.Perm())
}
