package backup

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"hermes/backend/archive"
	"hermes/backend/config"
	"hermes/backend/fsutil"
	"hermes/backend/store"
)

// Restorer puts backups and snapshots back.
type Restorer struct {
	Home config.Home
	// Busy reports whether a turn runs in the home with this run folder. It would write to a history that is gone.
	Busy func(runDir string) bool
}

// plan is what is to be done to one home.
type plan struct {
	home config.Home
	// from is the folder with the unpacked files.
	from          string
	write, remove []string
}

// Snapshot puts a profile back as it was. What it had is in a new snapshot, which the notes name.
func (r Restorer) Snapshot(ctx context.Context, ref string) (done Outcome, err error) {
	s, err := find(r.Home, ref)
	if err != nil {
		return done, err
	}
	err = r.unpacked(ctx, snapshotFile(r.Home, s.ID), func(dir string) error {
		p, err := r.plan(r.Home, dir, &done)
		if err != nil {
			return err
		}
		now, err := coreFiles(r.Home.Dir)
		if err != nil {
			return err
		}
		p.remove = slices.DeleteFunc(now, func(name string) bool { return name == database || exists(filepath.Join(dir, name)) })
		return p.carryOut(ctx, "before restoring "+s.ID, &done)
	})
	return done, err
}

// Backup lays a backup over the profiles, and removes nothing. All of it is checked before any of it is written.
func (r Restorer) Backup(ctx context.Context, file string) (done Outcome, err error) {
	err = r.unpacked(ctx, file, func(dir string) error {
		if entries, _ := os.ReadDir(dir); len(entries) == 1 && among(entries[0].Name(), ".hermes hermes") {
			dir = filepath.Join(dir, entries[0].Name())
		}
		if !slices.ContainsFunc(strings.Fields(core+" state.db profiles"), func(name string) bool { return exists(filepath.Join(dir, name)) }) {
			return fmt.Errorf("%s is not a backup of Hermes", file)
		}
		var plans []plan
		packed := config.Home{Root: dir}
		for _, name := range packed.Profiles() {
			p, err := r.plan(r.Home.Sibling(name), packed.Sibling(name).Dir, &done)
			if err != nil {
				return err
			}
			plans = append(plans, p)
		}
		for _, p := range plans {
			if err := p.carryOut(ctx, "before importing "+filepath.Base(file), &done); err != nil {
				return err
			}
		}
		return nil
	})
	return done, err
}

// unpacked keeps the files among the snapshots, which are guarded as credentials are.
func (r Restorer) unpacked(ctx context.Context, file string, use func(dir string) error) error {
	if err := os.MkdirAll(r.Home.Path(snapshots), 0o700); err != nil {
		return err
	}
	dir, err := os.MkdirTemp(r.Home.Path(snapshots), ".hermes-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	if err := archive.Unzip(ctx, file, dir, archive.Limit{Bytes: 32 << 30, Files: 1_000_000}); err != nil {
		return err
	}
	return use(dir)
}

func exists(file string) bool {
	_, err := os.Lstat(file)
	return err == nil
}

func (r Restorer) plan(home config.Home, from string, done *Outcome) (plan, error) {
	p := plan{home: home, from: from}
	files, _, err := archive.List(from, skipped)
	if err != nil {
		return p, err
	}
	for _, name := range files {
		target := home.Path(name)
		top, _, _ := strings.Cut(name, "/")
		switch {
		case name == database:
			if err := store.PrepareCopy(filepath.Join(from, name)); err != nil {
				return p, fmt.Errorf("nothing was restored, since the saved %s of the profile %s cannot be used: %w", name, home.Profile, err)
			}
			p.write = slices.Insert(p.write, 0, name) // it is the likeliest to fail
		case fsutil.Resolve(target) != filepath.Join(fsutil.Resolve(home.Path(top)), name[len(top):]):
			done.Notes = append(done.Notes, "Left "+target+" as it is, since a link leads elsewhere from there.")
		case fsutil.IsDir(target):
			done.Notes = append(done.Notes, "Left "+target+" as it is, since it is now a folder.")
		case name == "boards.db" && exists(target):
			done.Notes = append(done.Notes, "Left "+target+" as it is, since tasks that are done would run again. To restore it, move it away first.")
		case isDatabase(name) && exists(target):
			done.Notes = append(done.Notes, "Left "+target+" as it is, since it is another program's database.")
		case !same(filepath.Join(from, name), target):
			p.write = append(p.write, name)
		}
	}
	if r.Busy(home.Path("run")) {
		return p, fmt.Errorf("nothing was restored, since a turn is running in the profile %s; let it end or stop it", home.Profile)
	}
	return p, nil
}

func same(a, b string) bool {
	first, errA := os.ReadFile(a)
	second, errB := os.ReadFile(b)
	return errA == nil && errB == nil && bytes.Equal(first, second)
}

func (p plan) carryOut(ctx context.Context, label string, done *Outcome) error {
	return locked(ctx, p.home, func() error {
		replaced := slices.DeleteFunc(slices.Concat(p.write, p.remove), func(name string) bool { return !exists(p.home.Path(name)) })
		var id string
		if len(replaced) > 0 {
			var err error
			if id, _, err = take(ctx, p.home, label, replaced); err != nil {
				return fmt.Errorf("the profile %s was left as it is, since no snapshot could be made of it: %w", p.home.Profile, err)
			}
			done.Notes = append(done.Notes, fmt.Sprintf("What the profile %s had before is in the snapshot %s.", p.home.Profile, id))
		}
		// From here on it is not interrupted, which would leave a mix of old and new.
		err := p.apply(context.WithoutCancel(ctx), done)
		if err != nil && id != "" {
			return fmt.Errorf("the restore stopped partway, and the snapshot %s has what the profile %s had before: %w", id, p.home.Profile, err)
		}
		return err
	})
}

func (p plan) apply(ctx context.Context, done *Outcome) error {
	for _, name := range p.write {
		source, target := filepath.Join(p.from, name), p.home.Path(name)
		err := os.MkdirAll(p.home.Path(path.Dir(name)), 0o700)
		if err == nil && name == database && exists(target) {
			err = replaceDatabase(ctx, source, target, done)
		} else if err == nil {
			err = replaceFile(source, target)
		}
		if err != nil {
			return err
		}
		done.Files++
	}
	for _, name := range p.remove {
		// Where the file is a link, only the link goes.
		if err := os.Remove(p.home.Path(name)); err != nil {
			return err
		}
		done.Files++
	}
	return nil
}

func replaceFile(source, target string) error {
	info, err := os.Stat(source)
	if err != nil {
		return err
	}
	if isDatabase(target) { // a log that outlived its database would be played into the new one
		_, _ = os.Remove(target+"-wal"), os.Remove(target+"-shm")
	}
	if !exists(target) && os.Rename(source, target) == nil {
		return nil
	}
	data, err := os.ReadFile(source)
	if err != nil {
		return err
	}
	return fsutil.WriteAtomic(target, data, info.Mode().Perm())
}

// replaceDatabase sets aside a file that SQLite cannot open, and which is therefore in no snapshot.
func replaceDatabase(ctx context.Context, source, target string, done *Outcome) error {
	if err := store.Copy(ctx, source, target); !errors.Is(err, store.ErrDamaged) {
		return err
	}
	target = fsutil.Resolve(target)
	aside := target + time.Now().Format(".damaged-20060102-150405")
	for _, suffix := range []string{"", "-wal", "-shm"} {
		if err := os.Rename(target+suffix, aside+suffix); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	done.Notes = append(done.Notes, "The damaged database is now "+aside+". Restart any Hermes that is running.")
	return replaceFile(source, target)
}
