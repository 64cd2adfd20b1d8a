package checkpoint

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"

	"hermes/backend/diff"
	"hermes/backend/store"
)

// A Trail is the changes that some steps made to one path, earliest first.
type Trail []store.Change

// Trails sorts the changes that have not been undone by their paths.
func Trails(checkpoints ...store.Checkpoint) []Trail {
	of := map[string]Trail{}
	for _, c := range checkpoints {
		for _, change := range c.Changes {
			if change.UndoneBy == 0 {
				of[change.Path] = append(of[change.Path], change)
			}
		}
	}
	trails := make([]Trail, 0, len(of))
	for _, path := range slices.Sorted(maps.Keys(of)) {
		trails = append(trails, of[path])
	}
	return trails
}

// Path is absolute.
func (t Trail) Path() string { return t[0].Path }

func (t Trail) first() store.Version { return t[0].Old }
func (t Trail) last() store.Version  { return t[len(t)-1].New }

// joined makes one change of those with nobody else's between them, and drops any that comes to nothing.
func (t Trail) joined() (joined Trail) {
	for _, c := range t {
		if n := len(joined); n > 0 && joined[n-1].New == c.Old && c.Old.Unkept == "" {
			c.Old, joined = joined[n-1].Old, joined[:n-1]
		}
		if c.Old != c.New || c.Old.Unkept != "" {
			joined = append(joined, c)
		}
	}
	return joined
}

// Status says what the changes came to. It is empty if that is nothing, or only a folder.
func (t Trail) Status() diff.Status {
	if len(t.joined()) == 0 {
		return ""
	}
	return status(t.first(), t.last())
}

func isFile(v store.Version) bool { return v.Hash != "" || v.Unkept != "" }

func status(old, now store.Version) diff.Status {
	switch {
	case isFile(old) && isFile(now):
		return diff.Modified
	case isFile(now):
		return diff.Added
	case isFile(old):
		return diff.Deleted
	}
	return ""
}

// A state is a version whose content may be in memory and nowhere else.
type state struct {
	store.Version
	data []byte
}

func (k *Keeper) content(s state) ([]byte, error) {
	if s.data != nil {
		return s.data, nil
	}
	return k.get(s.Version)
}

// A conflict is a later change by somebody else that cannot be told apart from ours.
type conflict string

func (c conflict) Error() string { return string(c) }

// unwind returns what now would be without the trail's changes.
func (k *Keeper) unwind(t Trail, now state) (_ state, err error) {
	for _, c := range slices.Backward(t.joined()) {
		if now, err = k.undo(c, now); err != nil {
			return now, err
		}
	}
	return now, nil
}

func (k *Keeper) undo(c store.Change, now state) (state, error) {
	absent := store.Version{}
	if why := cmp.Or(c.Old.Unkept, now.Unkept); why != "" {
		return now, errors.New("no copy was kept, because it " + why)
	}
	if c.New.Unkept != "" && now.Version != absent && now.Version != c.Old {
		return now, errors.New("later edits of it cannot be told apart, because it " + c.New.Unkept)
	}
	switch {
	case now.Version == c.New, now.Mode.IsDir() && c.New.Mode.IsDir():
		return state{Version: c.Old}, nil
	case now.Version == c.Old, now.Mode.IsDir() && c.Old.Mode.IsDir():
		return now, nil
	case now.Version == absent:
		return now, conflict("it has been deleted since")
	case c.New == absent:
		return now, conflict("it has been made again since")
	case c.Old == absent:
		return now, conflict("it has been edited since it was created")
	case !(now.Mode | c.Old.Mode | c.New.Mode).IsRegular():
		return now, conflict("it has been replaced since")
	}
	return k.merge(c, now)
}

// merge undoes a change to a regular file that has been changed again.
func (k *Keeper) merge(c store.Change, now state) (state, error) {
	if now.Mode == c.New.Mode {
		now.Mode = c.Old.Mode
	}
	switch {
	case c.Old.Hash == c.New.Hash, now.Hash == c.Old.Hash:
		return now, nil
	case now.Hash == c.New.Hash:
		return state{Version: store.Version{Mode: now.Mode, Hash: c.Old.Hash}}, nil
	}
	base, err1 := k.get(c.New)
	ours, err2 := k.content(now)
	theirs, err3 := k.get(c.Old)
	if errors.Join(err1, err2, err3) != nil {
		return now, errGone
	}
	merged, ok := diff.Merge(base, ours, theirs)
	if !ok {
		return now, conflict("the same part has been edited since")
	}
	now.Hash, now.data = hashOf(merged), merged
	return now, nil
}

// Patch shows what a trail did. Where it can, it leaves out what others did between its changes.
func (k *Keeper) Patch(t Trail) diff.Patch {
	after := state{Version: t.last()}
	before, err := k.unwind(t, after)
	if err != nil {
		before = state{Version: t.first()}
	}
	return k.patch(before, after)
}

func (k *Keeper) patch(before, after state) diff.Patch {
	for _, s := range []state{before, after} {
		if s.Unkept != "" {
			return diff.Patch{Note: "No copy was kept, because it " + s.Unkept + "."}
		}
	}
	old, err1 := k.content(before)
	now, err2 := k.content(after)
	if errors.Join(err1, err2) != nil {
		return diff.Patch{Note: "Its copy is missing or damaged."}
	}
	p := diff.Compare(old, now)
	switch both := before.Hash != "" && after.Hash != ""; {
	case (before.Mode|after.Mode)&fs.ModeSymlink != 0:
		p.Note = "This is a symbolic link."
	case both && before.Mode != after.Mode:
		p.Note = fmt.Sprintf("Its mode changes from %o to %o.", before.Mode, after.Mode)
	case !both && len(old)+len(now) == 0:
		p.Note = diff.NoteEmpty
	}
	return p
}
