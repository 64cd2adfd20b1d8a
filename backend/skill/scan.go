package skill

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode/utf8"

	"hermes/backend/fsutil"
)

const (
	// maxDepth also ends a loop of links.
	maxDepth = 6
	// maxFile is the size of the largest file that is read or written as text.
	maxFile = 1 << 20
)

// Cache spares reading a SKILL.md again until it changes. Its zero value is ready.
type Cache struct{ files sync.Map }

type cached struct {
	changed time.Time
	size    int64
	skill   Skill
}

// Clear forgets everything.
func (c *Cache) Clear() { c.files.Clear() }

// walk calls found with the path of each SKILL.md, and with each folder that cannot be read.
func walk(fsys fs.FS, dir string, found func(file string, err error)) {
	entries, err := fs.ReadDir(fsys, dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		found(path.Join(dir, Main), err)
	}
	if i := slices.IndexFunc(entries, func(e fs.DirEntry) bool { return strings.EqualFold(e.Name(), Main) }); i >= 0 {
		found(path.Join(dir, entries[i].Name()), nil)
		return
	}
	for _, e := range entries {
		sub := path.Join(dir, e.Name())
		if strings.HasPrefix(e.Name(), ".") || e.Name() == "node_modules" || strings.Count(sub, "/") == maxDepth {
			continue
		}
		if e.IsDir() {
			walk(fsys, sub, found)
		} else if info, err := fs.Stat(fsys, sub); err == nil && info.IsDir() {
			walk(fsys, sub, found)
		}
	}
}

// scan returns the skills below a folder, or the bundled ones if root is empty.
func (c *Cache) scan(root string, origin Origin) (skills []Skill) {
	fsys := os.DirFS(root)
	if root == "" {
		fsys = bundled()
	}
	walk(fsys, ".", func(file string, err error) {
		place := Skill{Origin: origin, root: root, path: path.Dir(file), main: path.Base(file)}
		if root != "" {
			place.Dir = filepath.Join(root, place.path)
		}
		var s Skill
		if err == nil {
			s, err = c.load(fsys, file, place)
		}
		if err != nil {
			s = Skill{Name: place.folder(), Problem: err.Error()}
		}
		s.Origin, s.Dir, s.root, s.path, s.main = origin, place.Dir, root, place.path, place.main
		if category := path.Dir(s.path); category != "." {
			s.Category = category
		}
		skills = append(skills, s)
	})
	return skills
}

func (c *Cache) load(fsys fs.FS, file string, place Skill) (Skill, error) {
	info, err := fs.Stat(fsys, file)
	if err != nil {
		return Skill{}, err
	}
	key := filepath.Join(place.root, file)
	if value, _ := c.files.Load(key); value != nil {
		if known := value.(cached); known.changed.Equal(info.ModTime()) && known.size == info.Size() {
			return known.skill, nil
		}
	}
	text, err := place.Read(Main)
	if err != nil {
		return Skill{}, err
	}
	s := describe(text, place.folder())
	c.files.Store(key, cached{info.ModTime(), info.Size(), s})
	return s, nil
}

func (s Skill) folder() string { return filepath.Base(filepath.Join(s.root, s.path)) }

// within gives use the skill's files, from which no path or link leads out.
func (s Skill) within(use func(fs.FS) error) error {
	if s.Dir == "" {
		fsys, err := fs.Sub(bundled(), s.path)
		if err != nil {
			return err
		}
		return use(fsys)
	}
	root, err := os.OpenRoot(s.Dir)
	if err != nil {
		return err
	}
	defer root.Close()
	return use(root.FS())
}

// file checks a path in the skill's folder, and returns it as the folder has it.
func (s Skill) file(name string) (string, error) {
	clean := path.Clean(strings.ReplaceAll(strings.TrimSpace(name), `\`, "/"))
	switch {
	case clean == "." || strings.EqualFold(clean, Main):
		return s.main, nil
	case !filepath.IsLocal(clean):
		return "", fmt.Errorf("%q is outside the skill's folder", name)
	}
	return clean, nil
}

// Read returns the text of one of the skill's files.
func (s Skill) Read(name string) (string, error) {
	data, err := s.raw(name)
	if err != nil {
		return "", err
	}
	return decode(data, name)
}

func decode(data []byte, name string) (string, error) {
	text, err := fsutil.Decode(data)
	if err != nil || !utf8.ValidString(text) || strings.ContainsRune(text, 0) {
		return "", fmt.Errorf("%s is not UTF-8 text", name)
	}
	return text, nil
}

func (s Skill) raw(name string) (data []byte, err error) {
	if name, err = s.file(name); err != nil {
		return nil, err
	}
	err = s.within(func(fsys fs.FS) error {
		data, err = readLimited(fsys, name, maxFile)
		return err
	})
	return data, err
}

func readLimited(fsys fs.FS, name string, limit int64) ([]byte, error) {
	switch info, err := fs.Stat(fsys, name); {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular(): // opening a pipe would wait for ever
		return nil, fmt.Errorf("%s is not a file", name)
	case info.Size() > limit:
		return nil, fmt.Errorf("%s is over the limit of %d MiB", name, limit>>20)
	}
	f, err := fsys.Open(name)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return io.ReadAll(io.LimitReader(f, limit))
}

// Files lists the first of the skill's files other than SKILL.md.
func (s Skill) Files() (names []string) {
	const most = 200
	_ = s.within(func(fsys fs.FS) error { // what cannot be read is not listed
		return fs.WalkDir(fsys, ".", func(name string, e fs.DirEntry, err error) error {
			switch {
			case err != nil || len(names) == most:
				return fs.SkipDir
			case name != "." && isClutter(e.Name()) && e.IsDir():
				return fs.SkipDir
			case !e.IsDir() && name != s.main && !isClutter(e.Name()):
				names = append(names, name)
			}
			return nil
		})
	})
	return names
}

func isClutter(name string) bool {
	return strings.HasPrefix(name, ".") || name == "node_modules" || name == "__pycache__"
}
