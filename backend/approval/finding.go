package approval

import (
	"slices"
	"strings"

	"hermes/backend/chat"
)

// level says what it takes to go ahead despite a finding.
type level int

const (
	// dangerous is settled by yolo, the allowlist, the judge or a person.
	dangerous level = iota
	// unclear is for what we cannot read. It is settled by yolo, by listing the
	// very command, or by a person, once.
	unclear
	// guarded is settled only by a person, once.
	guarded
	// denied matches a rule in approvals.deny.
	denied
	// blocked is never run.
	blocked
)

// finding is one reason not to simply go ahead.
type finding struct {
	level level
	// label names the rule. Those of dangerous findings are stored in users'
	// allowlists, so they must not change.
	label string
	// source is the part of the command at fault, and path the file.
	source, path string
}

type findings []finding

func (fs findings) at(l level) findings {
	return slices.DeleteFunc(slices.Clone(fs), func(f finding) bool { return f.level != l })
}

func (fs findings) labels() []string {
	return fs.distinct(func(f finding) string { return f.label })
}

func (fs findings) distinct(field func(finding) string) []string {
	var values []string
	seen := map[string]bool{"": true}
	for _, f := range fs {
		if value := field(f); !seen[value] {
			values, seen[value] = append(values, value), true
		}
	}
	return values
}

func (fs findings) question(a Action) chat.Approval {
	if a.Elsewhere != nil {
		a.Dir = strings.TrimPrefix(a.Dir+" on "+a.Elsewhere.Name, " on ")
	}
	return chat.Approval{
		Tool: a.Tool, Command: a.Command, Dir: a.Dir,
		Reasons:  fs.labels(),
		Flagged:  fs.distinct(func(f finding) string { return f.source }),
		Paths:    fs.distinct(func(f finding) string { return f.path }),
		OnceOnly: len(fs.at(dangerous)) < len(fs),
	}
}
