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
	var value any
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		return fmt.Errorf("the arguments are not valid JSON: %w", err)
	}
	value, err := conform(value, schema, "")
	if err != nil {
		return err
	}
	data, err := json.Marshal(value)
	if err != nil {
		return err
	}
	err = json.Unmarshal(data, args)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("parameter %q cannot be a %s", wrong.Field, wrong.Value)
	}
	return err
}

// conform checks required and enum parameters, and undoes a habit of smaller
// models: sending numbers, booleans and lists as strings, or ids as numbers.
func conform(value any, s *jsonschema.Schema, name string) (any, error) {
	if text, ok := value.(string); ok && s.Type != "" && s.Type != "string" {
		var parsed any
		if json.Unmarshal([]byte(text), &parsed) == nil {
			value = parsed
		}
	}
	switch v := value.(type) {
	case float64:
		if s.Type == "string" {
			data, err := json.Marshal(v)
			return string(data), err
		}
	case string:
		if len(s.Enum) > 0 && v != "" && !slices.Contains(s.Enum, any(v)) {
			return nil, fmt.Errorf("parameter %q must be one of %v, not %q", name, s.Enum, v)
		}
	case []any:
		return v, conformItems(v, s.Items, name)
	case map[string]any:
		return v, conformFields(v, s)
	}
	return value, nil
}

func conformItems(items []any, s *jsonschema.Schema, name string) (err error) {
	for i := 0; s != nil && err == nil && i < len(items); i++ {
		items[i], err = conform(items[i], s, name)
	}
	return err
}

func conformFields(fields map[string]any, s *jsonschema.Schema) (err error) {
	for _, name := range s.Required {
		if fields[name] == nil {
			return fmt.Errorf("parameter %q is required", name)
		}
	}
	for _, name := range s.PropertyOrder {
		if field := fields[name]; field != nil {
			if fields[name], err = conform(field, s.Properties[name], name); err != nil {
				return err
			}
		}
	}
	return nil
}
