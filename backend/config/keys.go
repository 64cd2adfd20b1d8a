package config

import (
	"reflect"
	"slices"
	"strings"
)

// Variable returns the variable that a key typed by a person stands for, if it
// is not a key of config.yaml. Those of providers are known in any letter case.
func Variable(key string) (name string, ok bool) {
	name = strings.ToUpper(key)
	return name, IsEnvName(key) || IsEnvName(name) && (IsSecretName(name) || strings.HasSuffix(name, "_BASE_URL"))
}

// Read reports whether this program reads the setting, or any part of it.
func (s Setting) Read() bool {
	t := tree{}
	put(t, strings.Split(s.Key, "."), s.Value)
	return reads(reflect.TypeFor[Config](), normalize(t))
}

// Unread returns the sections, and the keys directly in sections, that config.yaml has and this program does not read.
func (c *Config) Unread() (keys []string) {
	for name, value := range c.written {
		section, _ := value.(tree)
		if !(Setting{name, value}).Read() && !(Setting{name, tree{}}).Read() {
			keys, section = append(keys, name), nil
		}
		for key, item := range section {
			if !(Setting{name, tree{key: item}}).Read() {
				keys = append(keys, name+"."+key)
			}
		}
	}
	slices.Sort(keys)
	return keys
}

func reads(into reflect.Type, value any) bool {
	section, _ := value.(tree)
	if into.Kind() == reflect.Pointer {
		into = into.Elem()
	}
	for key, item := range section {
		switch into.Kind() {
		case reflect.Interface:
			return true
		case reflect.Map:
			if reads(into.Elem(), item) {
				return true
			}
		case reflect.Struct:
			for _, field := range reflect.VisibleFields(into) {
				if field.Tag.Get("yaml") == key && reads(field.Type, item) {
					return true
				}
			}
		}
	}
	return len(section) == 0
}
