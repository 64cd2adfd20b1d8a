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
	if _, err := backendOf(cfg, ""); err != nil {
		warnings = append(warnings, err.Error())
	}
	if err := cfg.Skipped(); err != nil {
		warnings = append(warnings, err.Error()+"; the file is ignored")
	}
	return slices.Concat(warnings, e.hookWarnings(cfg), e.toolsetWarnings(cfg), fallbackWarnings(cfg), e.memoryWarnings())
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
