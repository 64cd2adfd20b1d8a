package tool

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
)

func schemaFor[A any]() *jsonschema.Schema {
	schema, err := jsonschema.For[A](nil)
	if err != nil {
		panic(err) // A is fixed at compile time, so any test of the tool shows this
	}
	simplify(schema, reflect.TypeFor[A]())
	return schema
}

// simplify reduces a schema to what every provider accepts (Gemini refuses
// type lists and additionalProperties), and adds the enum tags.
func simplify(s *jsonschema.Schema, t reflect.Type) {
	if len(s.Types) > 0 {
		s.Type, s.Types = s.Types[len(s.Types)-1], nil // null comes first
	}
	s.AdditionalProperties = nil
	switch t.Kind() {
	case reflect.Pointer:
		simplify(s, t.Elem())
	case reflect.Slice:
		if s.Items != nil {
			simplify(s.Items, t.Elem())
		}
	case reflect.Struct:
		for _, field := range reflect.VisibleFields(t) {
			name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
			property := s.Properties[name]
			if property == nil {
				continue
			}
			if field.Tag.Get("schema") == "hidden" {
				delete(s.Properties, name)
				s.PropertyOrder = slices.DeleteFunc(s.PropertyOrder, func(n string) bool { return n == name })
				continue
			}
			if values, ok := field.Tag.Lookup("enum"); ok {
				for value := range strings.SplitSeq(values, ",") {
					property.Enum = append(property.Enum, value)
				}
			}
			simplify(property, field.Type)
		}
	}
}

// decodeArgs fills args from a model's JSON. Its errors are written for the
// model to correct itself by.
func decodeArgs(text string, schema *jsonschema.Schema, args any) error {
	value, err := parse(text)
	if err != nil {
		return fmt.Errorf("the arguments are not valid JSON: %w", err)
	}
	if value, err = conform(value, schema, "arguments"); err != nil {
		return err
	}
	data, err := json.Marshal(value)
	if err != nil {
		return err
	}
	err = json.Unmarshal(data, args)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("parameter %q cannot take this %s", wrong.Field, wrong.Value)
	}
	return err
}

// parse keeps numbers as they were written, since one may be meant as text.
func parse(text string) (value any, err error) {
	if err := json.Unmarshal([]byte(text), new(json.RawMessage)); err != nil {
		return nil, err
	}
	dec := json.NewDecoder(strings.NewReader(text))
	dec.UseNumber()
	err = dec.Decode(&value)
	return value, err
}

// conform checks a value against its schema, after coercing it.
func conform(value any, s *jsonschema.Schema, name string) (any, error) {
	value = coerce(value, s.Type)
	var kind string
	switch v := value.(type) {
	case nil:
		return nil, nil
	case bool:
		kind = "boolean"
	case json.Number:
		if kind = "number"; s.Type == "integer" && !strings.ContainsAny(v.String(), ".eE") {
			kind = "integer"
		}
	case string:
		if kind = "string"; len(s.Enum) > 0 && v != "" {
			if value = strings.ToLower(v); !slices.Contains(s.Enum, value) {
				return nil, fmt.Errorf("parameter %q must be one of %v, not %q", name, s.Enum, v)
			}
		}
	case []any:
		if kind = "array"; s.Type == kind {
			return v, conformItems(v, s.Items, name)
		}
	case map[string]any:
		if kind = "object"; s.Type == kind {
			return v, conformFields(v, s)
		}
	}
	if s.Type != "" && s.Type != kind {
		return nil, fmt.Errorf("parameter %q must be of type %s, not %s", name, s.Type, kind)
	}
	return value, nil
}

// coerce undoes the habits of smaller models: numbers, booleans and lists sent
// as strings, ids sent as numbers, and one item sent for a list.
func coerce(value any, want string) any {
	if text, ok := value.(string); ok && want != "" && want != "string" {
		if want == "boolean" {
			text = strings.ToLower(text)
		}
		if parsed, err := parse(text); err == nil || text == "" {
			value = parsed
		}
	}
	if _, isList := value.([]any); want == "array" && !isList && value != nil {
		return []any{value}
	}
	n, isNumber := value.(json.Number)
	_, isBool := value.(bool)
	switch {
	case want == "string" && (isNumber || isBool):
		return fmt.Sprint(value)
	case want == "integer" && isNumber:
		return json.Number(strings.TrimSuffix(n.String(), ".0"))
	}
	return value
}

func conformItems(items []any, s *jsonschema.Schema, name string) (err error) {
	for i := 0; s != nil && err == nil && i < len(items); i++ {
		items[i], err = conform(items[i], s, name)
	}
	return err
}

func conformFields(fields map[string]any, s *jsonschema.Schema) (err error) {
	for _, name := range s.PropertyOrder {
		if field := fields[name]; field != nil {
			if fields[name], err = conform(field, s.Properties[name], name); err != nil {
				return err
			}
		}
		if fields[name] == nil && slices.Contains(s.Required, name) {
			return fmt.Errorf("parameter %q is required; the parameters are: %s", name, strings.Join(s.PropertyOrder, ", "))
		}
	}
	return nil
}
