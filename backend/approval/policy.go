package approval

import (
	"slices"
	"strings"

	"hermes/backend/approval/script"
)

// Policy is the user's settings, and the places that they protect.
type Policy struct {
	// Mode is manual, smart or off.
	Mode string
	Yolo bool
	// Unattended lets ordinary dangerous commands pass when there is nobody to ask.
	Unattended bool
	// Deny and Ask are globs on commands that are always refused or asked about.
	Deny, Ask []string
	// Allowlist mixes the labels of rules, exact commands and globs.
	Allowlist []string
	// GuardSkills is set if changes to skills need the user's approval, which a plain write would get around.
	GuardSkills bool
	// HermesRoot is the folder that holds every profile.
	HermesRoot string
	UserHome   string
	// Hooks are the scripts that Hermes runs for the user, which count as policy files.
	Hooks []string
}

// At returns the policy for a machine on which the user has another home.
func (p Policy) At(home string) Policy {
	p.UserHome, p.HermesRoot, p.Hooks = home, home+"/.hermes", nil
	return p
}

func (p Policy) permissive() bool { return p.Yolo || p.Mode == "off" }

// allowsCommand reports whether the allowlist covers a command, whatever rules it trips.
func (p Policy) allowsCommand(command string) bool {
	command = strings.TrimSpace(command)
	return slices.ContainsFunc(p.Allowlist, func(entry string) bool { return match(entry, command) })
}

func (p Policy) allowsLabel(label string) bool {
	return slices.ContainsFunc(p.Allowlist, func(entry string) bool { return strings.EqualFold(strings.TrimSpace(entry), label) })
}

// userRules applies Deny and Ask to each call, and to the command as a whole.
func (r *review) userRules(command string, calls []*script.Call) {
	for _, glob := range r.Deny {
		for _, source := range matching(glob, command, calls) {
			r.add(denied, glob, source)
		}
	}
	for _, glob := range r.Ask {
		for _, source := range matching(glob, command, calls) {
			r.add(guarded, "your approvals.ask rule "+glob, source)
		}
	}
}

// matching returns the smallest parts of a command that a glob matches.
func matching(glob, command string, calls []*script.Call) (sources []string) {
	for _, c := range calls {
		matches := func(args []string) bool { return match(glob, strings.Join(append([]string{c.Name}, args...), " ")) }
		// `git push*` is meant for `git -C dir push` too.
		if matches(c.Args) || matches(c.Subcommand()) || match(glob, c.Source) {
			sources = append(sources, c.Source)
		}
	}
	if sources == nil && match(glob, strings.TrimSpace(command)) {
		return []string{command}
	}
	return sources
}

// match reports whether text matches a glob, ignoring case. Unlike in a path,
// * also matches slashes. The other special forms are ? and [set].
func match(glob, text string) bool {
	g, t := []rune(strings.ToLower(strings.TrimSpace(glob))), []rune(strings.ToLower(text))
	if len(g) == 0 || slices.Equal(g, t) {
		return len(g) > 0
	}
	gi, ti, star, resume := 0, 0, -1, 0
	for ti < len(t) {
		if gi < len(g) && g[gi] == '*' {
			star, resume = gi, ti
			gi++
		} else if width := matchOne(g[gi:], t[ti]); width > 0 {
			gi, ti = gi+width, ti+1
		} else if star >= 0 {
			resume++
			gi, ti = star+1, resume
		} else {
			return false
		}
	}
	return strings.Trim(string(g[gi:]), "*") == ""
}

// matchOne returns how much of the start of glob matches r, or 0.
func matchOne(glob []rune, r rune) int {
	if len(glob) == 0 {
		return 0
	}
	end := -1
	if glob[0] == '[' {
		end = slices.Index(glob, ']')
	}
	if end < 2 {
		if glob[0] == '?' || glob[0] == r {
			return 1
		}
		return 0
	}
	set, wanted, found := glob[1:end], true, false
	if set[0] == '!' {
		set, wanted = set[1:], false
	}
	for i, member := range set {
		found = found || member == r || member == '-' && i > 0 && i+1 < len(set) && set[i-1] <= r && r <= set[i+1]
	}
	if found != wanted {
		return 0
	}
	return end + 1
}
