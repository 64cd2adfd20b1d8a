package learn

import (
	"slices"
	"testing"

	"hermes/backend/chat"
	"hermes/backend/config"
)

func turn(text string, tools ...string) []chat.Message {
	messages := []chat.Message{{Role: chat.User, Text: text}}
	for _, name := range tools {
		messages = append(messages, chat.Message{Role: chat.Assistant}, chat.Message{Role: chat.Tool, Tool: name})
	}
	return append(messages, chat.Message{Role: chat.Assistant, Text: "Done."})
}

func TestDue(t *testing.T) {
	const settings = "memory: {nudge_interval: 3}\nskills: {creation_nudge_interval: 4}"
	first, stopped := turn("Hello"), []chat.Message{{Role: chat.User}, {Role: chat.Assistant, Kind: chat.Interrupted}}
	for name, c := range map[string]struct {
		settings string
		messages []chat.Message
		want     bool
	}{
		"a short turn":          {settings, turn("Fix it", "patch"), false},
		"a long one":            {settings, turn("Fix it", "read_file", "patch", "terminal"), true},
		"one that wrote skills": {settings, turn("Fix it", "read_file", "patch", "skill_manage"), false},
		"a correction":          {settings, slices.Concat(first, turn("No, use tabs")), true},
		"one that was noted":    {settings, slices.Concat(first, turn("No, use tabs", "memory")), false},
		"a word like one":       {settings, slices.Concat(first, turn("Note this down")), false},
		"a first message":       {settings, turn("No, really"), false},
		"an interruption":       {settings, slices.Concat(stopped, turn("mit Tabs")), true},
		"a steer":               {settings, slices.Insert(turn("Fix it"), 1, chat.Message{Role: chat.User, Kind: chat.Steer}), true},
		"every third":           {settings, slices.Repeat(first, 3), true},
		"turned off":            {"memory: {nudge_interval: 0}\nskills: {creation_nudge_interval: 0}", slices.Concat(first, turn("No, use tabs")), false},
	} {
		cfg, err := config.Parse(c.settings, nil)
		if err != nil {
			t.Fatal(err)
		}
		if got := Due(cfg, c.messages); got != c.want {
			t.Errorf("%s: due is %t", name, got)
		}
	}
}
