package config

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"hermes/backend/fsutil"
)

// Section is a page of the settings.
type Section struct {
	ID     string  `json:"id"`
	Label  string  `json:"label"`
	Groups []Group `json:"groups"`
}

// Group is the fields under one heading, which may be empty.
type Group struct {
	Label  string  `json:"label"`
	Fields []Field `json:"fields"`
}

// Type says what a field holds, and so how it is edited.
type Type string

// The types of a single value, and of a list of texts.
const (
	Switch  Type = "switch"
	Count   Type = "count"
	Number  Type = "number"
	Seconds Type = "seconds"
	OneOf   Type = "choice"
	Text    Type = "text"
	Folder  Type = "folder"
	// Prose is text of several lines.
	Prose Type = "prose"
	List  Type = "list"
)

// The types of a field that .env holds. Its key is the name of the variable.
const (
	Secret  Type = "secret"
	Address Type = "address"
)

// The types whose values come from what is connected or installed.
const (
	DefaultModel Type = "defaultModel"
	OneModel     Type = "model"
	ModelList    Type = "models"
	Providers    Type = "providers"
	Toolsets     Type = "toolsets"
	Device       Type = "device"
	MCPServers   Type = "mcpServers"
)

// Field describes one setting.
type Field struct {
	Key   string `json:"key"`
	Type  Type   `json:"type" ts_type:"'switch' | 'count' | 'number' | 'seconds' | 'choice' | 'text' | 'folder' | 'prose' | 'list' | 'defaultModel' | 'model' | 'models' | 'providers' | 'toolsets' | 'mcpServers' | 'device' | 'secret' | 'address'"`
	Label string `json:"label"`
	Help  string `json:"help"`
	// Default is nil if the setting has no value until it is given one.
	Default any `json:"-"`
	// Blank is shown in place of no value: what that means, or an example.
	Blank   string   `json:"blank,omitempty"`
	Choices []Choice `json:"choices,omitempty"`
	// Min and Max bind a number that is typed in. Python Hermes may share the file, so what that holds is not refused.
	Min  int    `json:"-"`
	Max  int    `json:"-"`
	Unit string `json:"unit,omitempty"`

	// variable is where older installs keep the setting, in .env.
	variable string
	// off is the choice that YAML 1.1's false stands for.
	off string
	// open lets a OneOf hold what is not among its choices, which whoever uses it then judges.
	open bool
	// check says what a Text must be, if it is not that.
	check func(string) error
	// windowOnly keeps Default out of Config, since the other surfaces do otherwise.
	windowOnly bool
}

// Choice is a value of a OneOf.
type Choice struct {
	Value string `json:"value"`
	Label string `json:"label"`
}

const (
	day  = 24 * 60 * 60
	week = 7 * day
	// maxText is the most characters in a value that is typed in.
	maxText = 20_000
)

// InEnv reports whether the field is a variable of .env.
func (f Field) InEnv() bool { return f.Type == Secret || f.Type == Address }

func (f Field) path() []string { return strings.Split(f.Key, ".") }

func (f Field) values() (values []string) {
	for _, choice := range f.Choices {
		values = append(values, choice.Value)
	}
	return values
}

// choose returns the choice that text is a spelling of.
func (f Field) choose(text string) (value string, ok bool) {
	value = strings.ToLower(strings.TrimSpace(text))
	if on, isBool := parseBool(value); isBool && !on && f.off != "" {
		value = f.off
	}
	if ok = slices.Contains(f.values(), value); !ok && f.open {
		return strings.TrimSpace(text), value != ""
	}
	return value, ok
}

func (f Field) wantsChoice() string { return "must be one of " + strings.Join(f.values(), ", ") }

// Parse checks a typed value, and returns what to write for it. One with a
// ${NAME} in it is written as it is, and checked when the file is read back.
func (f Field) Parse(text string) (any, error) {
	text = strings.TrimSpace(text)
	switch {
	case utf8.RuneCountInString(text) > maxText:
		return nil, fmt.Errorf("it may be at most %d characters long", maxText)
	case f.Type != Prose && strings.ContainsAny(text, "\r\n"):
		return nil, errors.New("it must be one line")
	case strings.Contains(text, "${"):
		return text, nil
	case f.check != nil:
		if err := f.check(text); err != nil {
			return nil, fmt.Errorf("it %w", err)
		}
	}
	switch f.Type {
	case Switch:
		if on, ok := parseBool(text); ok {
			return on, nil
		}
		return nil, errors.New("it must be true or false")
	case OneOf:
		if value, ok := f.choose(text); ok {
			return value, nil
		}
		return nil, errors.New("it " + f.wantsChoice())
	case Count, Number, Seconds:
		return f.parseNumber(text)
	case Folder:
		if !fsutil.IsDir(fsutil.Abs(".", text)) {
			return nil, errors.New("there is no such folder")
		}
	}
	return text, nil
}

func (f Field) parseNumber(text string) (any, error) {
	n, err := strconv.ParseFloat(text, 64)
	fits := err == nil && n >= float64(f.Min) && n <= float64(f.Max)
	switch {
	case fits && n == math.Trunc(n):
		return int(n), nil
	case fits && f.Type != Count:
		return n, nil
	case f.Type == Number:
		return nil, fmt.Errorf("it must be a number from %d to %d", f.Min, f.Max)
	case f.Type == Seconds:
		return nil, fmt.Errorf("it must be a number of seconds from %d to %d", f.Min, f.Max)
	}
	return nil, fmt.Errorf("it must be a whole number from %d to %d", f.Min, f.Max)
}

// Doubt says why a value that loads is outside the field's range or choices, if it is.
func (f Field) Doubt(value any) (err error) {
	switch text := f.Format(value); {
	case text == "":
	case f.Type == Count || f.Type == Number || f.Type == Seconds:
		_, err = f.parseNumber(text)
	case f.Type == OneOf && !slices.Contains(f.values(), text) && !strings.EqualFold(text, f.Blank):
		err = errors.New("it is one of " + strings.Join(f.values(), ", "))
	}
	return err
}

// Format is the reverse of Parse. It gives a switch or a choice its usual spelling.
func (f Field) Format(value any) string {
	if value == nil {
		return ""
	}
	text := fmt.Sprint(value)
	if on, ok := parseBool(text); ok && f.Type == Switch {
		return strconv.FormatBool(on)
	}
	if choice, ok := f.choose(text); ok {
		return choice
	}
	return text
}

// Differs reports whether a written value has another effect than none at all.
func (f Field) Differs(written any) bool {
	return written != nil && (f.windowOnly || f.Format(written) != f.Format(f.Default))
}

// Written returns a dotted key's value as config.yaml has it, in any of its
// spellings and with any ${NAME} unexpanded, or nil.
func (c *Config) Written(key string) any {
	value, _ := lookup(c.written, strings.Split(key, "."))
	if value == "" {
		return nil
	}
	return value
}

// Variable returns the variable of .env that gives the field its value, if one does.
func (c *Config) Variable(f Field) string {
	if c.Written(f.Key) != nil || !c.InEnvFile(f.variable) {
		return ""
	}
	return f.variable
}
