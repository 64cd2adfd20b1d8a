// Package backup copies homes into zip files and back: all profiles as a backup, or the
// core of one as a snapshot. Databases go through SQLite, so Hermes may be running.
package backup

import (
	"archive/zip"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"hermes/backend/archive"
	"hermes/backend/config"
	"hermes/backend/store"
)

const (
	database = "hermes.db"
	// leftOut is what a home has that is large and can be had again, or belongs to this machine.
	leftOut = "cache run logs browser snapshots models profiles hermes-agent node checkpoints"
)

// Outcome is what a backup, a snapshot or a restore did.
type Outcome struct {
	Files int
	// Notes are sentences about what was left out, or set aside.
	Notes []string
}

func among(name, names string) bool { return slices.Contains(strings.Fields(names), name) }

// isDatabase goes by the name. Opening a live one to look would drop this process's locks on it.
func isDatabase(name string) bool { return among(path.Ext(name), ".db .sqlite .sqlite3") }

// skipped reports whether a file or folder of a home is neither backed up nor restored.
func skipped(name string) bool {
	base := path.Base(name)
	for _, suffix := range []string{"-wal", "-shm", "-journal", ".lock"} {
		if rest, ok := strings.CutSuffix(base, suffix); ok && (isDatabase(rest) || among(path.Ext(rest), ".md .json")) {
			return true
		}
	}
	return among(strings.ToLower(name), leftOut) || among(base, "node_modules __pycache__ .venv") || strings.HasPrefix(base, ".hermes-")
}

// prefix is where a profile's files are in a backup.
func prefix(home config.Home) string {
	if home.Profile == config.DefaultProfile {
		return ""
	}
	return "profiles/" + home.Profile
}

// Write backs up every profile, keys included, to a new file.
func Write(ctx context.Context, home config.Home, file string) (Outcome, error) {
	return writeZip(file, "", func(z *zipper) error {
		for _, name := range home.Profiles() {
			profile := home.Sibling(name)
			files, links, err := archive.List(profile.Dir, skipped)
			if err != nil {
				return err
			}
			for _, link := range links {
				z.Notes = append(z.Notes, "Left out the link "+profile.Path(link)+".")
			}
			if err := z.addAll(ctx, profile.Dir, prefix(profile), files); err != nil {
				return err
			}
		}
		return nil
	})
}

type zipper struct {
	*zip.Writer
	Outcome
	// scratch takes the copies of databases.
	scratch string
}

func writeZip(file, comment string, fill func(*zipper) error) (Outcome, error) {
	var z zipper
	err := archive.Create(file, func(out io.Writer) (err error) {
		if z.scratch, err = os.MkdirTemp(filepath.Dir(file), ".hermes-"); err != nil {
			return err
		}
		defer os.RemoveAll(z.scratch)
		z.Writer = zip.NewWriter(out)
		return errors.Join(z.SetComment(comment), fill(&z), z.Close())
	})
	return z.Outcome, err
}

func (z *zipper) addAll(ctx context.Context, dir, below string, files []string) error {
	for _, name := range files {
		if err := ctx.Err(); err != nil {
			return err
		} else if err := z.add(ctx, filepath.Join(dir, name), path.Join(below, name)); err != nil {
			return err
		}
	}
	return nil
}

func (z *zipper) add(ctx context.Context, file, name string) error {
	info, err := os.Stat(file)
	if errors.Is(err, fs.ErrNotExist) { // a running Hermes has just removed it
		return nil
	} else if err != nil {
		return err
	}
	if isDatabase(name) {
		still := filepath.Join(z.scratch, "copy")
		defer os.Remove(still)
		switch err := store.Copy(ctx, file, still); {
		case err == nil:
			file = still
		case !errors.Is(err, store.ErrDamaged):
			return err
		case path.Base(name) == database:
			z.Notes = append(z.Notes, "Left out "+file+", which is damaged.")
			return nil
		} // any other is a plain file with such a name
	}
	in, err := os.Open(file)
	if err != nil {
		return err
	}
	defer in.Close()
	header := &zip.FileHeader{Name: name, Method: zip.Deflate, Modified: info.ModTime()}
	header.SetMode(info.Mode())
	out, err := z.CreateHeader(header)
	if err == nil {
		_, err = io.Copy(out, in)
	}
	z.Files++
	return err
}
