package config

import "strings"

// tree is a YAML mapping as plain values.
type tree = map[string]any

// keyIn returns t's own spelling of key, since letter case does not matter.
func keyIn(t tree, key string) string {
	if _, ok := t[key]; !ok {
		for have := range t {
			if strings.EqualFold(have, key) {
				return have
			}
		}
	}
	return key
}

func lookup(t tree, path []string) (any, bool) {
	value, ok := t[keyIn(t, path[0])]
	if !ok || len(path) == 1 {
		return value, ok
	}
	child, _ := value.(tree)
	return lookup(child, path[1:])
}

func put(t tree, path []string, value any) {
	key := keyIn(t, path[0])
	if len(path) > 1 {
		child, ok := t[key].(tree)
		if !ok {
			child = tree{}
		}
		put(child, path[1:], value)
		value = child
	}
	t[key] = value
}

// merge lays src over dst. A null or empty value leaves what dst has.
func merge(dst, src tree) {
	for key, value := range src {
		key = keyIn(dst, key)
		from, isMap := value.(tree)
		into, wasMap := dst[key].(tree)
		switch {
		case isMap && wasMap:
			merge(into, from)
		case isMap:
			into = tree{}
			merge(into, from)
			dst[key] = into
		case value != nil && value != "":
			dst[key] = value
		}
	}
}

// mapText returns a copy of value with every string passed through change.
func mapText(value any, change func(string) string) any {
	switch v := value.(type) {
	case string:
		return change(v)
	case []any:
		out := make([]any, len(v))
		for i, item := range v {
			out[i] = mapText(item, change)
		}
		return out
	case tree:
		out := make(tree, len(v))
		for key, item := range v {
			out[key] = mapText(item, change)
		}
		return out
	}
	return value
}

// expandText leaves alone a bare $NAME, which is common in passwords, and a
// ${NAME} that is not set.
func expandText(text string, env func(string) string) string {
	before, rest, found := strings.Cut(text, "${")
	name, after, closed := strings.Cut(rest, "}")
	if !found || !closed {
		return text
	}
	variable, value, hasDefault := strings.Cut(name, ":-")
	if set := env(variable); set != "" {
		value = set
	} else if !hasDefault {
		value = "${" + name + "}"
	}
	return before + value + expandText(after, env)
}
