// Package edit applies a model's edits to text: string replacements and V4A
// patches. It forgives the ways in which models misquote a file, refuses
// doubtful matches, and never changes a byte outside the edit. It does no I/O.
package edit

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"unicode"
)

// Result is an edited text.
type Result struct {
	Text string
	// Strategy is the loosest one that was needed, or empty if none matched.
	Strategy Strategy
	// Skipped counts the edits that were left out because they were already there.
	Skipped int
}

// Replace changes the one place where text has old, or every place if all is set.
func Replace(ctx context.Context, text, old, repl string, all bool) (Result, error) {
	c := change{old: toLF(old), repl: toLF(repl), all: all}
	if strings.TrimSpace(c.old) == "" {
		return Result{}, errors.New("old_string is blank; quote the text to replace, or use write_file for a new file")
	}
	if c.old == c.repl {
		return Result{}, errors.New("old_string and new_string are the same (line endings always follow the file), so there is nothing to change")
	}
	file := fold(text, crlf)
	m, err := c.find(ctx, file.text, 0)
	switch {
	case errors.Is(err, errApplied):
		return Result{Text: text, Skipped: 1}, nil
	case err != nil:
		return Result{}, fmt.Errorf("old_string %w", err)
	case m.applied(file.text):
		return Result{Text: text, Skipped: 1}, nil
	case m.ambiguous() && !all:
		return Result{}, fmt.Errorf("old_string %s; quote more of the lines around it, or set replace_all", m.places(file.text))
	}
	return Result{Text: m.splice(text, file), Strategy: m.strategy}, nil
}

// applied reports whether every hit already lies within the replacement, as
// happens when an edit that extends its old text is sent twice. Another brace
// or blank line next to an existing one is a likely wish, and does not count.
func (m match) applied(text string) bool {
	before, after, extends := strings.Cut(m.repl, m.old)
	if !extends || !strings.ContainsFunc(before+after, isWord) {
		return false
	}
	for _, h := range m.hits {
		if !strings.HasSuffix(text[:h.start], before) || !strings.HasPrefix(text[h.end:], after) {
			return false
		}
	}
	return true
}

func isWord(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }

func toLF(text string) string { return strings.ReplaceAll(text, "\r\n", "\n") }

// Ending returns the line ending that most of text's lines have.
func Ending(text string) string {
	if 2*strings.Count(text, "\r\n") > strings.Count(text, "\n") {
		return "\r\n"
	}
	return "\n"
}
