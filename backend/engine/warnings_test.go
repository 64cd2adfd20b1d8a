package engine

import (
	"strings"
	"testing"
)

func TestSettingsThatWillNotTakeEffectAreNamed(t *testing.T) {
	for settings, want := range map[string]string{
		"hooks: {pre_verify: [{command: guard.sh}]}":                 "does not run",
		"hooks: {pre_tool_call: []}":                                 "",
		"platform_toolsets: {cli: [spotify, fiel]}":                  "platform_toolsets.cli selects no tool",
		"platform_toolsets: {cli: [file], desktop: []}":              "platform_toolsets.desktop selects no tool",
		"platform_toolsets: {cli: [spotify, file], telegram: []}":    "",
		"fallback_providers: [{provider: anthropic, model: claude}]": "entry 1 of fallback_providers (claude) is skipped: no API key",
		"fallback_providers: [{model: b}, {provider: custom}]":       "entry 2 of fallback_providers is skipped: it names no model",
		"fallback_model: {provider: '', model: ''}":                  "",
	} {
		t.Run(settings, func(t *testing.T) {
			u := newUser(t, settings)
			got := u.engine.Warnings()
			u.equal(len(got), min(len(want), 1))
			u.has(strings.Join(got, "\n"), want)
		})
	}
}
