package skill

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"time"

	"hermes/backend/chat"
)

// archiveDir is where a root keeps the skills that were taken out of it. Nothing is ever erased.
const archiveDir = ".archive"

// shelve returns a lesson that would put a skill in the archive.
func (l Library) shelve(s Skill, act string) (chat.Lesson, error) {
	switch {
	case s.Origin == Bundled:
		return chat.Lesson{}, fmt.Errorf("%s is part of Hermes; /skills disable turns it off", s.Name)
	case s.Origin != Home || s.path == ".":
		return chat.Lesson{}, fmt.Errorf("%s is in %s, from which Hermes removes nothing; /skills disable turns it off", s.Name, s.root)
	}
	lesson := l.newLesson(s.Name, act, s.Dir)
	lesson.Shelf = l.relative(freeShelf(s.root, s.path))
	if text, err := s.Read(Main); err == nil { // a broken skill can be removed too
		lesson.Edits = []chat.Edit{{File: s.main, Old: text}}
	}
	return lesson, nil
}

func freeShelf(root, rel string) string {
	shelf := filepath.Join(root, archiveDir, rel)
	for n, free := 2, shelf; ; n++ {
		if _, err := os.Lstat(free); err != nil {
			return free
		}
		free = fmt.Sprint(shelf, "-", n)
	}
}

// Archive puts a skill away.
func (l Library) Archive(ctx context.Context, name string) error {
	return l.locked(ctx, func() error {
		s, err := l.Find(name)
		if err != nil {
			return err
		} else if s.Usage.Pinned {
			return fmt.Errorf("%s is pinned; unpin it first", s.Name)
		}
		return l.putAway(s, archived)
	})
}

func (l Library) putAway(s Skill, act string) error {
	lesson, err := l.shelve(s, act)
	if err != nil {
		return err
	}
	return l.commit(&lesson)
}

// Archived returns the skills that were put away or removed. Of two with one name, the later is first.
func (l Library) Archived() (skills []Skill) {
	for _, r := range l.roots() {
		if r.origin == Home {
			skills = append(skills, l.Cache.scan(filepath.Join(r.dir, archiveDir), Home)...)
		}
	}
	shelved := map[string]time.Time{}
	for _, s := range skills {
		if info, err := os.Stat(s.Dir); err == nil {
			shelved[s.Dir] = info.ModTime()
		}
	}
	slices.SortFunc(skills, func(a, b Skill) int { return cmp.Or(shelved[b.Dir].Compare(shelved[a.Dir]), cmp.Compare(b.Dir, a.Dir)) })
	return skills
}

// Restore takes a skill out of the archive.
func (l Library) Restore(ctx context.Context, name string) error {
	return l.locked(ctx, func() error {
		s, err := find(l.Archived(), name)
		if err != nil {
			return fmt.Errorf("%w in the archive", err)
		}
		if other, err := l.Find(s.Name); err == nil && other.Origin == Home {
			return fmt.Errorf("there is another skill named %s now; remove that one first", s.Name)
		}
		folder := s.Name
		if s.Problem != "" { // its name may be anything
			folder = path.Base(s.path)
		}
		lesson := l.newLesson(s.Name, restored, filepath.Join(filepath.Dir(s.root), s.Category, folder))
		text, _ := s.Read(Main) // only to be shown
		lesson.Shelf, lesson.Edits = l.relative(s.Dir), []chat.Edit{{File: s.main, New: text}}
		return l.commit(&lesson)
	})
}
