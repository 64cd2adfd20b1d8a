package skill

import (
	"fmt"
	"slices"
	"strings"

	"hermes/backend/config"
	"hermes/backend/fsutil"
)

func (l Library) trusted() bool {
	return slices.ContainsFunc(l.Config.Skills.TrustedProjects, l.isProject)
}

func (l Library) isProject(dir string) bool {
	return l.Project != "" && fsutil.Resolve(fsutil.Abs(l.Config.Home.Dir, dir)) == fsutil.Resolve(l.Project)
}

// Trust says whether the project's own skills may be used.
func (l Library) Trust(trusted bool) error {
	return l.setListed("skills.trusted_project_dirs", l.Project, trusted, l.isProject)
}

// Enable turns a skill on or off.
func (l Library) Enable(name string, on bool) error {
	s, err := l.Find(name)
	if err != nil {
		return err
	}
	return l.setListed("skills.disabled", s.Name, !on, func(item string) bool { return strings.EqualFold(strings.TrimSpace(item), s.Name) })
}

// setListed puts an item in a list of config.yaml, or takes out all that are the same.
func (l Library) setListed(key, item string, listed bool, same func(string) bool) error {
	if listed {
		return config.Append(l.Config.Home, key, item)
	}
	return config.Edit(l.Config.Home, func(written config.Written) []config.Setting {
		rest := slices.DeleteFunc(config.Items(written(key)), func(item any) bool { return same(fmt.Sprint(item)) })
		if len(rest) == 0 {
			return []config.Setting{config.Unset(key)}
		}
		return []config.Setting{{Key: key, Value: rest}}
	})
}
