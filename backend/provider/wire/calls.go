package wire

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"hermes/backend/chat"
)

// A fragment is a piece of a tool call. Any of its fields may be missing.
type fragment struct {
	index                     *int
	id, name, args, signature string
}

// A call is a tool call that is still arriving.
type call struct {
	index               *int
	id, name, signature string
	args                strings.Builder
}

// callList assembles calls from fragments. Servers share an index between
// calls, omit it, repeat an id or change it midway, so no one field is trusted.
type callList []*call

func (l *callList) add(f fragment) {
	c := l.owner(f)
	if c == nil || c.endedBy(f) {
		c = l.open(f.index)
	}
	if f.name != c.name {
		c.name += f.name
	}
	c.id = cmp.Or(c.id, f.id)
	c.signature = cmp.Or(f.signature, c.signature)
	if c.args.String() == "{}" && strings.HasPrefix(f.args, "{") {
		c.args.Reset() // it was a placeholder
	}
	c.args.WriteString(f.args)
}

func (l *callList) open(index *int) *call {
	c := &call{index: index}
	*l = append(*l, c)
	return c
}

// owner finds the call that f would continue. An index counts for more than
// an id, and with neither it is the newest call.
func (l callList) owner(f fragment) *call {
	sameIndex := func(c *call) bool { return f.index != nil && c.index != nil && *c.index == *f.index }
	sameID := func(c *call) bool { return f.id != "" && c.id == f.id }
	unplaced := func(c *call) bool { return f.index == nil || c.index == nil }
	for _, fits := range []func(*call) bool{
		func(c *call) bool { return sameIndex(c) && sameID(c) },
		sameIndex,
		func(c *call) bool { return unplaced(c) && sameID(c) },
		func(c *call) bool { return unplaced(c) || f.id == "" && f.name == "" },
	} {
		for _, c := range slices.Backward(l) {
			if fits(c) {
				return c
			}
		}
	}
	return nil
}

// endedBy reports whether f, though it points at c, starts another call.
func (c *call) endedBy(f fragment) bool {
	newID := f.id != "" && c.id != "" && f.id != c.id
	startsArgs := strings.HasPrefix(strings.TrimSpace(f.args), "{")
	switch {
	case c.name == "":
		return false
	case f.name == "":
		return newID && (f.args == "" || startsArgs) && isObject(c.args.String())
	case newID:
		return true
	case f.name != c.name:
		return f.id != "" || c.args.Len() > 0 // otherwise the name itself came in pieces
	}
	return startsArgs && isObject(c.args.String())
}

// finish turns the list into calls whose ids occur nowhere in history.
func (l callList) finish(history []chat.Message, truncated bool) []chat.ToolCall {
	unused := func(id string) bool {
		for i := range history {
			if slices.ContainsFunc(history[i].Calls, func(c chat.ToolCall) bool { return c.ID == id }) {
				return false
			}
		}
		return id != ""
	}
	ids := callIDs{valid: unused, taken: map[string]bool{}, earlier: len(history)}
	var out []chat.ToolCall
	for i, c := range l {
		if c.name == "" && c.args.Len() == 0 {
			continue
		}
		done := chat.ToolCall{ID: ids.claim(c.id), Name: c.name, Signature: c.signature}
		done.Args, done.Invalid = checkArgs(c.args.String(), truncated && i == len(l)-1)
		if c.name == "" {
			done.Name, done.Invalid = plainName(""), "This call named no tool, so nothing was run."
		}
		out = append(out, done)
	}
	return out
}

// checkArgs returns a JSON object to keep in history and, if the model's own
// arguments are unusable, what to tell it. Cut arguments are never completed:
// half a file would be written as if it were whole.
func checkArgs(raw string, truncated bool) (args, invalid string) {
	raw = strings.TrimSpace(raw)
	if isObject(raw) {
		return raw, ""
	}
	var value any
	dec := json.NewDecoder(strings.NewReader(raw))
	err := dec.Decode(&value)
	inner, _ := value.(string)
	switch {
	case truncated || errors.Is(err, io.ErrUnexpectedEOF):
		return "{}", fmt.Sprintf("The arguments were cut off after %d bytes, so the call was not run. "+
			"If they were long, the output limit did it: do the work in several smaller calls.", len(raw))
	case raw == "" || raw == "null":
		return "{}", ""
	case isObject(inner) && !dec.More(): // encoded twice
		return strings.TrimSpace(inner), ""
	case err != nil:
		return "{}", fmt.Sprintf("The arguments were not valid JSON (%v), so the call was not run. Send one JSON object.", err)
	}
	return "{}", "The arguments were not a single JSON object, so the call was not run. Send one object for each call."
}

func isObject(s string) bool {
	s = strings.TrimSpace(s)
	return strings.HasPrefix(s, "{") && strings.HasSuffix(s, "}") && json.Valid([]byte(s))
}

// argsText is a call's arguments, which should be a string but may be the object itself.
type argsText string

func (a *argsText) UnmarshalJSON(data []byte) error {
	if data[0] == '"' || data[0] == 'n' {
		return json.Unmarshal(data, (*string)(a))
	}
	*a = argsText(data)
	return nil
}
