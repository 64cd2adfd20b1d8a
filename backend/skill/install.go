package skill

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"hermes/backend/chat"
)

// The limits on what is installed at once.
const (
	maxInstallSize  = 50 << 20
	maxInstallFiles = 5000
)

// Offer is a skill from elsewhere, held in memory so that what is installed is what was shown.
type Offer struct {
	Name        string `json:"name"`
	Description string `json:"description"`
	// Text is all of its SKILL.md.
	Text  string `json:"text"`
	Files []File `json:"files"`
	// Links are left out, since they could lead anywhere.
	Links   []string `json:"links,omitempty"`
	Problem string   `json:"problem,omitempty"`
	// Replaces is the folder of an installed skill with the same name.
	Replaces string `json:"replaces,omitempty"`
}

// File is one of an Offer's.
type File struct {
	Path       string `json:"path"`
	Size       int    `json:"size"`
	Executable bool   `json:"executable,omitempty"`

	data []byte
}

// Survey describes the skills in a tree from elsewhere. One at the very top that has no name is given fallback.
func Survey(fsys fs.FS, fallback string) (skills []Skill) {
	walk(fsys, ".", func(file string, err error) {
		dir := path.Dir(file)
		folder := path.Base(path.Join(fallback, dir))
		var text string
		if err == nil {
			text, err = readText(fsys, file)
		}
		s := describe(text, folder)
		if err != nil {
			s.Problem = err.Error()
		}
		s.path, s.main = dir, path.Base(file)
		skills = append(skills, s)
	})
	return skills
}

func readText(fsys fs.FS, file string) (string, error) {
	data, err := readLimited(fsys, file, maxFile)
	if err != nil {
		return "", err
	}
	return decode(data, file)
}

// Offers reads the skills of a tree from elsewhere, or only the one with a name.
func (l Library) Offers(fsys fs.FS, fallback, only string) (offers []Offer, err error) {
	skills := Survey(fsys, fallback)
	if only != "" {
		s, err := find(skills, only)
		if err != nil {
			return nil, fmt.Errorf("%w there", err)
		}
		skills = []Skill{s}
	} else if skills == nil {
		return nil, errors.New("there is no SKILL.md there")
	}
	room, all, seen := budget{maxInstallSize, maxInstallFiles}, l.All(), map[string]bool{}
	for _, s := range skills {
		o := Offer{Name: s.Name, Description: s.Description, Problem: s.Problem}
		if seen[Slug(s.Name)] {
			o.Problem = "another one there has the same name"
		}
		if o.Problem == "" {
			seen[Slug(s.Name)] = true
			if err := o.read(fsys, s, &room); err != nil {
				return nil, err
			}
		}
		if old, err := find(all, s.Name); err == nil && old.Origin == Home {
			o.Replaces = old.Dir
		}
		offers = append(offers, o)
	}
	return offers, nil
}

type budget struct{ bytes, files int64 }

func (o *Offer) read(tree fs.FS, s Skill, room *budget) error {
	fsys, err := fs.Sub(tree, s.path)
	if err != nil {
		return err
	}
	if o.Text, err = readText(fsys, s.main); err != nil {
		return err
	}
	return fs.WalkDir(fsys, ".", func(name string, e fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		info, err := e.Info()
		switch {
		case err != nil:
			return err
		case e.IsDir() && name != "." && isClutter(e.Name()):
			return fs.SkipDir
		case e.IsDir() || isClutter(e.Name()):
			return nil
		case !info.Mode().IsRegular() && name != s.main || !filepath.IsLocal(name):
			o.Links = append(o.Links, name)
			return nil
		}
		if room.bytes, room.files = room.bytes-info.Size(), room.files-1; room.bytes < 0 || room.files < 0 {
			return errors.New("that is over the limit of 50 MiB or 5,000 files; name one skill in it")
		}
		data, err := readLimited(fsys, name, maxInstallSize)
		if name == s.main {
			name = Main
		}
		o.Files = append(o.Files, File{name, len(data), info.Mode()&0o100 != 0, data})
		return err
	})
}

// Digest changes with anything in the offers, so a person's yes can be tied to what they saw.
func Digest(offers []Offer) string {
	sum := sha256.New()
	for _, o := range offers {
		for _, f := range o.Files {
			fmt.Fprintf(sum, "%q %q %t %d %s", o.Name, f.Path, f.Executable, f.Size, f.data)
		}
	}
	return fmt.Sprintf("%.16x", sum.Sum(nil))
}

// Install puts offers among the profile's skills and names those that it did. One that is replaced goes to the archive.
// A digest, if given, must be theirs.
func (l Library) Install(ctx context.Context, offers []Offer, digest, category string) (names []string, err error) {
	if digest != "" && digest != Digest(offers) {
		return nil, errors.New("the files have changed since they were shown, so nothing was installed")
	}
	var broken error
	for _, o := range offers {
		if o.Problem != "" {
			broken = errors.Join(broken, fmt.Errorf("%s cannot be installed: %s", o.Name, o.Problem))
		} else if err := l.install(ctx, o, strings.ToLower(category)); err != nil {
			return names, fmt.Errorf("stopped at %s, after installing %d: %w", o.Name, len(names), err)
		} else {
			names = append(names, o.Name)
		}
	}
	if names == nil {
		return nil, broken
	}
	return names, nil
}

func (l Library) install(ctx context.Context, o Offer, category string) error {
	return l.locked(ctx, func() error {
		old, err := l.Find(o.Name)
		replaces, dir := err == nil && old.Origin == Home, old.Dir
		if replaces && cmp.Or(category, old.Category) == old.Category {
			category = old.Category
		} else if dir, err = l.newFolder(category, o.Name); err != nil {
			return err
		}
		// It is written on the shelf and moved from there, so a skill is never half there, and undoing moves it back.
		shelf := freeShelf(l.newRoot(), filepath.Join(category, o.Name))
		if err := o.write(shelf); err != nil {
			return errors.Join(err, os.RemoveAll(shelf))
		}
		if replaces {
			if err := l.putAway(old, removed); err != nil {
				return err
			}
		}
		lesson := l.newLesson(o.Name, installed, dir)
		lesson.Shelf, lesson.Edits = l.relative(shelf), []chat.Edit{{File: Main, New: o.Text}}
		return l.commit(&lesson)
	})
}

func (o Offer) write(dir string) error {
	for _, f := range o.Files {
		file, mode := filepath.Join(dir, f.Path), fs.FileMode(0o644)
		if f.Executable {
			mode = 0o755
		}
		if err := os.MkdirAll(filepath.Dir(file), 0o700); err != nil {
			return err
		}
		if err := os.WriteFile(file, f.data, mode); err != nil {
			return err
		}
	}
	return nil
}
