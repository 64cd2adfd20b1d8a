package cron

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"regexp"
	"strings"
	"time"

	"hermes/backend/fsutil"
)

// file is a JSON file with a list of records under one key. Saving it changes
// only the fields that were changed, so those that we do not know are kept.
type file[T any] struct {
	records []*T

	path, key string
	original  []byte
	text      string
	root      object
	sources   map[*T]source
}

// source is a record as it was written, and as we understood it.
type source struct{ written, understood []byte }

// readFile takes a file that is missing or blank for an empty list.
func readFile[T any](path, key string, decode func([]byte) *T) (_ *file[T], err error) {
	f := &file[T]{path: path, key: key, sources: map[*T]source{}}
	if f.original, err = fsutil.ReadFile(path, fsutil.MaxFile); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	if f.text, err = fsutil.Decode(f.original); err != nil || strings.TrimSpace(f.text) == "" {
		return f, err
	}
	list := []byte(f.text)
	if bad, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(list, new(json.RawMessage))); ok {
		return nil, fmt.Errorf("%s, line %d: %s", path, 1+bytes.Count(list[:bad.Offset], []byte("\n")), cause(f.text[:bad.Offset], bad))
	}
	if f.root, _ = parseObject(list); f.root != nil {
		list = f.root.get(key)
	} else if strings.TrimSpace(f.text) == "{}" {
		return f, nil
	}
	var written []json.RawMessage
	if json.Unmarshal(list, &written) != nil {
		return nil, fmt.Errorf("%s must have a list under %q", path, key)
	}
	for _, data := range written {
		record := decode(data)
		f.records, f.sources[record] = append(f.records, record), source{data, encode(record)}
	}
	return f, nil
}

// cause names the slips that people make in JSON, given the text up to and with the first wrong character.
func cause(read string, bad *json.SyntaxError) string {
	before, last := strings.TrimSpace(read[:len(read)-1]), read[len(read)-1]
	switch {
	case !strings.HasPrefix(bad.Error(), "invalid character"):
	case (last == ']' || last == '}') && strings.HasSuffix(before, ","):
		return "JSON allows no comma after the last entry"
	case last == '/' || last == '#':
		return "JSON allows no comments"
	case last == '`':
		return "remove Markdown's fences"
	}
	return bad.Error()
}

// save writes nothing if nothing has changed.
func (f *file[T]) save(now time.Time) error {
	changed := len(f.records) != len(f.sources)
	var list [][]byte
	for _, record := range f.records {
		was, is := f.sources[record], encode(record)
		changed = changed || !bytes.Equal(was.understood, is)
		list = append(list, patch(was.written, was.understood, is))
	}
	if !changed {
		return nil
	}
	f.root.set(f.key, enclose("[", list, "]"))
	f.root.set("updated_at", encode(stamp(now)))

	var out bytes.Buffer
	indent := regexp.MustCompile(`(?m)^[ \t]+`).FindString(f.text)
	if err := json.Indent(&out, f.root.bytes(), "", cmp.Or(indent, "  ")); err != nil {
		return err
	}
	text := out.String()
	if strings.HasSuffix(f.text, "\n") {
		text += "\n"
	}
	if strings.Contains(f.text, "\r\n") {
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	data, err := fsutil.Encode(text, f.original)
	if err != nil {
		return err
	} else if len(data) > fsutil.MaxFile { // it could not be read again
		return fmt.Errorf("%s is left as it was, since with this change %w", f.path, fsutil.TooLarge(fsutil.MaxFile))
	}
	return fsutil.WriteAtomic(f.path, data, 0o600)
}
