package archive

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
)

// List returns the plain files below dir, with slashes, apart from what skip rules out. A link directly
// in dir is followed, since people keep their settings elsewhere. Those further down are returned apart.
func List(dir string, skip func(name string) bool) (files, links []string, err error) {
	var walk func(string) error
	walk = func(folder string) error {
		entries, err := os.ReadDir(filepath.Join(dir, folder))
		for _, entry := range entries {
			name, mode := path.Join(folder, entry.Name()), entry.Type()
			if skip(name) {
				continue
			}
			if info, err := os.Stat(filepath.Join(dir, name)); err == nil && folder == "" {
				mode = info.Mode()
			}
			switch {
			case mode.IsRegular():
				files = append(files, name)
			case mode&fs.ModeSymlink != 0:
				links = append(links, name)
			case mode.IsDir():
				err = errors.Join(err, walk(name))
			}
		}
		return err
	}
	err = walk("")
	return files, links, err
}

// Create writes a new, private file, which appears only once it is whole.
func Create(file string, write func(io.Writer) error) error {
	if _, err := os.Lstat(file); err == nil {
		return fmt.Errorf("%s is there already; give another name", file)
	}
	out, err := os.CreateTemp(filepath.Dir(file), ".hermes-*.tmp")
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		return fmt.Errorf("cannot write in %s: %w", filepath.Dir(file), failed.Err)
	} else if err != nil {
		return err
	}
	defer os.Remove(out.Name())
	if err := errors.Join(write(out), out.Sync(), out.Close()); err != nil {
		return err
	}
	return os.Rename(out.Name(), file)
}
