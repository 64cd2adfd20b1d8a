// Package skill finds, reads and changes skills: folders with a SKILL.md that
// tells the agent how to do one kind of task. Each change is a lesson that can
// be undone, and any number of processes may use the same folders at once.
package skill

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/go-viper/mapstructure/v2"
	"github.com/goccy/go-yaml"

	"hermes/backend/fsutil"
)

// Main is the file that makes a folder a skill.
const Main = "SKILL.md"

// The limits on a skill's text, in characters.
const (
	maxDescription = 1024
	maxMain        = 100_000
)

// Origin says where a skill is kept.
type Origin string

// The origins, in the order in which a name is looked up.
const (
	Project  Origin = "project"
	Home     Origin = "home"
	External Origin = "external"
	Bundled  Origin = "bundled"
)

// Skill is what is known of one without reading its instructions.
type Skill struct {
	Name        string   `json:"name"`
	Description string   `json:"description"`
	Category    string   `json:"category,omitempty"`
	Tags        []string `json:"tags,omitempty"`
	Origin      Origin   `json:"origin" ts_type:"'project' | 'home' | 'external' | 'bundled'"`
	// Dir is empty for a bundled skill.
	Dir string `json:"dir,omitempty"`
	// Problem says why it cannot be loaded, and Hidden why it is not offered though it could be.
	Problem string `json:"problem,omitempty"`
	Hidden  string `json:"hidden,omitempty"`
	// Off is set if skills.disabled is why.
	Off   bool  `json:"off,omitempty"`
	Usage Usage `json:"usage"`

	front frontMatter
	// path leads to its folder from root, and main is SKILL.md as it is spelt there.
	root, path, main string
}

// Offered reports whether the agent may use the skill.
func (s Skill) Offered() bool { return s.Problem == "" && s.Hidden == "" }

// Blueprint is a job that a skill proposes. It has no Schedule if there is none.
type Blueprint struct{ Schedule, Prompt, Deliver string }

// Blueprint reads metadata.hermes.blueprint. A mistake in it does not keep the skill from being used.
func (s Skill) Blueprint() (b Blueprint) {
	_ = mapstructure.WeakDecode(s.front.Metadata.Hermes.Blueprint, &b)
	return b
}

// Slug returns the slash command for a name.
func Slug(name string) string {
	return strings.NewReplacer(".", "-", "_", "-", " ", "-").Replace(strings.ToLower(strings.TrimSpace(name)))
}

type frontMatter struct {
	Name, Description string
	Platforms, Tags   []string
	Related           []string `mapstructure:"related_skills"`
	// Variables are names, or maps that have one.
	Variables []any `mapstructure:"required_environment_variables"`
	Metadata  struct {
		Hermes struct {
			Tags                []string
			Related             []string `mapstructure:"related_skills"`
			RequiresTools       []string `mapstructure:"requires_tools"`
			RequiresToolsets    []string `mapstructure:"requires_toolsets"`
			FallbackForTools    []string `mapstructure:"fallback_for_tools"`
			FallbackForToolsets []string `mapstructure:"fallback_for_toolsets"`
			Blueprint           any
			Config              []struct {
				Key     string
				Default any
			}
		}
	}
}

var (
	validName = regexp.MustCompile(`^[a-z0-9][a-z0-9._-]{0,63}$`)
	opening   = regexp.MustCompile(`\A\s*---[ \t]*\n`)
	closing   = regexp.MustCompile(`(?m)^---[ \t]*$`)
	// People write "description: Use when: …", which other agents accept and YAML does not.
	colonInside = regexp.MustCompile(`(?mi)^description:[ \t]+[^\s"'>|#].*: .*$`)
	firstProse  = regexp.MustCompile(`(?m)^[^#\s].*`)
)

func checkName(name string) error {
	if !validName.MatchString(name) {
		return fmt.Errorf("%.80q is not a valid name: use up to 64 lower-case letters, digits, dots, hyphens and underscores", name)
	}
	return nil
}

// parse splits the text of a SKILL.md.
func parse(text string) (f frontMatter, body string, err error) {
	text = fsutil.LF(strings.TrimPrefix(text, "\ufeff"))
	start := opening.FindString(text)
	if first, rest, _ := strings.Cut(strings.TrimSpace(text), "\n"); strings.HasPrefix(first, "```") && opening.MatchString(rest) {
		return f, "", errors.New("it is inside Markdown's fences, as when copied from a chat; remove them")
	} else if start == "" {
		return f, strings.TrimSpace(text), nil
	}
	end := closing.FindStringIndex(text[len(start):])
	if end == nil {
		return f, "", errors.New("its front matter does not end with a line of ---")
	}
	head, body := text[len(start):len(start)+end[0]], text[len(start)+end[1]:]
	head = strings.ReplaceAll(head, "\u00a0", " ") // as pasted from a web page
	head = colonInside.ReplaceAllStringFunc(head, func(line string) string {
		return "description: " + strconv.Quote(strings.TrimSpace(line[len("description:"):]))
	})
	return f, strings.TrimSpace(body), decodeYAML(strings.Repeat("\n", strings.Count(start, "\n"))+head, &f)
}

// decodeYAML ignores the case of keys, and takes "a, b" for a list.
func decodeYAML(text string, into any) error {
	var tree map[string]any
	if err := yaml.Unmarshal([]byte(text), &tree); err != nil {
		if bad, ok := errors.AsType[yaml.Error](err); ok && bad.GetToken() != nil {
			return fmt.Errorf("line %d: %s", bad.GetToken().Position.Line, bad.GetMessage())
		}
		return err
	}
	decoder, err := mapstructure.NewDecoder(&mapstructure.DecoderConfig{
		Result: into, WeaklyTypedInput: true, DecodeHook: mapstructure.StringToSliceHookFunc(","),
	})
	if err == nil {
		err = decoder.Decode(tree)
	}
	if bad, ok := errors.AsType[*mapstructure.DecodeError](err); ok {
		return fmt.Errorf("%s has a value of the wrong kind", strings.ToLower(bad.Name()))
	}
	return err
}

// describe makes a skill of a SKILL.md in a folder of some name.
func describe(text, folder string) Skill {
	f, body, err := parse(text)
	name := strings.ReplaceAll(strings.ToLower(oneLine(cmp.Or(f.Name, folder), 200)), " ", "-")
	if err == nil && body == "" {
		err = errors.New("it has no instructions")
	}
	s := Skill{
		Name: name, Description: oneLine(cmp.Or(f.Description, firstProse.FindString(body)), maxDescription),
		Tags: words(f.Metadata.Hermes.Tags, f.Tags), front: f,
	}
	if err := cmp.Or(err, checkName(name)); err != nil {
		s.Problem = err.Error()
	}
	return s
}

// oneLine puts text on one line of at most limit characters.
func oneLine(text string, limit int) string {
	line := []rune(strings.Join(strings.Fields(text), " "))
	if len(line) > limit {
		return strings.TrimSpace(string(line[:limit-1])) + "…"
	}
	return string(line)
}

// words joins lists, in lower case and without blanks.
func words(lists ...[]string) (all []string) {
	for _, word := range slices.Concat(lists...) {
		if word = strings.ToLower(strings.TrimSpace(word)); word != "" && !slices.Contains(all, word) {
			all = append(all, word)
		}
	}
	return all
}
