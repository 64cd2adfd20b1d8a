package engine

import (
	"fmt"
	"slices"

	"hermes/backend/config"
	"hermes/backend/provider"
	"hermes/backend/tool"
)

// Warnings returns what the settings ask for that will not happen.
func (e *Engine) Warnings() (warnings []string) {
	cfg := e.Settings.LastGood()
	if err := checkBackend(cfg); err != nil {
		warnings = append(warnings, err.Error())
	}
	if hooks, _ := cfg.Get("hooks"); hasHook(hooks) {
		warnings = append(warnings, "config.yaml has hooks, which this program does not run; "+
			"if one guards commands, use approvals.deny or approvals.ask instead")
	}
	return slices.Concat(warnings, e.toolsetWarnings(cfg), fallbackWarnings(cfg), e.memoryWarnings())
}

// hasHook tells a hook from the empty section that a new config has.
func hasHook(value any) bool {
	switch v := value.(type) {
	case []any:
		return len(v) > 0
	case map[string]any:
		for key, item := range v {
			if key == "command" || hasHook(item) {
				return true
			}
		}
	}
	return false
}

func (e *Engine) toolsetWarnings(cfg *config.Config) []string {
	platform := e.options.Surface.Name
	if _, ok := cfg.PlatformToolsets[platform]; !ok {
		platform = "cli"
	}
	names, limited := cfg.PlatformToolsets[platform]
	if !limited || e.options.Toolsets != nil || slices.ContainsFunc(e.Catalog(), func(t tool.Tool) bool { return anySelects(names, t) }) {
		return nil
	}
	return []string{"platform_toolsets." + platform + " selects no tool, so the agent can only talk; `hermes tools list` shows the toolsets"}
}

func fallbackWarnings(cfg *config.Config) (warnings []string) {
	for i, fallback := range cfg.Fallbacks {
		if fallback == (config.Target{}) { // a blank that was never filled in
			continue
		}
		if fallback.Model == "" {
			warnings = append(warnings, fmt.Sprintf("entry %d of fallback_providers is skipped: it names no model", i+1))
		} else if _, err := provider.Resolve(cfg, fallback); err != nil {
			warnings = append(warnings, fmt.Sprintf("entry %d of fallback_providers (%s) is skipped: %v", i+1, fallback.Model, err))
		}
	}
	return warnings
}
