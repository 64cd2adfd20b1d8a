package skill

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
)

// Loaded is a skill made ready for the model.
type Loaded struct {
	Skill
	// Text is the instructions, with their variables filled in.
	Text    string
	Related []string
	// Missing are the variables that it needs and .env lacks.
	Missing []string
	// Settings are the values of those that it declares, from skills.config.
	Settings map[string]any
}

// Load reads a skill's instructions, and records the use.
func (l Library) Load(ctx context.Context, s Skill) (Loaded, error) {
	text, err := s.Read(Main)
	if err != nil {
		return Loaded{}, err
	}
	f, body, err := parse(text)
	if err != nil {
		return Loaded{}, err
	}
	if l.Config.Skills.TemplateVars {
		body = strings.NewReplacer("${HERMES_SKILL_DIR}", filepath.ToSlash(s.Dir), "${HERMES_SESSION_ID}", l.Source.Chat).Replace(body)
	}
	loaded := Loaded{Skill: s, Text: body, Related: words(f.Metadata.Hermes.Related, f.Related), Settings: map[string]any{}}
	for _, variable := range f.Variables {
		if described, ok := variable.(map[string]any); ok && described["optional"] != true {
			variable = described["name"]
		}
		if name, _ := variable.(string); name != "" && l.Config.Env(name) == "" {
			loaded.Missing = append(loaded.Missing, name)
		}
	}
	for _, setting := range f.Metadata.Hermes.Config {
		loaded.Settings[setting.Key] = setting.Default
		if value, ok := l.Config.Get("skills.config." + setting.Key); ok {
			loaded.Settings[setting.Key] = value
		}
	}
	if l.Source.Teacher == "" { // a review that looks at a skill does not keep it alive
		_ = l.locked(ctx, func() error { return l.note(s.Name, used) }) // a skill works in a read-only home too
	}
	return loaded, nil
}

// Setup says what the user must still provide, if anything.
func (s Loaded) Setup() string {
	if s.Missing == nil {
		return ""
	}
	return "Not set: " + strings.Join(s.Missing, ", ") + ". The user can add each with `hermes config set NAME value`; do not ask for a value in the chat."
}

// Check says why a name is neither a bundle nor a skill that can be used.
func (l Library) Check(name string) error {
	if bundles, _ := l.Bundles(); bundles[Slug(name)].Name != "" {
		return nil
	}
	_, err := l.Usable(name)
	return err
}

// Instructions returns the text of skills and bundles, for a message or a system prompt.
// It has what could be loaded, even with an error.
func (l Library) Instructions(ctx context.Context, names ...string) (text string, err error) {
	var b strings.Builder
	all := l.All()
	bundles, _ := l.Bundles() // /bundles reports the broken ones
	for _, name := range names {
		members := []string{name}
		if bundle, ok := bundles[Slug(name)]; ok {
			if members = bundle.Skills; bundle.Instruction != "" {
				fmt.Fprintf(&b, "\n%s\n", strings.TrimSpace(bundle.Instruction))
			}
		}
		for _, member := range members {
			s, failed := usable(all, member)
			var loaded Loaded
			if failed == nil {
				loaded, failed = l.Load(ctx, s)
			}
			if err = errors.Join(err, failed); failed == nil {
				loaded.write(&b)
			}
		}
	}
	return strings.TrimSpace(b.String()), err
}

func (s Loaded) write(b *strings.Builder) {
	fmt.Fprintf(b, "\n<skill name=%q>\n%s\n</skill>\n", s.Name, s.Text)
	if files := s.Files(); files != nil {
		fmt.Fprintf(b, "Its other files, in %q, which skill_view reads: %q\n", s.Dir, files)
	}
	if len(s.Settings) > 0 {
		fmt.Fprintf(b, "Its settings: %v\n", s.Settings)
	}
	if setup := s.Setup(); setup != "" {
		fmt.Fprintln(b, setup)
	}
}
