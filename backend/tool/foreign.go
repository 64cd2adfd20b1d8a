package tool

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"hermes/backend/chat"
)

// Foreign makes a tool whose parameters another program has described, and will check.
func Foreign(s Spec[map[string]any], parameters json.RawMessage) Tool {
	t := New(s)
	t.schema = func() chat.ToolSchema {
		return chat.ToolSchema{Name: s.Name, Description: s.Description, Parameters: parameters}
	}
	t.bind = func(text string) (bound, error) {
		args, err := decodeLoosely(text, parameters)
		if err != nil {
			return bound{}, err
		}
		b := bound{run: func(ctx context.Context, c Call) (Result, error) { return s.Run(ctx, c, args) }}
		if s.Action != nil {
			b.action = s.Action(args)
		}
		b.action.Tool = s.Name
		return b, nil
	}
	return t
}

// decodeLoosely coerces the parameters that have one type, and refuses none.
func decodeLoosely(text string, parameters json.RawMessage) (map[string]any, error) {
	value, err := parse(text)
	if err != nil {
		return nil, fmt.Errorf("the arguments are not valid JSON: %w", err)
	}
	args, ok := coerce(value, "object").(map[string]any)
	if value == nil {
		args = map[string]any{}
	} else if !ok {
		return nil, errors.New("the arguments must be an object")
	}
	var schema struct {
		Properties map[string]struct{ Type string }
	}
	_ = json.Unmarshal(parameters, &schema) // what does not fit stays without a type
	for name, given := range args {
		if args[name] = coerce(given, schema.Properties[name].Type); args[name] == nil && given != nil {
			delete(args, name)
		}
	}
	return args, nil
}

// Relayed are the arguments of a Relay.
type Relayed struct {
	Name      string         `json:"name"`
	Arguments map[string]any `json:"arguments,omitempty"`
}

// Relay makes a tool that stands for others, which find supplies and which need
// not be offered. A Runner that has it runs them, whether they are called by
// their own names or through it.
func Relay(name, toolset, description string, find func(name string) (Tool, bool)) Tool {
	t := New(Spec[Relayed]{
		Name: name, Toolset: toolset, Description: description,
		Run: func(_ context.Context, _ Call, a Relayed) (Result, error) {
			return Result{}, fmt.Errorf("%s knows no tool named %q", name, a.Name)
		},
	})
	t.behind = find
	return t
}

// relayed returns the call that one to a Relay stands for, and any other as it is.
func (r *Runner) relayed(call chat.ToolCall) chat.ToolCall {
	i := slices.IndexFunc(r.Tools, func(t Tool) bool { return t.Name == call.Name && t.behind != nil })
	var inner struct {
		Name      string
		Arguments json.RawMessage
	}
	if i < 0 || json.Unmarshal([]byte(call.Args), &inner) != nil {
		return call
	}
	if _, ok := r.Tools[i].behind(inner.Name); ok {
		if call.Name, call.Args = inner.Name, string(inner.Arguments); call.Args == "" {
			call.Args = "{}"
		}
	}
	return call
}

// Behind returns a tool that t stands for, if t is a Relay.
func (t Tool) Behind(name string) (Tool, bool) {
	if t.behind == nil {
		return Tool{}, false
	}
	return t.behind(name)
}
