package mcptools

import (
	"encoding/json"
	"slices"
)

type object = map[string]any

// portable rewrites what providers refuse in a schema, since one such tool would
// fail every request. The server still checks the arguments against its own.
func portable(schema json.RawMessage) json.RawMessage {
	var root object
	if json.Unmarshal(schema, &root) != nil || root == nil {
		root = object{}
	}
	properties, _ := root["properties"].(object)
	if properties == nil {
		properties = object{}
	}
	for _, key := range []string{"allOf", "anyOf", "oneOf", "not", "enum"} {
		branches, _ := root[key].([]any)
		for _, branch := range branches {
			fields, _ := branch.(object)
			more, _ := fields["properties"].(object)
			for name, property := range more {
				if properties[name] == nil {
					properties[name] = property
				}
			}
		}
		delete(root, key)
	}
	root["type"], root["properties"] = "object", properties
	data, _ := json.Marshal(loosen(root)) // it came from JSON
	return data
}

func loosen(schema any) object {
	s, ok := schema.(object)
	if !ok {
		return object{}
	}
	delete(s, "$schema")
	if _, flag := s["additionalProperties"].(bool); flag {
		delete(s, "additionalProperties")
	}
	oneType(s)
	if _, has := s["items"]; has || s["type"] == "array" {
		s["items"] = loosen(s["items"])
	}
	for _, key := range []string{"properties", "$defs", "definitions"} {
		named, _ := s[key].(object)
		for name, part := range named {
			named[name] = loosen(part)
		}
	}
	for _, key := range []string{"allOf", "anyOf", "oneOf"} {
		branches, _ := s[key].([]any)
		for i, branch := range branches {
			branches[i] = loosen(branch)
		}
	}
	properties, _ := s["properties"].(object)
	required, _ := s["required"].([]any)
	required = slices.DeleteFunc(required, func(name any) bool { text, _ := name.(string); return properties[text] == nil })
	if s["required"] = required; len(required) == 0 {
		delete(s, "required")
	}
	return s
}

// oneType turns a list of types into one, or into alternatives.
func oneType(s object) {
	types, ok := s["type"].([]any)
	if !ok {
		return
	}
	delete(s, "type")
	if types = slices.DeleteFunc(types, func(t any) bool { return t == "null" }); len(types) == 1 {
		s["type"] = types[0]
	} else if len(types) > 1 && s["anyOf"] == nil {
		for i, t := range types {
			types[i] = object{"type": t}
		}
		s["anyOf"] = types
	}
}
