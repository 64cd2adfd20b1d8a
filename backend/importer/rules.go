package importer

import (
	"path/filepath"
	"strings"
)

// The lists of config.yaml that rules go to.
const (
	allow = "command_allowlist"
	ask   = "approvals.ask"
	deny  = "approvals.deny"
)

// addRule takes a glob on commands. With anyArgs it also covers whatever arguments follow, but not a longer word.
func (s *Setup) addRule(list, glob string, anyArgs bool, file string) {
	switch glob = strings.TrimSpace(glob); {
	case s.holdsSecret(glob, shortSecret):
		s.skip("rule", "one in "+filepath.Base(file), "it seems to hold a secret")
	case strings.Trim(glob, "* ") == "":
		s.skip("rule", "one for every command", "approvals.mode is the setting for that")
	case strings.Contains(glob, "${") || strings.Contains(glob, "\n"):
		s.skip("rule", glob, "a rule cannot have a ${NAME} or several lines")
	case anyArgs:
		s.rules = append(s.rules, entry{list, glob, file}, entry{list, glob + " *", file})
	default:
		s.rules = append(s.rules, entry{list, glob, file})
	}
}

// literal makes a glob of a text in which only the given characters are wild.
func literal(text, wild string) string {
	var b strings.Builder
	for _, r := range text {
		if strings.ContainsRune("*?[", r) && !strings.ContainsRune(wild, r) {
			b.WriteString("[" + string(r) + "]")
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}
