package engine

import (
	"fmt"
	"slices"
	"strings"

	"hermes/backend/config"
	"hermes/backend/setup"
	"hermes/backend/tool"
)

// Form returns the settings as they are now, for a person to see and change.
func (e *Engine) Form() setup.Form {
	cfg := e.Settings.LastGood()
	e.secrets.Add(Secrets(cfg)...)
	return setup.Form{Config: cfg, Mask: e.secrets.Mask}
}

// Toolset is a toolset and its tools.
type Toolset struct {
	Name string `json:"name"`
	// On is false if the settings leave none of its tools. One that is on may still be unable to work.
	On    bool         `json:"on"`
	Tools []ToolStatus `json:"tools"`
}

// Toolsets reports on every toolset.
func (e *Engine) Toolsets() (sets []Toolset) {
	cfg, tools := e.Settings.LastGood(), e.Catalog()
	for _, status := range e.Tools() {
		i := slices.IndexFunc(sets, func(s Toolset) bool { return s.Name == status.Toolset })
		if i < 0 {
			on := slices.ContainsFunc(tools, func(t tool.Tool) bool {
				return t.Toolset == status.Toolset && !anySelects(cfg.Agent.DisabledToolsets, t) && e.listWithout(cfg, t) == ""
			})
			i, sets = len(sets), append(sets, Toolset{Name: status.Toolset, On: on})
		}
		status.Reason = e.secrets.Mask(status.Reason)
		sets[i].Tools = append(sets[i].Tools, status)
	}
	return sets
}

// listWithout returns the key of the list of toolsets that holds here, if that leaves t out.
func (e *Engine) listWithout(cfg *config.Config, t tool.Tool) string {
	platform := e.options.Surface.Name
	if _, own := cfg.PlatformToolsets[platform]; !own {
		platform = "cli"
	}
	names, limited := cfg.PlatformToolsets[platform]
	if !limited || e.listed(names, t) || platform == "cli" && needsWindow(t) {
		if notNamed(&Options{}, cfg, names, t) {
			return "toolsets"
		}
		return ""
	}
	return "platform_toolsets." + platform
}

// SwitchToolset turns all of a toolset's tools on or off in config.yaml, and no others.
func (e *Engine) SwitchToolset(name string, on bool) error {
	const disabled = "agent.disabled_toolsets"
	cfg, all := e.Settings.LastGood(), e.Catalog()
	own := slices.DeleteFunc(slices.Clone(all), func(t tool.Tool) bool { return t.Toolset != name })
	if len(own) == 0 {
		return fmt.Errorf("there is no toolset %q", name)
	}
	if !on {
		return config.Append(e.Home, disabled, name)
	}
	for _, t := range own {
		if list := e.listWithout(cfg, t); list != "" {
			if err := config.Append(e.Home, list, name); err != nil {
				return err
			}
		}
	}
	return config.Edit(e.Home, func(written config.Written) []config.Setting {
		var kept []any
		for _, entry := range config.Items(written(disabled)) {
			kept = append(kept, sparing(fmt.Sprint(entry), name, all)...)
		}
		if kept == nil {
			return []config.Setting{config.Unset(disabled)}
		}
		return []config.Setting{{Key: disabled, Value: kept}}
	})
}

// sparing returns the names that select what entry does, which may be a group or several names, apart from one toolset.
func sparing(entry, toolset string, all []tool.Tool) (names []any) {
	for name := range strings.SplitSeq(entry, ",") {
		if !slices.ContainsFunc(all, func(t tool.Tool) bool { return t.Toolset == toolset && selects(name, t) }) {
			names = append(names, strings.TrimSpace(name))
			continue
		}
		for _, t := range all {
			if t.Toolset != toolset && selects(name, t) && !slices.Contains(names, any(t.Toolset)) {
				names = append(names, t.Toolset)
			}
		}
	}
	return names
}
