package file

import (
	"bytes"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"hermes/backend/fsutil"
	"hermes/backend/machine"
)

// disk is where the files are: on the same side as the terminal.
type disk interface {
	Abs(dir, path string) string
	Resolve(path string) string
	Stat(path string) (fs.FileInfo, error)
	IsLink(path string) bool
	// Forbidden reports whether the user may not write to a file.
	Forbidden(path string) bool
	Names(dir string, limit int) []string
	Open(path string) (opened, error)
	ReadFile(path string) ([]byte, error)
	WriteAtomic(path string, data []byte, perm fs.FileMode) error
	Mkdir(path string) error
	Rename(from, to string) error
	Remove(path string) error
}

type opened interface {
	io.ReadCloser
	io.ReaderAt
}

// during returns the workspace for one call.
func (w workspace) during(ctx context.Context) workspace {
	w.disk = local{}
	if m := w.Machine(); m != nil {
		w.disk = remote{m.Disk(ctx)}
	}
	return w
}

// reading is during for a call that only reads name, which may be a file that another tool has saved here.
func (w workspace) reading(ctx context.Context, name string) workspace {
	if filepath.IsAbs(name) && slices.ContainsFunc(w.Saved, func(dir string) bool {
		return fsutil.Within(dir, name) && fsutil.Within(fsutil.Resolve(dir), fsutil.Resolve(name))
	}) {
		w.disk = local{}
		return w
	}
	return w.during(ctx)
}

// reached returns the paths by which a call is judged. Approval follows
// symbolic links itself, but can see only those of this machine.
func (w workspace) reached(names ...string) (paths []string) {
	w = w.during(context.Background())
	for _, name := range names {
		path := w.abs(name)
		if paths = append(paths, path); w.Machine() == nil {
			continue
		}
		if target := w.disk.Resolve(path); target != path {
			paths = append(paths, target)
		}
	}
	return paths
}

type remote struct{ machine.Disk }

func (r remote) Open(path string) (opened, error) {
	data, err := r.ReadFile(path)
	return fetched{bytes.NewReader(data)}, err
}

type fetched struct{ *bytes.Reader }

func (fetched) Close() error { return nil }

type local struct{}

func (local) Abs(dir, path string) string           { return fsutil.Abs(dir, path) }
func (local) Resolve(path string) string            { return fsutil.Resolve(path) }
func (local) Stat(path string) (fs.FileInfo, error) { return os.Stat(path) }
func (local) Open(path string) (opened, error)      { return os.Open(path) }
func (local) ReadFile(path string) ([]byte, error)  { return os.ReadFile(path) }
func (local) Mkdir(path string) error               { return os.Mkdir(path, 0o755) }
func (local) Rename(from, to string) error          { return os.Rename(from, to) }
func (local) Remove(path string) error              { return os.Remove(path) }

func (local) WriteAtomic(path string, data []byte, perm fs.FileMode) error {
	return fsutil.WriteAtomic(path, data, perm)
}

func (local) IsLink(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.Mode()&fs.ModeSymlink != 0
}

func (local) Forbidden(path string) bool {
	f, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err == nil {
		_ = f.Close()
	}
	return errors.Is(err, fs.ErrPermission)
}

func (local) Names(dir string, limit int) []string {
	f, err := os.Open(dir)
	if err != nil {
		return nil
	}
	defer f.Close()
	names, _ := f.Readdirnames(limit) // they are only for suggestions
	return names
}
