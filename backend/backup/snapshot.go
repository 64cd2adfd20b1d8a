package backup

import (
	"archive/zip"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"hermes/backend/archive"
	"hermes/backend/config"
)

const (
	snapshots = "snapshots"
	// core is what every snapshot has of its home.
	core = "config.yaml .env SOUL.md memories " + database
	// maxLabel is in characters.
	maxLabel = 200
)

// Snapshot is a copy of one profile's settings, keys, memory and conversations.
type Snapshot struct {
	// ID is the time of its making, in UTC so that the order holds when the clocks change.
	ID    string `json:"id"`
	Label string `json:"label"`
	Size  int64  `json:"size"`
}

func snapshotFile(home config.Home, id string) string { return home.Path(snapshots, id+".zip") }

func coreFiles(dir string) ([]string, error) {
	files, _, err := archive.List(dir, func(name string) bool {
		top, _, _ := strings.Cut(name, "/")
		return !among(top, core) || skipped(name)
	})
	return files, err
}

// locked keeps the snapshots and restores of one home from overlapping.
func locked(ctx context.Context, home config.Home, work func() error) error {
	if err := os.MkdirAll(home.Path(snapshots), 0o700); err != nil {
		return err
	}
	lock := flock.New(home.Path(snapshots, ".lock"))
	if _, err := lock.TryLockContext(ctx, 50*time.Millisecond); err != nil {
		return err
	}
	defer lock.Close()
	return work()
}

// Take makes a snapshot and returns its id.
func Take(ctx context.Context, home config.Home, label string) (id string, done Outcome, err error) {
	err = locked(ctx, home, func() error {
		id, done, err = take(ctx, home, label, nil)
		return err
	})
	return id, done, err
}

func take(ctx context.Context, home config.Home, label string, more []string) (string, Outcome, error) {
	files, err := coreFiles(home.Dir)
	if err != nil {
		return "", Outcome{}, err
	}
	files = append(files, more...)
	slices.Sort(files)
	id := time.Now().UTC().Format("20060102-150405")
	if last, _ := List(home); len(last) > 0 && last[0].ID >= id {
		if at, err := time.Parse("20060102-150405", last[0].ID); err == nil {
			id = at.Add(time.Second).Format("20060102-150405")
		}
	}
	runes := []rune(strings.Join(strings.Fields(label), " "))
	done, err := writeZip(snapshotFile(home, id), string(runes[:min(len(runes), maxLabel)]), func(z *zipper) error {
		return z.addAll(ctx, home.Dir, "", slices.Compact(files))
	})
	return id, done, err
}

// List returns a home's snapshots, the latest first.
func List(home config.Home) ([]Snapshot, error) {
	entries, err := os.ReadDir(home.Path(snapshots))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	all := []Snapshot{}
	for _, entry := range slices.Backward(entries) {
		id, isZip := strings.CutSuffix(entry.Name(), ".zip")
		info, err := entry.Info()
		if !isZip || err != nil || strings.Trim(id, "0123456789-") != "" {
			continue
		}
		s := Snapshot{ID: id, Label: "(damaged)", Size: info.Size()}
		if z, err := zip.OpenReader(snapshotFile(home, id)); err == nil {
			s.Label = z.Comment
			_ = z.Close()
		}
		all = append(all, s)
	}
	return all, nil
}

// find takes an id, or else a label, of which the latest use counts.
func find(home config.Home, ref string) (Snapshot, error) {
	all, err := List(home)
	i := slices.IndexFunc(all, func(s Snapshot) bool { return s.ID == ref })
	if i < 0 && ref != "" {
		i = slices.IndexFunc(all, func(s Snapshot) bool { return strings.EqualFold(s.Label, ref) })
	}
	if i < 0 {
		return Snapshot{}, errors.Join(err, fmt.Errorf("there is no snapshot %q", ref))
	}
	return all[i], nil
}

// Prune removes all but the latest snapshots, and returns how many went.
func Prune(home config.Home, keep int) (removed int, err error) {
	all, err := List(home)
	for _, s := range all[min(keep, len(all)):] {
		if err := os.Remove(snapshotFile(home, s.ID)); err != nil {
			return removed, err
		}
		removed++
	}
	return removed, err
}
