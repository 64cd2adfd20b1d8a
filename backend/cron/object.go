package cron

import (
	"bytes"
	"encoding/json"
	"slices"
)

// object is a JSON object that keeps its keys in order, and their values as they were written.
type object []member

type member struct {
	key   string
	value json.RawMessage
}

// parseObject takes valid JSON, and reports whether it is an object.
func parseObject(data []byte) (o object, ok bool) {
	dec := json.NewDecoder(bytes.NewReader(data))
	if open, _ := dec.Token(); open != json.Delim('{') {
		return nil, false
	}
	for dec.More() {
		var value json.RawMessage
		key, err := dec.Token()
		if err != nil || dec.Decode(&value) != nil {
			return nil, false
		}
		o.set(key.(string), value)
	}
	return o, true
}

func (o object) get(key string) json.RawMessage {
	if i := slices.IndexFunc(o, func(m member) bool { return m.key == key }); i >= 0 {
		return o[i].value
	}
	return nil
}

func (o *object) set(key string, value json.RawMessage) {
	if i := slices.IndexFunc(*o, func(m member) bool { return m.key == key }); i >= 0 {
		(*o)[i].value = value
	} else {
		*o = append(*o, member{key, value})
	}
}

func (o object) bytes() []byte {
	members := make([][]byte, len(o))
	for i, m := range o {
		members[i] = slices.Concat(encode(m.key), []byte(":"), m.value)
	}
	return enclose("{", members, "}")
}

func enclose(open string, items [][]byte, end string) []byte {
	return slices.Concat([]byte(open), bytes.Join(items, []byte(",")), []byte(end))
}

// encode is for our own types, which always can be.
func encode(value any) []byte {
	var b bytes.Buffer
	enc := json.NewEncoder(&b)
	enc.SetEscapeHTML(false)
	_ = enc.Encode(value)
	return bytes.TrimSpace(b.Bytes())
}

// patch makes in written the changes that lead from before to after, and no others.
func patch(written, before, after []byte) []byte {
	if bytes.Equal(before, after) {
		return written
	}
	to, ok := parseObject(after)
	if !ok {
		return after
	}
	from, _ := parseObject(before)
	o, _ := parseObject(written)
	o = slices.DeleteFunc(o, func(m member) bool { return from.get(m.key) != nil && to.get(m.key) == nil })
	for _, m := range to {
		switch was := from.get(m.key); {
		case bytes.Equal(was, m.value):
		case string(m.value) == `""` && m.key != "prompt": // Python Hermes has null for what is not set
			o.set(m.key, []byte("null"))
		default:
			o.set(m.key, patch(o.get(m.key), was, m.value))
		}
	}
	return o.bytes()
}
