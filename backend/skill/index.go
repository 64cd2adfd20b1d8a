package skill

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// indexBudget is the most bytes that an index takes, however many skills there are.
const indexBudget = 8000

// Index lists skills for the system prompt. With few, each is described. With
// many, only the project's and the most used are, and the rest are named or counted.
func Index(skills []Skill) string {
	for _, width := range []int{240, 120, 60} {
		if text, rest := described(skills, width, indexBudget); len(rest) == 0 {
			return text
		}
	}
	ranked := slices.Clone(skills)
	weight := func(s Skill) int {
		if s.Origin == Project {
			return 1 << 30
		}
		return s.Usage.Uses
	}
	slices.SortStableFunc(ranked, func(a, b Skill) int {
		return cmp.Or(weight(b)-weight(a), cmp.Compare(b.Usage.Last, a.Usage.Last))
	})
	text, rest := described(ranked, 100, indexBudget/3)
	text += "More, by name:"
	const forCounts = 1000
	for len(rest) > 0 && len(text)+len(rest[0].Name) < indexBudget-forCounts {
		text, rest = text+" "+rest[0].Name, rest[1:]
	}
	if len(rest) > 0 {
		text += fmt.Sprintf("\nAnd %d that only skills_list shows, in: %.*s", len(rest), forCounts/5, strings.Join(Categories(rest), ", "))
	}
	return text + "\n"
}

// described lists skills until the budget is spent, and returns those that are left.
func described(skills []Skill, width, budget int) (string, []Skill) {
	var b strings.Builder
	for i, s := range skills {
		line := "- " + s.Name + ": " + oneLine(s.Description, width) + "\n"
		if b.Len()+len(line) > budget {
			return b.String(), skills[i:]
		}
		b.WriteString(line)
	}
	return b.String(), nil
}

// Categories returns those that skills are in, sorted.
func Categories(skills []Skill) []string {
	names := make([]string, len(skills))
	for i, s := range skills {
		names[i] = oneLine(cmp.Or(s.Category, "general"), 80)
	}
	slices.Sort(names)
	return slices.Compact(names)
}
