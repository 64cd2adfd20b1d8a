package engine

import (
	"slices"
	"testing"
)

func TestAToolsetIsSwitchedAlone(t *testing.T) {
	for name, settings := range map[string]string{
		"by its name":    "agent:\n  disabled_toolsets: [terminal, todo]",
		"in a group":     "agent:\n  disabled_toolsets: 'debugging, todo'",
		"with all":       "agent:\n  disabled_toolsets: [all]",
		"by being unmet": "platform_toolsets:\n  cli: [file]",
	} {
		t.Run(name, func(t *testing.T) {
			u := newUser(t, settings)
			on := func() (names []string) {
				for _, set := range u.engine.Toolsets() {
					if set.On {
						names = append(names, set.Name)
					}
				}
				slices.Sort(names)
				return names
			}
			before := on()
			u.must(u.engine.SwitchToolset("terminal", true))
			if want := slices.Sorted(slices.Values(append(slices.Clone(before), "terminal"))); !slices.Equal(on(), want) {
				t.Errorf("on are %v, want %v", on(), want)
			}
			u.must(u.engine.SwitchToolset("terminal", false))
			if !slices.Equal(on(), before) {
				t.Errorf("on are %v, want %v", on(), before)
			}
		})
	}
}

func TestAListForTheCommandLineLeavesTheWindowsToolsetsOn(t *testing.T) {
	u := newUser(t, "platform_toolsets:\n  cli: [file]")
	for _, set := range u.engine.Toolsets() {
		if want := slices.Contains([]string{"file", "desktop_ui", "project"}, set.Name); set.On != want {
			t.Errorf("%s: on is %v, want %v", set.Name, set.On, want)
		}
	}
}
