package config

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// Env returns a variable from .env or, if it is empty there, from the process.
func (c *Config) Env(name string) string {
	if value := c.dotenv[name]; value != "" {
		return value
	}
	return c.shell[name]
}

// Environ returns every variable that Env knows.
func (c *Config) Environ() map[string]string {
	all := map[string]string{}
	maps.Copy(all, c.shell)
	for name, value := range c.dotenv {
		if value != "" {
			all[name] = value
		}
	}
	return all
}

// InEnvFile reports whether .env gives the variable a value.
func (c *Config) InEnvFile(name string) bool { return c.dotenv[name] != "" }

// IsEnvName reports whether key is spelled like a variable rather than a setting.
func IsEnvName(key string) bool {
	return key != "" && strings.Trim(key, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_") == "" && key[0] > '9'
}

// assignment is one NAME=value of a .env file. The text from start to end is
// the value as written, quotes included.
type assignment struct {
	name, value string
	literal     bool
	start, end  int
}

// envLine matches one statement as python-dotenv reads it: a name, then a
// single-quoted, double-quoted or bare value, then a comment. All are optional.
var envLine = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\A[ \t]*(?:(?:export[ \t]+)?([\w.-]+)[ \t]*=` +
		`(?:[ \t]*('(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*")[ \t]*(?:#.*)?|[ \t]*([^\s'"#].*?)(?:[ \t]+#.*)?|(#.*?)(?:[ \t]+#.*)?|()(?:[ \t]+#.*)?)` +
		`|#.*)?[ \t\r]*(?:\n|\z)`)
})

func scanEnv(file, text string) ([]assignment, error) {
	var all []assignment
	for at := 0; at < len(text); {
		if line, _, _ := strings.Cut(text[at:], "\n"); line == "" || line[0] == '#' {
			at += len(line) + 1 // most of a .env is comments, and need not cost a match
			continue
		}
		m := envLine().FindStringSubmatchIndex(text[at:])
		if m == nil {
			return nil, &Error{file, 1 + strings.Count(text[:at], "\n"), "expected NAME=value, with any quote closed"}
		}
		for group := 2; m[2] >= 0 && group <= 5; group++ {
			if m[2*group] >= 0 {
				a := assignment{name: text[at+m[2] : at+m[3]], start: at + m[2*group], end: at + m[2*group+1]}
				a.value, a.literal = unquote(text[a.start:a.end])
				all = append(all, a)
			}
		}
		at += m[1]
	}
	return all, nil
}

func unquote(written string) (value string, literal bool) {
	written = strings.ReplaceAll(written, "\r\n", "\n")
	switch {
	case strings.HasPrefix(written, `'`):
		return strings.NewReplacer(`\\`, `\`, `\'`, `'`).Replace(written[1 : len(written)-1]), true
	case strings.HasPrefix(written, `"`):
		return strings.NewReplacer(`\\`, `\`, `\"`, `"`, `\n`, "\n", `\r`, "\r", `\t`, "\t").Replace(written[1 : len(written)-1]), false
	}
	return written, false
}

func parseEnv(file, text string, shell map[string]string) (map[string]string, error) {
	all, err := scanEnv(file, text)
	c := Config{dotenv: map[string]string{}, shell: shell}
	for _, a := range all {
		if !a.literal {
			a.value = expandText(a.value, c.Env)
		}
		c.dotenv[a.name] = a.value
	}
	return c.dotenv, err
}

// setEnv returns text with the variable set and every other byte kept.
func setEnv(file, text, name, value string) (string, error) {
	all, err := scanEnv(file, text)
	if err != nil {
		return "", err
	}
	quoted := `'` + strings.NewReplacer(`\`, `\\`, `'`, `\'`).Replace(value) + `'`
	for _, a := range slices.Backward(all) {
		if a.name != name {
			continue
		}
		if a.value == value {
			return text, nil
		}
		return text[:a.start] + quoted + text[a.end:], nil
	}
	return appendLines(text, name+"="+quoted), nil
}
