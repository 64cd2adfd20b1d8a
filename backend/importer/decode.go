package importer

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/go-viper/mapstructure/v2"
	"github.com/pelletier/go-toml/v2"
	"github.com/titanous/json5"
)

// A tree is a parsed settings file, or a section of one.
type tree map[string]any

// parse reads a settings file, and learns the secrets in it so that they are known wherever else they turn up.
func (s *Setup) parse(path string, unmarshal func([]byte, any) error) (t tree) {
	text := s.text(path, maxSettings)
	if text == "" {
		return nil
	}
	var value any
	if err := unmarshal([]byte(text), &value); err != nil {
		s.fail(path, withLine(text, err))
		return nil
	}
	t, ok := value.(map[string]any)
	if !ok {
		s.fail(path, errors.New("it must hold an object"))
	}
	s.learnSecrets("", value)
	return t
}

func withLine(text string, err error) error {
	lineAt := func(offset int64) int { return 1 + strings.Count(text[:min(max(int(offset)-1, 0), len(text))], "\n") }
	var line int
	if e, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ = e.Position()
	} else if e, ok := errors.AsType[*json.SyntaxError](err); ok {
		line = lineAt(e.Offset)
	} else if e, ok := errors.AsType[*json5.SyntaxError](err); ok {
		line = lineAt(e.Offset)
	} else {
		return err
	}
	return fmt.Errorf("line %d: %w", line, err)
}

// get returns the value at a dotted key, or nil.
func (t tree) get(key string) any {
	first, rest, deeper := strings.Cut(key, ".")
	if deeper {
		return t.section(first).get(rest)
	}
	return t[first]
}

// text returns a string or a number as text, and nothing for any other value.
func (t tree) text(key string) (text string) {
	_ = decode(t.get(key), &text)
	return text
}

func (t tree) section(key string) tree {
	section, _ := t.get(key).(map[string]any)
	return section
}

// decode fills a struct, taking a number for a text and one item for a list.
func decode(value, into any) error {
	err := mapstructure.WeakDecode(value, into)
	if field, ok := errors.AsType[*mapstructure.DecodeError](err); ok { // whose own words may quote a secret
		return errors.New(strings.TrimSpace(strings.ToLower(field.Name()) + " has the wrong form"))
	}
	return err
}

// skipRest reports the settings of a file that are not among those taken.
func (s *Setup) skipRest(t tree, taken ...string) {
	rest := slices.DeleteFunc(sortedKeys(t), func(key string) bool { return key == "$schema" || slices.Contains(taken, key) })
	if len(rest) > 0 {
		s.skip("setting", strings.Join(rest, ", "), "these do not carry over")
	}
}

// glob returns the paths that a pattern finds in a folder, whose own name is no pattern.
func glob(dir, pattern string) []string {
	found, _ := doublestar.Glob(os.DirFS(dir), pattern) // the patterns are ours
	slices.Sort(found)
	for i, name := range found {
		found[i] = filepath.Join(dir, name)
	}
	return found
}
