package prompt

import (
	"strings"

	"hermes/backend/config"
)

// Personalities returns the manners that there are to choose from, by name. The user's own beat ours.
func Personalities(cfg *config.Config) map[string]string {
	all := map[string]string{
		"concise":   "Use as few words as will do. Give the answer first, and reasons only when asked.",
		"technical": "Write for an expert: exact names, figures and trade-offs, with no introductions.",
		"teacher":   "Explain as to a capable beginner, a step at a time and with a small example, and say why each step is taken.",
		"creative":  "Offer several unlike ideas before you settle on one, and let your wording be playful.",
	}
	for name, p := range cfg.Agent.Personalities {
		parts := []string{p.SystemPrompt}
		if p.Tone != "" {
			parts = append(parts, "Tone: "+p.Tone)
		}
		if p.Style != "" {
			parts = append(parts, "Style: "+p.Style)
		}
		all[name] = strings.TrimSpace(strings.Join(parts, "\n"))
	}
	return all
}
