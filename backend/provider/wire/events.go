package wire

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"iter"
)

// An event is one server-sent event.
type event struct {
	name string
	data []byte
}

// events splits a stream into the events that have data.
//
// A parser that keeps to the standard would drop the very lines that say why a
// reply ends: llama.cpp has sent its errors in an "error" field, and Gemini
// writes bare JSON into the stream. Both come out as an event named error.
func events(in io.Reader) iter.Seq2[event, error] {
	return func(yield func(event, error) bool) {
		lines := bufio.NewScanner(in)
		lines.Buffer(nil, MaxEvent)
		var e event
		dispatch := func() bool {
			done := e
			e = event{}
			done.data = bytes.TrimSpace(done.data)
			return len(done.data) == 0 && done.name != "error" || yield(done, nil)
		}
		for lines.Scan() {
			if e.endedBy(lines.Bytes()) && !dispatch() {
				return
			}
			if e.add(lines.Bytes()); len(e.data) > MaxEvent {
				yield(event{}, ErrTooLarge)
				return
			}
		}
		switch err := lines.Err(); {
		case errors.Is(err, bufio.ErrTooLong):
			yield(event{}, ErrTooLarge)
		case err != nil && e.name != "error":
			yield(event{}, err)
		default:
			dispatch() // the last one may lack its blank line
		}
	}
}

// endedBy also notices the next data after a blank line that was left out.
func (e *event) endedBy(line []byte) bool {
	return len(line) == 0 || len(e.data) > 0 && bytes.HasPrefix(line, []byte("data:")) && json.Valid(e.data)
}

func (e *event) add(line []byte) {
	field, value, _ := bytes.Cut(line, []byte(":"))
	switch string(field) {
	case "", "id", "retry":
	case "event":
		e.name = string(bytes.TrimSpace(value))
	case "data":
		e.data = append(append(e.data, value...), '\n')
	case "error":
		*e = event{"error", bytes.Clone(value)}
	default:
		if e.name == "error" {
			e.data = append(e.data, line...)
		} else if line[0] == '{' || line[0] == '[' {
			*e = event{"error", bytes.Clone(line)}
		}
	}
}
