// Package diff compares and merges text by lines, and holds the types in which
// changes reach people, whether they come from git or from checkpoints.
package diff

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/aymanbagabas/go-udiff"
)

// Path is a file's name. As text it is quoted if it is not UTF-8, so that it
// comes back from JSON as the same bytes.
type Path string

// MarshalText implements encoding.TextMarshaler.
func (p Path) MarshalText() ([]byte, error) {
	if s := string(p); !utf8.ValidString(s) || strings.HasPrefix(s, `"`) {
		return []byte(strconv.Quote(s)), nil
	}
	return []byte(p), nil
}

// UnmarshalText implements encoding.TextUnmarshaler.
func (p *Path) UnmarshalText(text []byte) (err error) {
	s := string(text)
	if strings.HasPrefix(s, `"`) {
		s, err = strconv.Unquote(s)
	}
	*p = Path(s)
	return err
}

// Status says what happened to a file.
type Status string

// The statuses.
const (
	Modified   Status = "modified"
	Added      Status = "added"
	Deleted    Status = "deleted"
	Renamed    Status = "renamed"
	Untracked  Status = "untracked"
	Conflicted Status = "conflicted"
)

// File is a changed file in a list.
type File struct {
	Path Path `json:"path"`
	// From is the earlier name of a file that was renamed.
	From   Path   `json:"from,omitempty"`
	Status Status `json:"status" ts_type:"'modified' | 'added' | 'deleted' | 'renamed' | 'untracked' | 'conflicted'"`
}

// Patch is the change to one file.
type Patch struct {
	Hunks   []Hunk `json:"hunks,omitempty"`
	Added   int    `json:"added"`
	Removed int    `json:"removed"`
	// Note tells of what the hunks do not show.
	Note string `json:"note,omitempty"`
}

// Hunk is one part of a unified diff, from its @@ line on.
type Hunk struct {
	// ID changes whenever Text does.
	ID   string `json:"id"`
	Text string `json:"text"`
}

// MaxSize is the size of the largest diff that is shown.
const MaxSize = 1 << 20

// The notes of patches that have no hunks.
const (
	NoteBinary   = "This is a binary file."
	NoteTooLarge = "The diff is over 1 MB, which is too large to show."
	NoteEmpty    = "The file is empty."
)

// Parse reads the unified diff of one file.
func Parse(unified string) (p Patch) {
	var hunk strings.Builder
	flush := func() {
		if text := hunk.String(); text != "" {
			p.Hunks = append(p.Hunks, Hunk{ID: fmt.Sprintf("%.8x", sha256.Sum256([]byte(text))), Text: text})
		}
		hunk.Reset()
	}
	for line := range strings.Lines(unified) {
		switch {
		case strings.HasPrefix(line, "@@ "):
			flush()
		case strings.HasPrefix(line, "diff "): // a file that became a link has two sections
			flush()
			continue
		case hunk.Len() == 0:
			continue
		case line[0] == '+':
			p.Added++
		case line[0] == '-':
			p.Removed++
		}
		hunk.WriteString(line)
	}
	flush()
	if len(unified) > MaxSize {
		p.Hunks, p.Note = nil, NoteTooLarge
	}
	return p
}

// Compare returns the patch that turns before into after.
func Compare(before, after []byte) Patch {
	if IsBinary(before) || IsBinary(after) {
		return Patch{Note: NoteBinary}
	}
	old := lines(before)
	offsets := make([]int, len(old)+1)
	for i, line := range old {
		offsets[i+1] = offsets[i] + len(line)
	}
	var list []udiff.Edit
	for _, e := range edits(old, lines(after)) {
		list = append(list, udiff.Edit{Start: offsets[e.start], End: offsets[e.end], New: strings.Join(e.lines, "")})
	}
	// The only error is for edits that do not fit the text.
	unified, _ := udiff.ToUnified("a", "b", string(before), list, udiff.DefaultContextLines)
	return Parse(unified)
}

// IsBinary judges as git does, by a zero byte near the start.
func IsBinary(data []byte) bool { return bytes.IndexByte(data[:min(len(data), 8000)], 0) >= 0 }
