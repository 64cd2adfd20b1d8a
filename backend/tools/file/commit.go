package file

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
)

// A commit writes changes to disk, and keeps what it needs to take them back.
type commit struct {
	disk disk
	undo []func() error
	// trash holds deleted files, under other names, until all has gone well.
	trash    []string
	madeDirs bool
}

// run makes all the changes or none. It takes no context, because stopping
// half way is worse than finishing.
func (t *commit) run(changes ...*change) error {
	for _, c := range changes {
		apply := t.write
		if !c.after.exists {
			apply = t.remove
		}
		if err := apply(c); err != nil {
			return t.rollBack(fmt.Errorf("cannot change %s: %w", c.name, err))
		}
	}
	for _, path := range t.trash {
		_ = t.disk.Remove(path) // the name that was to go has gone
	}
	return nil
}

func (t *commit) rollBack(cause error) error {
	var failed error
	for _, undo := range slices.Backward(t.undo) {
		failed = errors.Join(failed, undo())
	}
	if failed != nil {
		return fmt.Errorf("%w; some files could not be put back, so check them: %w", cause, failed)
	}
	return fmt.Errorf("%w; nothing was changed", cause)
}

func (t *commit) write(c *change) error {
	path := t.disk.Resolve(c.path)
	if err := t.makeDir(filepath.Dir(path)); err != nil {
		return err
	}
	if err := t.disk.WriteAtomic(path, c.after.data, c.after.mode); err != nil {
		return err
	}
	t.undo = append(t.undo, func() error {
		if !c.before.exists {
			return t.disk.Remove(path)
		}
		return t.disk.WriteAtomic(path, c.before.data, c.before.mode)
	})
	return nil
}

func (t *commit) remove(c *change) error {
	aside := filepath.Join(filepath.Dir(c.path), ".hermes-"+rand.Text()+".tmp")
	if err := t.disk.Rename(c.path, aside); err != nil {
		return err
	}
	t.trash = append(t.trash, aside)
	t.undo = append(t.undo, func() error { return t.disk.Rename(aside, c.path) })
	return nil
}

func (t *commit) makeDir(dir string) error {
	if _, err := t.disk.Stat(dir); !errors.Is(err, fs.ErrNotExist) || dir == filepath.Dir(dir) {
		return err
	}
	if err := t.makeDir(filepath.Dir(dir)); err != nil {
		return err
	}
	if err := t.disk.Mkdir(dir); err != nil {
		return err
	}
	t.madeDirs = true
	t.undo = append(t.undo, func() error { return t.disk.Remove(dir) })
	return nil
}
