package config

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/gofrs/flock"

	"hermes/backend/fsutil"
)

// Setting is a dotted key of config.yaml and a value for it.
type Setting struct {
	Key   string
	Value any
}

// Set changes settings in config.yaml, all or none, and keeps every other
// byte. It refuses to touch a broken file or to write one that would not load.
func Set(home Home, settings ...Setting) error {
	return Edit(home, func(Written) []Setting { return settings })
}

// Append adds the items that it lacks to a list in config.yaml.
func Append(home Home, key string, items ...string) error {
	return Edit(home, func(written Written) []Setting {
		list := Items(written(key))
		for _, item := range items {
			if !slices.Contains(list, any(item)) {
				list = append(list, item)
			}
		}
		return []Setting{{key, list}}
	})
}

// Items returns a copy of a written list. One item may stand in place of a list.
func Items(written any) []any {
	if list, ok := written.([]any); ok || written == nil || written == "" {
		return slices.Clone(list)
	}
	return []any{written}
}

// SetEnv sets a variable in .env and keeps every other byte.
func SetEnv(home Home, name, value string) error {
	if !IsEnvName(name) {
		return fmt.Errorf("%q is not a variable name", name)
	}
	return editFile(home, home.EnvFile(), func(text string) (string, error) {
		return setEnv(home.EnvFile(), text, name, value)
	})
}

// ParseValue reads a value typed on a command line: a boolean, a number, a
// [list] or a {map}, and otherwise the text itself.
func ParseValue(text string) any {
	var value any
	if json.Unmarshal([]byte(text), &value) == nil {
		if again, _ := json.Marshal(value); string(again) == text && text[0] != '"' {
			return value // 1.10 and 1e3 would change, so they stay text
		}
	}
	if strings.HasPrefix(text, "[") || strings.HasPrefix(text, "{") {
		if doc, err := parseDocument("", "v: "+text); err == nil {
			return doc.values["v"]
		}
	}
	return text
}

// Written returns a dotted key's value as the file has it, with any ${NAME}
// unexpanded, or nil.
type Written func(key string) any

// Edit is Set for changes that depend on what the file holds.
func Edit(home Home, change func(Written) []Setting) error {
	file := home.ConfigFile()
	return editFile(home, file, func(text string) (string, error) {
		doc, err := parseDocument(file, text)
		if err != nil {
			return "", err
		}
		written := func(key string) any {
			value, _ := lookup(doc.values, strings.Split(key, "."))
			return value
		}
		for _, s := range change(written) {
			if text, err = setYAML(file, text, s); err != nil {
				return "", err
			}
		}
		_, err = loadWith(home, text)
		if bad, ok := errors.AsType[*Error](err); ok && bad.File != file {
			err = nil // a fault in .env is no reason to refuse this edit
		}
		if err != nil {
			return "", fmt.Errorf("nothing was changed: %w", err)
		}
		return text, nil
	})
}

// editFile holds a lock from read to write, so that two processes lose no edit.
func editFile(home Home, path string, change func(text string) (string, error)) error {
	if err := os.MkdirAll(home.Path("run"), 0o700); err != nil {
		return err
	}
	lock := flock.New(home.Path("run", "settings.lock"))
	if err := lock.Lock(); err != nil {
		return err
	}
	defer lock.Close()

	raw, text, err := readFile(path)
	if err != nil {
		return err
	}
	changed, err := change(text)
	if err != nil || changed == text {
		return err
	}
	data, err := fsutil.Encode(changed, raw)
	if err != nil {
		return err
	}
	return fsutil.WriteAtomic(path, data, 0o600)
}

// appendLines adds lines to the end of text, with the line ending that text uses.
func appendLines(text string, lines ...string) string {
	eol := lineEnding(text)
	if text != "" && !strings.HasSuffix(text, "\n") {
		text += eol
	}
	return text + strings.Join(lines, eol) + eol
}

func lineEnding(text string) string {
	if strings.Contains(text, "\r\n") {
		return "\r\n"
	}
	return "\n"
}
