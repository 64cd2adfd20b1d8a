package skill

import (
	"cmp"
	"embed"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"hermes/backend/chat"
	"hermes/backend/config"
	"hermes/backend/fsutil"
	"hermes/backend/store"
)

//go:embed bundled
var embedded embed.FS

func bundled() fs.FS {
	fsys, _ := fs.Sub(embedded, "bundled") // the name is valid
	return fsys
}

// Library is a profile's skills as seen from one place, under one snapshot of the settings.
type Library struct {
	Config *config.Config
	Store  *store.Store
	Cache  *Cache
	// Project is the top folder of the one being worked in. It may be empty.
	Project string
	// Platform selects among skills.platform_disabled.
	Platform string
	// Has reports whether the agent has a tool or a toolset.
	Has func(name string) bool
	// Screen judges text that the agent wants to add to a skill.
	Screen func(text string) error
	// Source is recorded with each change.
	Source chat.Source
}

// Untrusted is why a project's skill is hidden at first.
const Untrusted = "its project is not trusted; /skills trust changes that"

type root struct {
	dir    string
	origin Origin
}

func (l Library) home(elem ...string) string {
	return filepath.Join(l.Config.Home.Path("skills"), filepath.Join(elem...))
}

// newRoot takes new skills.
func (l Library) newRoot() string {
	return fsutil.Abs(l.Config.Home.Dir, cmp.Or(l.Config.Skills.CreateDir, "skills"))
}

func (l Library) roots() (roots []root) {
	add := func(dir string, origin Origin) {
		if !slices.ContainsFunc(roots, func(r root) bool { return fsutil.Within(fsutil.Resolve(r.dir), fsutil.Resolve(dir)) }) {
			roots = append(roots, root{dir, origin})
		}
	}
	add(l.home(), Home)
	add(l.newRoot(), Home)
	for _, dir := range l.Config.Skills.ExternalDirs {
		if strings.TrimSpace(dir) != "" {
			add(fsutil.Abs(l.Config.Home.Dir, dir), External)
		}
	}
	// A project's come first, but are added last: in the user's home folder, .hermes/skills is a profile's.
	own := len(roots)
	for _, name := range []string{".hermes", ".agents"} {
		if dir := filepath.Join(l.Project, name); l.Project != "" && dir != l.Config.Home.Root {
			add(filepath.Join(dir, "skills"), Project)
		}
	}
	return slices.Concat(roots[own:], roots[:own], []root{{"", Bundled}})
}

// All returns every skill as the folders are now, offered or not, by category and name.
func (l Library) All() (all []Skill) {
	ledger, _ := l.readLedger() // the curator reports a broken one
	taken, trusted, off := map[string]string{}, l.trusted(), words(l.Config.Skills.Disabled)
	for _, r := range l.roots() {
		for _, s := range l.Cache.scan(r.dir, r.origin) {
			s.Usage, s.Off = ledger.usage(s.Name), slices.Contains(off, s.Name)
			switch first, shadowed := taken[Slug(s.Name)]; {
			case s.Origin == Project && !trusted:
				s.Hidden = Untrusted
			case s.Problem != "":
			case shadowed && s.Origin == Bundled:
				continue
			case shadowed:
				s.Hidden = "the one in " + first + " has the same name and comes first"
			default:
				taken[Slug(s.Name)], s.Hidden = s.Dir, l.whyHidden(s)
			}
			all = append(all, s)
		}
	}
	slices.SortStableFunc(all, func(a, b Skill) int { return cmp.Or(cmp.Compare(a.Category, b.Category), cmp.Compare(a.Name, b.Name)) })
	return all
}

func (l Library) whyHidden(s Skill) string {
	system := map[string]string{"darwin": "macos"}[runtime.GOOS]
	platforms, wants := words(s.front.Platforms), s.front.Metadata.Hermes
	switch {
	case s.Off:
		return "it is turned off; /skills enable changes that"
	case slices.Contains(words(l.Config.Skills.PlatformDisabled[l.Platform]), s.Name):
		return "it is turned off in skills.platform_disabled." + l.Platform
	case platforms != nil && !slices.Contains(platforms, runtime.GOOS) && !slices.Contains(platforms, system):
		return "it is for " + strings.Join(platforms, " and ")
	}
	for _, name := range words(wants.RequiresTools, wants.RequiresToolsets) {
		if !l.Has(name) {
			return "it needs " + name + ", which the agent does not have"
		}
	}
	for _, name := range words(wants.FallbackForTools, wants.FallbackForToolsets) {
		if l.Has(name) {
			return "it stands in for " + name + ", which the agent has"
		}
	}
	return ""
}

// Offered returns the skills that the agent may use.
func (l Library) Offered() []Skill {
	return slices.DeleteFunc(l.All(), func(s Skill) bool { return !s.Offered() })
}

// NotFound is the error for a name that no skill has.
type NotFound string

func (name NotFound) Error() string {
	return fmt.Sprintf("there is no skill named %.80q", string(name))
}

// Find returns the skill with a name, a category/name or a folder, even if it is not offered.
func (l Library) Find(name string) (Skill, error) { return find(l.All(), name) }

func find(skills []Skill, name string) (Skill, error) {
	slug := Slug(strings.ReplaceAll(strings.TrimPrefix(name, "/"), ":", "/"))
	for _, fits := range []func(Skill) bool{
		func(s Skill) bool { return s.Dir != "" && s.Dir == name },
		func(s Skill) bool { return s.Offered() && Slug(s.Name) == slug },
		func(s Skill) bool { return s.Hidden != Untrusted && Slug(s.Name) == slug },
		func(s Skill) bool {
			return slices.Contains([]string{Slug(s.Name), Slug(path.Join(s.Category, s.Name)), Slug(s.path), Slug(s.folder())}, slug)
		},
	} {
		if i := slices.IndexFunc(skills, fits); i >= 0 {
			return skills[i], nil
		}
	}
	return Skill{}, NotFound(name)
}

// Usable is Find for the agent: it says why a skill is not offered.
func (l Library) Usable(name string) (Skill, error) { return usable(l.All(), name) }

func usable(skills []Skill, name string) (Skill, error) {
	s, err := find(skills, name)
	if err == nil && !s.Offered() {
		return Skill{}, fmt.Errorf("the skill %s cannot be used: %s", s.Name, cmp.Or(s.Hidden, s.Problem))
	}
	return s, err
}

// Match returns the skills that have any of the query's words, those with most first. With no words, that is all.
func Match(skills []Skill, query string) []Skill {
	wanted := strings.Fields(strings.ToLower(query))
	scores := map[string]int{}
	for _, s := range skills {
		about, score := strings.ToLower(s.Category+" "+s.Description+" "+strings.Join(s.Tags, " ")), 0
		for _, word := range wanted {
			if strings.Contains(s.Name, word) {
				score += 3
			} else if strings.Contains(about, word) {
				score += 2
			}
		}
		scores[s.Name] = max(score, scores[s.Name])
	}
	skills = slices.DeleteFunc(slices.Clone(skills), func(s Skill) bool { return len(wanted) > 0 && scores[s.Name] == 0 })
	slices.SortStableFunc(skills, func(a, b Skill) int { return scores[b.Name] - scores[a.Name] })
	return skills
}
