package prompt

import (
	"slices"
	"strings"
)

// Part is a stretch of a system prompt, under the name that people are shown.
type Part struct{ Name, Text string }

// Skills names the part that is the index of the skills.
const Skills = "Skills index"

// Parts takes apart a prompt that System wrote, perhaps long ago.
func Parts(system string) []Part {
	// In System's order, so that a like heading in a quoted file seldom starts a part.
	ahead := []Part{
		{"Memory", "# Your memory\n"},
		{Skills, "# Skills\n"},
		{"Loaded skills", "# Skills that the user loaded\n"},
		{"Rules", "# Standing instructions\n"},
		{"Your instructions", "# From the user's settings\n"},
		{"Personality", "# Your manner\n"},
	}
	parts, start, end := []Part{{Name: "System prompt"}}, 0, 0
	for line := range strings.Lines(system) {
		if i := slices.IndexFunc(ahead, func(p Part) bool { return p.Text == line }); i >= 0 {
			parts, ahead, start = append(parts, ahead[i]), ahead[i+1:], end
		}
		end += len(line)
		parts[len(parts)-1].Text = system[start:end]
	}
	return parts
}
