// Package prose picks the sentences that are worth saying aloud out of Markdown, as it streams.
package prose

import (
	"regexp"
	"strings"

	"github.com/rivo/uniseg"
)

// longest is the most bytes that are held back for a sentence to end.
const longest = 500

var (
	fence = regexp.MustCompile("^[\\s>]*(?:(?:[-*+]|\\d+[.)])\\s+)?(```+|~~~+)[^`]*$")
	item  = regexp.MustCompile(`^\s*([-*+]|\d+[.)])\s`)
	// number is a sentence that Markdown would take for an empty item.
	number = regexp.MustCompile(`^\s*\d+\.\s*$`)
	// title is what ends in a full stop without ending a sentence.
	title = regexp.MustCompile(`\b(Mr|Mrs|Ms|Dr|St|vs|e\.g|i\.e)\.\s*$`)
)

// A Reader takes a text in pieces. The zero value is ready to use.
type Reader struct {
	// rest is what has not been said of the line. Begun is set if some has.
	rest  string
	begun bool
	// fence is what closes the block of code, within one.
	fence string
	// inList is set after an item, where indenting does not mean code.
	inList bool
}

// Add returns the sentences that a piece completes.
func (r *Reader) Add(piece string) (said []string) {
	for part := range strings.Lines(piece) {
		r.rest += part
		said = append(said, r.take(strings.HasSuffix(part, "\n"))...)
	}
	return said
}

// End returns what is left, and readies the Reader for another text.
func (r *Reader) End() []string {
	defer func() { *r = Reader{} }()
	return r.take(true)
}

func (r *Reader) take(whole bool) (said []string) {
	if !r.begun && r.isCode(whole) {
		if whole {
			r.rest = ""
		}
		return nil
	}
	for r.rest != "" {
		end := sentenceEnd(r.rest, whole)
		if end == 0 {
			break
		}
		if sentence := r.rest[:end]; number.MatchString(sentence) && (r.begun || end == len(r.rest)) {
			said = append(said, strings.TrimSpace(sentence))
		} else if words := plain(sentence); words != "" {
			said = append(said, words)
		}
		r.rest, r.begun = r.rest[end:], true
	}
	r.begun = r.begun && !whole
	return said
}

// isCode judges the line so far, and once it is whole notes what it opens or closes.
func (r *Reader) isCode(whole bool) bool {
	line := strings.TrimRight(r.rest, "\r\n")
	indented := strings.HasPrefix(line, "    ") || strings.HasPrefix(line, "\t")
	switch mark := fence.FindStringSubmatch(line); {
	case r.fence != "":
		if whole && mark != nil && strings.HasPrefix(mark[1], r.fence) && strings.HasSuffix(strings.TrimSpace(line), mark[1]) {
			r.fence = ""
		}
		return true
	case mark != nil:
		if whole {
			r.fence = mark[1]
		}
		return true
	case item.MatchString(line):
		r.inList = true
	case line != "" && !strings.HasPrefix(line, " ") && !indented:
		r.inList = false
	}
	return indented && !r.inList
}

// sentenceEnd returns where the first sentence ends, or 0 if that is not known yet.
func sentenceEnd(text string, whole bool) int {
	for end, state := 0, -1; ; {
		var sentence, rest string
		sentence, rest, state = uniseg.FirstSentenceInString(text[end:], state)
		end += len(sentence)
		switch so := text[:end]; {
		case end > longest:
			return breakAt(text)
		case rest == "" && whole:
			return end
		case rest == "":
			return 0
		case strings.HasSuffix(so, "!") || strings.HasSuffix(so, "?") || strings.HasSuffix(so, "."): // as in an address
		case strings.Count(so, "`")%2 == 0 && strings.Count(so, "[") <= strings.Count(so, "]") && !title.MatchString(so):
			return end
		}
	}
}

func breakAt(text string) int {
	if at := strings.LastIndexByte(text[:longest], ' '); at > 0 {
		return at + 1
	}
	return max(1, len(strings.ToValidUTF8(text[:longest], "")))
}
