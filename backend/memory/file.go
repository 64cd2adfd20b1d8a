package memory

import (
	"errors"
	"fmt"
	"io/fs"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"hermes/backend/chat"
	"hermes/backend/fsutil"
)

const (
	delimiter = "\n§\n"
	// maxFile is far past any limit that a model's context would bear.
	maxFile = 256 << 10
)

var delimiterLine = regexp.MustCompile(`(?m)^[\t\pZ]*§[\t\pZ]*$`)

// A file is the text of MEMORY.md or USER.md, in parts that keep the space around their entries.
type file struct {
	raw     []byte
	lineEnd string
	parts   []string
}

func readFile(path string) (f file, err error) {
	if f.raw, err = fsutil.ReadFile(path, maxFile); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return f, err
	}
	text, err := fsutil.Decode(f.raw)
	if err != nil || !utf8.ValidString(text) {
		return f, fmt.Errorf("%s is not UTF-8 text; save it as that", path)
	}
	f.lineEnd = "\n"
	if strings.Contains(text, "\r\n") {
		f.lineEnd = "\r\n"
	} else if strings.Contains(text, "\r") && !strings.Contains(text, "\n") {
		f.lineEnd = "\r"
	}
	f.parts = delimiterLine.Split(fsutil.LF(text), -1)
	return f, nil
}

func (f file) entries() []string {
	entries := []string{}
	for _, part := range f.parts {
		if entry := strings.TrimSpace(part); entry != "" && !slices.Contains(entries, entry) {
			entries = append(entries, entry)
		}
	}
	return entries
}

// Size is what counts against the limit.
func Size(entries []string) int { return utf8.RuneCountInString(strings.Join(entries, delimiter)) }

// apply fails if the entry that an edit starts from is not there.
func (f *file) apply(e chat.Edit) error {
	holds := func(entry string) func(string) bool {
		return func(part string) bool { return strings.TrimSpace(part) == entry }
	}
	at, known := slices.IndexFunc(f.parts, holds(e.Old)), e.New != "" && slices.ContainsFunc(f.parts, holds(e.New))
	switch {
	case e.Old != "" && at < 0:
		return fmt.Errorf("the entry %.60q has changed or gone since", e.Old)
	case e.Old == "" && !known:
		f.parts = append(slices.DeleteFunc(f.parts, holds("")), e.New)
	case e.Old != "" && e.New != "" && !known:
		f.parts[at] = strings.Replace(f.parts[at], e.Old, e.New, 1)
		fallthrough
	case e.Old != "" && e.Old != e.New:
		f.parts = slices.DeleteFunc(f.parts, holds(e.Old))
	}
	return nil
}

func (f file) write(path string) error {
	var b strings.Builder
	for i, part := range f.parts {
		if i == 0 {
			b.WriteString(strings.TrimLeft(part, "\n"))
			continue
		}
		if !strings.HasSuffix(b.String(), "\n") {
			b.WriteString("\n")
		}
		b.WriteString("§\n" + strings.TrimPrefix(part, "\n"))
	}
	data, err := fsutil.Encode(strings.ReplaceAll(b.String(), "\n", f.lineEnd), f.raw)
	if err != nil {
		return err
	}
	return fsutil.WriteAtomic(path, data, 0o600)
}
