package learn

import (
	"regexp"
	"slices"

	"hermes/backend/chat"
	"hermes/backend/config"
)

// correction is how people put an assistant right in English. In any language, they also steer and interrupt it.
var correction = regexp.MustCompile(`(?i)^\W*((no|nope|wrong|actually|stop)[,.!:]|not (like )?that)|\bth(at|is)(.s| is| was) (wrong|not (what|how|right))|` +
	`\bI (said|told you|meant|asked (you|for))\b|\b(don.t|do not|never) (ever|do that)\b|\b(from now on|next time|in (the )?future)\b|\byou (forgot|should have|keep)\b`)

// Due reports whether the turn that has just ended calls for a review: it was long, it
// corrected the agent, or one comes round. A turn in which the agent learnt by itself does not.
func Due(cfg *config.Config, messages []chat.Message) bool {
	every, long := cfg.Memory.ReviewTurns, cfg.Skills.ReviewSteps
	start, turns := -1, 0
	for i, m := range messages {
		if m.StartsTurn() {
			start, turns = i, turns+1
		}
	}
	if start < 0 || every == 0 && long == 0 {
		return false
	}
	corrected := start > 0 && (messages[start-1].Kind == chat.Interrupted || correction.MatchString(head(messages[start].Text)))
	steps := 0
	var used []string
	for _, m := range messages[start:] {
		corrected = corrected || m.Kind == chat.Steer
		if m.Role == chat.Assistant {
			steps++
		} else if m.Role == chat.Tool && !m.Failed {
			used = append(used, m.Tool)
		}
	}
	switch {
	case slices.Contains(used, "skill_manage"):
		return false
	case long > 0 && steps >= long:
		return true
	}
	return !slices.Contains(used, "memory") && (corrected || every > 0 && turns%every == 0)
}

// head leaves out most of a pasted text, whose words are not the user's.
func head(text string) string { return text[:min(len(text), 500)] }
