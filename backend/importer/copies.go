package importer

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"hermes/backend/fsutil"
)

// copied is a folder or a single file, held in memory so that what is written is what was screened.
type copied struct {
	// to is below the home, with slashes.
	kind, to string
	files    []file
}

type file struct {
	// name is below the folder, or "." for a single file.
	name string
	data []byte
	perm fs.FileMode
}

const (
	maxFiles = 5000
	maxBytes = 32 << 20
)

// readFiles reads a file, or all that is in a folder apart from what tools put there.
func readFiles(root string, leave func(name, why string)) (files []file, err error) {
	root, size := fsutil.Resolve(root), int64(0)
	err = filepath.WalkDir(root, func(path string, d fs.DirEntry, err error) error {
		if err != nil || d.Name() == ".DS_Store" {
			return err
		} else if d.IsDir() && slices.Contains([]string{".git", ".venv", "node_modules", "__pycache__"}, d.Name()) {
			return fs.SkipDir
		}
		name, _ := filepath.Rel(root, path)
		switch info, err := os.Stat(path); {
		case d.IsDir():
		case err != nil || !info.Mode().IsRegular() || !fsutil.Within(root, fsutil.Resolve(path)):
			leave(name, "it is not a file of that folder's own")
		case isCredentialFile(d.Name()) || isCredentialFile(filepath.Base(fsutil.Resolve(path))):
			leave(name, "it is named like a file of credentials")
		default:
			if size += info.Size(); size > maxBytes || len(files) == maxFiles {
				return errors.New("it is larger than the limit of 5,000 files and 32 MiB")
			}
			data, err := os.ReadFile(path)
			files = append(files, file{filepath.ToSlash(name), data, 0o600 | info.Mode()&0o100})
			return err
		}
		return nil
	})
	return files, err
}

// addCopy reports whether there is anything to copy.
func (s *Setup) addCopy(kind, from, to string) bool {
	leave := func(name, why string) { s.skip("file", s.name(filepath.Join(from, name)), why) }
	files, err := readFiles(from, leave)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		s.fail(from, err)
	}
	least := shortSecret
	if kind == "skill" {
		least = longSecret
	}
	files = slices.DeleteFunc(files, func(f file) bool {
		text, _ := fsutil.Decode(f.data)
		secret := s.holdsSecret(text, least)
		if secret {
			leave(f.name, "it seems to hold a secret")
		}
		return secret
	})
	switch {
	case err != nil || len(files) == 0:
		return false
	case kind == "skill" && !slices.ContainsFunc(files, func(f file) bool { return f.name == "SKILL.md" }):
		s.skip(kind, filepath.Base(from), "it is of no use without its SKILL.md")
		return false
	}
	s.copies = append(s.copies, copied{kind, to, files})
	return true
}

// addSkills takes the skills in some folders. Of two with one name, the first wins.
func (s *Setup) addSkills(dirs ...string) {
	taken := map[string]string{}
	for _, dir := range dirs {
		for _, from := range findSkills(dir, 4) {
			name := filepath.Base(from)
			if first, ok := taken[strings.ToLower(name)]; !ok {
				taken[strings.ToLower(name)] = from
				s.addCopy("skill", from, fmt.Sprintf("skills/%s-imports/%s", s.Agent.ID, name))
			} else if fsutil.Resolve(first) != fsutil.Resolve(from) {
				s.skip("skill", s.name(from), s.name(first)+" has the same name")
			}
		}
	}
}

// findSkills follows links, which is how people share skills among agents. Hidden folders hold an agent's own.
func findSkills(dir string, depth int) (found []string) {
	entries, _ := os.ReadDir(dir)
	for _, e := range entries {
		path := filepath.Join(dir, e.Name())
		if strings.HasPrefix(e.Name(), ".") {
			continue
		} else if _, err := os.Stat(filepath.Join(path, "SKILL.md")); err == nil {
			found = append(found, path)
		} else if depth > 1 {
			found = append(found, findSkills(path, depth-1)...)
		}
	}
	return found
}

// sharedSkills is the folder that several agents read, beside the agent's own.
func (s *Setup) sharedSkills() string { return s.path("..", ".agents", "skills") }

// install puts files in place all at once, and moves what was there to backup.
func install(files []file, to, backup string) error {
	if err := os.MkdirAll(filepath.Dir(to), 0o700); err != nil {
		return err
	}
	stage, err := os.MkdirTemp(filepath.Dir(to), ".import-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(stage)
	fresh := filepath.Join(stage, "new")
	for _, f := range files {
		path := filepath.Join(fresh, f.name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, f.data, f.perm)); err != nil {
			return err
		}
	}
	if _, err := os.Lstat(to); err == nil {
		if err := errors.Join(os.MkdirAll(filepath.Dir(backup), 0o700), os.Rename(to, backup)); err != nil {
			return err
		}
	}
	return os.Rename(fresh, to)
}
