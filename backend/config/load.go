package config

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"reflect"
	"strconv"
	"strings"
	"time"

	"github.com/go-viper/mapstructure/v2"

	"hermes/backend/fsutil"
)

// maxFileSize is eight times Python Hermes's fully commented example config.
const maxFileSize = 1 << 20

// Error says what is wrong with a settings file, and where.
type Error struct {
	File string
	// Line is 0 when the fault is not on one line.
	Line  int
	Cause string
}

func (e *Error) Error() string {
	if e.Line == 0 {
		return e.File + ": " + e.Cause
	}
	return fmt.Sprintf("%s, line %d: %s", e.File, e.Line, e.Cause)
}

// Load reads a home's config.yaml and .env. Either may be missing.
func Load(home Home) (*Config, error) {
	_, text, err := readFile(home.ConfigFile())
	if err != nil {
		return nil, err
	}
	return loadWith(home, text)
}

// loadWith is Load with the text of config.yaml given.
func loadWith(home Home, text string) (*Config, error) {
	_, envText, err := readFile(home.EnvFile())
	if err != nil {
		return nil, err
	}
	c := &Config{Home: home, shell: map[string]string{}}
	for _, pair := range os.Environ() {
		if name, value, _ := strings.Cut(pair, "="); name != "" {
			c.shell[name] = value
		}
	}
	if c.dotenv, err = parseEnv(home.EnvFile(), envText, c.shell); err != nil {
		return nil, err
	}
	if err := c.decode(home.ConfigFile(), text); err != nil {
		return nil, err
	}
	if err := c.readGatewayFiles(); err != nil {
		return nil, err
	}
	return c, nil
}

// Parse builds a Config from the text of a config.yaml and the given variables alone.
func Parse(text string, env map[string]string) (*Config, error) {
	c := &Config{dotenv: env}
	if err := c.decode("config.yaml", text); err != nil {
		return nil, err
	}
	return c, nil
}

func readFile(path string) (raw []byte, text string, err error) {
	raw, err = fsutil.ReadFile(path, maxFileSize)
	if limit, ok := errors.AsType[fsutil.TooLarge](err); ok {
		return nil, "", &Error{File: path, Cause: limit.Error()}
	} else if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, "", err
	}
	if text, err = fsutil.Decode(raw); !strings.Contains(text, "\n") && strings.Contains(strings.TrimSpace(text), "\r") {
		// Read as one line, the file could pass for a single comment.
		return nil, "", &Error{File: path, Cause: "its lines end in CR alone; save it with LF or CRLF line endings"}
	}
	return raw, text, err
}

func (c *Config) decode(file, text string) error {
	doc, err := parseDocument(file, text)
	if err != nil {
		return err
	}
	fields := Fields()
	c.tree = c.unwritten(fields)
	c.written = normalize(mapText(doc.values, strings.Clone).(tree))
	merge(c.tree, normalize(mapText(doc.values, func(text string) string { return expandText(text, c.Env) }).(tree)))
	if err := c.spellChoices(doc, fields); err != nil {
		return err
	}

	decoder, err := mapstructure.NewDecoder(&mapstructure.DecoderConfig{
		Result: c, TagName: "yaml", SquashTagOption: "inline", WeaklyTypedInput: true, DecodeHook: convert,
	})
	if err != nil {
		return err
	}
	if err := decoder.Decode(c.tree); err != nil {
		return doc.explain(err)
	}
	return nil
}

// unwritten returns what holds where config.yaml is silent. It has that file's shape, so that Get can answer from it too.
func (c *Config) unwritten(fields []Field) tree {
	t := tree{}
	for _, f := range fields {
		if value := c.dotenv[f.variable]; value != "" {
			put(t, f.path(), value)
		} else if f.Default != nil && !f.windowOnly {
			put(t, f.path(), f.Default)
		}
	}
	return t
}

// spellChoices gives each choice the one spelling that the program compares with, and checks the texts that have a form.
func (c *Config) spellChoices(doc *document, fields []Field) error {
	for _, f := range fields {
		given, ok := lookup(c.tree, f.path())
		if ok && f.check != nil && given != nil {
			if err := f.check(fmt.Sprint(given)); err != nil {
				return doc.errorAt(f.Key, err.Error())
			}
		}
		if !ok || f.Type != OneOf {
			continue
		}
		value, ok := f.choose(fmt.Sprint(given))
		if !ok && value != "" {
			// What a ${NAME} stands for may be a secret.
			return doc.errorAt(f.Key, fmt.Sprintf("%s, not %q", f.wantsChoice(), fmt.Sprint(c.Written(f.Key))))
		}
		put(c.tree, f.path(), value)
	}
	return nil
}

// convert reads scalars the way Python's YAML 1.1 and Python Hermes do.
func convert(_, to reflect.Type, value any) (any, error) {
	text := strings.TrimSpace(fmt.Sprint(value))
	_, isMap := value.(tree)
	_, isList := value.([]any)
	switch kind := to.Kind(); {
	case to == reflect.TypeFor[time.Duration]():
		seconds, err := strconv.ParseFloat(text, 64)
		if err != nil {
			return nil, errors.New("must be a number of seconds")
		}
		return time.Duration(min(max(0, seconds), 1e9) * float64(time.Second)), nil
	case kind == reflect.Bool:
		if b, ok := parseBool(text); ok {
			return b, nil
		}
		return nil, errors.New("must be true or false")
	case kind == reflect.Int, kind == reflect.Float64:
		n, err := strconv.ParseFloat(strings.ReplaceAll(text, "_", ""), 64)
		if err != nil {
			return nil, errors.New("must be a plain number")
		}
		return n, nil
	case kind == reflect.String && (isMap || isList):
		return nil, errors.New("must be a single value; quote it if it holds a colon or brackets")
	case kind == reflect.String:
		return fmt.Sprint(value), nil
	case (kind == reflect.Struct || kind == reflect.Map) && !isMap && text != "[]":
		return nil, errors.New("must be a section of indented key: value lines")
	}
	return value, nil
}

func parseBool(text string) (value, ok bool) {
	switch strings.ToLower(text) {
	case "true", "yes", "on", "1":
		return true, true
	case "false", "no", "off", "0":
		return false, true
	}
	return false, false
}

// Get returns the value in force for a dotted key, or for a variable's name.
func (c *Config) Get(key string) (any, bool) {
	if name, ok := Variable(key); ok {
		return c.Env(name), c.Env(name) != ""
	}
	return lookup(c.tree, strings.Split(key, "."))
}
