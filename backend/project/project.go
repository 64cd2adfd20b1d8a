// Package project has the rules for projects: what makes one valid, and which one a name or a chat means.
package project

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"hermes/backend/chat"
	"hermes/backend/fsutil"
)

// The limits on a project.
const (
	MaxName    = 80
	MaxFolders = 32
)

// List is every project of a profile.
type List []chat.Project

func (l List) first(fits func(chat.Project) bool) (chat.Project, bool) {
	if i := slices.IndexFunc(l, fits); i >= 0 {
		return l[i], true
	}
	return chat.Project{}, false
}

// Of returns the project that a chat was put in, else the one that has its folder.
func (l List) Of(c chat.Conversation) (chat.Project, bool) {
	if p, ok := l.first(func(p chat.Project) bool { return p.ID == c.Project }); ok {
		return p, true
	}
	return l.Having(c.Dir)
}

// Having returns the project that has a folder.
func (l List) Having(dir string) (chat.Project, bool) {
	return l.first(func(p chat.Project) bool { return slices.Contains(p.Folders, dir) })
}

// Find returns the project with an id, a name or a slug, in any letter case.
func (l List) Find(ref string) (chat.Project, error) {
	ref = oneLine(ref)
	for _, key := range []func(chat.Project) string{
		func(p chat.Project) string { return p.ID },
		func(p chat.Project) string { return p.Name },
		func(p chat.Project) string { return p.Slug },
	} {
		if p, ok := l.first(func(p chat.Project) bool { return strings.EqualFold(key(p), ref) }); ok {
			return p, nil
		}
	}
	if len(l) == 0 {
		return chat.Project{}, fmt.Errorf("there is no project %q, nor any other", ref)
	}
	var names []string
	for _, p := range l {
		names = append(names, p.Name)
	}
	return chat.Project{}, fmt.Errorf("there is no project %q; the projects are: %s", ref, strings.Join(names, ", "))
}

// Admit checks a new or edited project against the others and returns it as it
// should be stored. Relative folders start from base.
func (l List) Admit(p chat.Project, base string) (chat.Project, error) {
	before, edited := l.first(func(other chat.Project) bool { return other.ID == p.ID })
	others := slices.DeleteFunc(slices.Clone(l), func(other chat.Project) bool { return other.ID == p.ID })
	p.Name = oneLine(p.Name)
	_, nameTaken := others.first(func(other chat.Project) bool { return strings.EqualFold(other.Name, p.Name) })
	switch {
	case p.ID != "" && !edited:
		return p, errors.New("that project has been deleted")
	case p.Name == "":
		return p, errors.New("a project needs a name")
	case utf8.RuneCountInString(p.Name) > MaxName:
		return p, fmt.Errorf("a project's name can have at most %d characters", MaxName)
	case nameTaken:
		return p, fmt.Errorf("there is already a project named %q", p.Name)
	case len(p.Folders) > MaxFolders:
		return p, fmt.Errorf("a project can have at most %d folders", MaxFolders)
	}
	folders := []string{}
	for _, typed := range p.Folders {
		dir := Folder(base, typed)
		if dir == "" || slices.Contains(folders, dir) {
			continue
		}
		// One that has gone may be on a disk that is unplugged, and must not block other edits.
		if !fsutil.IsDir(dir) && !slices.Contains(before.Folders, dir) {
			return p, fmt.Errorf("there is no folder %s", dir)
		}
		if owner, ok := others.Having(dir); ok {
			return p, fmt.Errorf("%s is already in the project %q", dir, owner.Name)
		}
		folders = append(folders, dir)
	}
	p.Folders, p.Slug = folders, before.Slug
	if !edited {
		p.ID, p.Slug = "p_"+strings.ToLower(rand.Text()[:8]), others.freeSlug(p.Name)
	}
	return p, nil
}

// Folder returns the path that was typed, as projects keep it, or "" for a blank one.
func Folder(base, typed string) string {
	if typed = strings.TrimSpace(typed); typed == "" {
		return ""
	}
	return filepath.Clean(fsutil.Abs(base, typed))
}

func (l List) freeSlug(name string) string {
	words := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return !unicode.In(r, unicode.L, unicode.M, unicode.N) })
	stem := cmp.Or(strings.Join(words, "-"), "project")
	for slug, n := stem, 2; ; slug, n = fmt.Sprint(stem, "-", n), n+1 {
		if _, taken := l.first(func(p chat.Project) bool { return p.Slug == slug }); !taken {
			return slug
		}
	}
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }
