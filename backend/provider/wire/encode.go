package wire

import (
	"bytes"
	"encoding/json"
	"slices"

	"hermes/backend/chat"
)

// An Encoder makes the bodies of requests. It keeps the last history, repaired
// and encoded, so that a step of a long turn pays only for what is new. It is
// never told of a change: it compares, so a used Encoder gives the same bytes
// as a new one. The zero value is ready, for one goroutine at a time.
type Encoder struct {
	history history
	// stored is what history was made from, and entries is its JSON, with a comma before each.
	stored  []chat.Message
	entries []byte
}

// Encode repairs the request's history and returns the body to send. Equal
// requests give equal bytes.
func (e *Encoder) Encode(f Format, r Request) ([]byte, error) {
	if to := (reader{f, r.Origin, r.Dialect}); !to.equal(e.history.reader) {
		*e = Encoder{history: newHistory(to)}
	}
	from := e.rewind(r.Messages)
	e.history.repair(r.Messages, len(e.stored))
	e.stored = append(e.stored, r.Messages[len(e.stored):]...)
	r.Messages = e.history.out
	if err := e.encodeRounds(from, r.caches()); err != nil {
		*e = Encoder{}
		return nil, err
	}
	return assemble(f.body(r), r.Extra, e.entries)
}

// rewind forgets what may not hold for messages, and returns the first round to encode again.
// Besides all that differs, that is the two rounds before it, where the cache marks were or will be.
func (e *Encoder) rewind(messages []chat.Message) int {
	same := 0
	for same < min(len(e.stored), len(messages)) && sentAlike(&e.stored[same], &messages[same]) {
		same++
	}
	rounds := e.history.rounds
	begun, _ := slices.BinarySearchFunc(rounds, same, func(r round, same int) int { return r.stored - same })
	from := max(begun-markedRounds, 0)
	e.stored, e.entries = e.stored[:rounds[from].stored], e.entries[:rounds[from].encoded]
	e.history.rewind(from)
	return from
}

// markedRounds end in a cache mark: the last, and the last of the previous request, where the cache was written.
const markedRounds = 2

func (e *Encoder) encodeRounds(from int, caches bool) (err error) {
	h := &e.history
	for i := from; i < len(h.rounds) && err == nil; i++ {
		h.rounds[i].encoded = len(e.entries)
		marked := caches && i >= len(h.rounds)-markedRounds
		e.entries, err = appendEntries(e.entries, h.format.entries(h.dialect, h.round(i), marked))
	}
	return err
}

// sentAlike compares all of two messages that reaches a model. It is quick, as equal texts mostly share their memory.
func sentAlike(a, b *chat.Message) bool {
	return a.Role == b.Role && a.Kind == b.Kind && a.Text == b.Text && a.Spoken == b.Spoken &&
		a.Reasoning == b.Reasoning && a.Replay == b.Replay && slices.Equal(a.Calls, b.Calls) &&
		a.CallID == b.CallID && a.Failed == b.Failed &&
		slices.EqualFunc(a.Images, b.Images, func(a, b chat.Image) bool {
			return a.MediaType == b.MediaType && bytes.Equal(a.Data, b.Data)
		})
}

// An envelope is a request's body without its history.
type envelope struct {
	fields any
	// list names the field for the history, and opening is what comes first in it.
	list    string
	opening []any
}

// assemble joins the parts of a body by hand, since encoding/json would read all of a RawMessage again.
func assemble(env envelope, extra map[string]any, entries []byte) ([]byte, error) {
	fields, err := marshalWith(env.fields, extra)
	if _, replaced := extra[env.list]; err != nil || replaced {
		return fields, err
	}
	opening, err := appendEntries(nil, env.opening)
	if err != nil {
		return nil, err
	}
	if len(opening) == 0 {
		entries = entries[1:]
	} else {
		opening = opening[1:]
	}
	if fields = fields[:len(fields)-1]; len(fields) > 1 {
		fields = append(fields, ',')
	}
	return bytes.Join([][]byte{fields, []byte(`"` + env.list + `":[`), opening, entries, []byte("]}")}, nil), nil
}

func appendEntries(to []byte, entries []any) ([]byte, error) {
	for _, entry := range entries {
		encoded, err := marshal(entry)
		if err != nil {
			return nil, err
		}
		to = append(append(to, ','), encoded...)
	}
	return to, nil
}

// marshalWith encodes an object with some fields added or replaced, or dropped if they are nil.
func marshalWith(object any, extra map[string]any) ([]byte, error) {
	encoded, err := marshal(object)
	if err != nil || len(extra) == 0 {
		return encoded, err
	}
	var fields map[string]json.RawMessage
	if err := json.Unmarshal(encoded, &fields); err != nil {
		return nil, err
	}
	for name, value := range extra {
		if value == nil {
			delete(fields, name)
		} else if fields[name], err = marshal(value); err != nil {
			return nil, err
		}
	}
	return marshal(fields)
}
