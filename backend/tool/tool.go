// Package tool defines what a tool is, and runs every call through the same
// approval, redaction and truncation.
package tool

import (
	"context"
	"encoding/json"
	"sync"

	"hermes/backend/approval"
	"hermes/backend/chat"
)

// Spec defines a tool by its argument struct A and a function.
//
// The schema derives from A. A field is required unless its json tag says
// omitempty; a jsonschema tag describes it, and an enum tag lists its values, in
// lower case and separated by commas.
// A field tagged schema:"hidden" is accepted but not offered.
type Spec[A any] struct {
	Name string
	// Aliases are accepted from models but never offered to them.
	Aliases     []string
	Toolset     string
	Description string
	// ReadOnly calls may run in parallel.
	ReadOnly bool
	// Check says why the tool cannot work here. It may be nil.
	Check func() error
	// Action tells the approval gate what the call would do. It may be nil.
	Action func(A) approval.Action
	// Run does the work. The model gets an error as {"error": ...}.
	Run func(ctx context.Context, call Call, args A) (Result, error)
}

// Call is what a running tool knows besides its arguments.
type Call struct {
	// Output shows text to people while the call runs. It is never nil.
	Output func(text string)
	// Tools are the conversation's.
	Tools *Inner
}

// Result is the outcome of a call.
type Result struct {
	// Value goes to the model as JSON.
	Value any
	// Images go to the model beside it.
	Images []chat.Image
	// Details goes to people. The runner fills in the duration.
	Details chat.Details
	// Failed marks a result that has a Value and yet is a failure.
	Failed bool
}

// Tool is a Spec with its argument type hidden.
type Tool struct {
	Name     string
	Aliases  []string
	Toolset  string
	ReadOnly bool

	check  func() error
	schema func() chat.ToolSchema
	bind   func(args string) (bound, error)
	// behind is set for a Relay.
	behind func(name string) (Tool, bool)
}

// bound is a call whose arguments have been decoded.
type bound struct {
	action approval.Action
	run    func(context.Context, Call) (Result, error)
}

// New makes a tool from its Spec.
func New[A any](s Spec[A]) Tool {
	parameters := sync.OnceValue(schemaFor[A])
	return Tool{
		Name: s.Name, Aliases: s.Aliases, Toolset: s.Toolset, ReadOnly: s.ReadOnly,
		check: s.Check,
		schema: func() chat.ToolSchema {
			data, _ := json.Marshal(parameters()) // a schema made from a Go type always encodes
			return chat.ToolSchema{Name: s.Name, Description: s.Description, Parameters: data}
		},
		bind: func(text string) (bound, error) {
			var args A
			if err := decodeArgs(text, parameters(), &args); err != nil {
				return bound{}, err
			}
			b := bound{run: func(ctx context.Context, c Call) (Result, error) { return s.Run(ctx, c, args) }}
			if s.Action != nil {
				b.action = s.Action(args)
			}
			b.action.Tool = s.Name
			return b, nil
		},
	}
}

// Schema describes the tool to a model.
func (t Tool) Schema() chat.ToolSchema { return t.schema() }

// Check returns why the tool cannot work here, or nil if it can.
func (t Tool) Check() error {
	if t.check == nil {
		return nil
	}
	return t.check()
}
