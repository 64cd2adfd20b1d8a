package recall

import (
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"
)

// A term is a word of a query, or a run of them that must stand together, such as a path or what was quoted.
type term struct {
	typed string
	words []word
	// prefix lets its last word be the start of a longer one.
	prefix bool
	// operator is what joins it to the one before: AND, OR or NOT.
	operator string
}

var piece = regexp.MustCompile(`["“]([^"“”]+)["”]\*?|\S+`)

// version is one such as v1.2, which is the same without its v.
var version = regexp.MustCompile(`^[vV]\d+\.\d`)

// parse takes any text. An operator that does not stand between two terms is one itself.
func parse(query string) (terms []term) {
	pieces, operator := piece.FindAllStringSubmatch(query, -1), "AND"
	for i, p := range pieces {
		if len(terms) > 0 && i < len(pieces)-1 && slices.Contains([]string{"AND", "OR", "NOT"}, p[0]) {
			operator = p[0]
			continue
		}
		t := term{typed: p[0], words: split(p[0]), operator: operator}
		if p[1] != "" {
			t.typed = p[1]
		}
		if version.MatchString(p[0]) {
			t.words = t.words[1:]
		}
		if n := len(t.words); n > 0 {
			// A short start would fit so many words that it says nothing.
			t.prefix = strings.HasSuffix(p[0], "*") || p[1] == "" && utf8.RuneCountInString(t.words[n-1].text) >= 3
		}
		terms, operator = append(terms, t), "AND"
	}
	return terms
}

// expression writes the terms for FTS5. Their words hold nothing that it could take for syntax.
func expression(terms []term) string {
	var b strings.Builder
	for _, t := range terms {
		if len(t.words) == 0 {
			continue
		}
		if b.Len() > 0 {
			b.WriteString(" " + t.operator + " ")
		}
		b.WriteString(`"` + join(t.words) + `"`)
		if t.prefix {
			b.WriteString("*")
		}
	}
	return b.String()
}

// marked is a short term whose marks are its meaning, such as C++ or #12.
var marked = regexp.MustCompile(`^(#\w+|\w+(\+\+|#))$`)

// literals returns the terms that the index cannot tell from others.
func literals(terms []term) (found []string) {
	if slices.ContainsFunc(terms, func(t term) bool { return t.operator == "OR" }) && expression(terms) != "" {
		return nil
	}
	for _, t := range terms {
		if t.operator != "NOT" && marked.MatchString(t.typed) || expression(terms) == "" {
			found = append(found, strings.ToLower(t.typed))
		}
	}
	return found
}

// locate returns the bytes of a text that the first of the terms to occur in it matches.
func locate(text string, terms []term) (start, end int) {
	words := split(text)
	for _, t := range terms {
		if len(t.words) == 0 || marked.MatchString(t.typed) {
			if at := regexp.MustCompile("(?i)" + regexp.QuoteMeta(strings.ToValidUTF8(t.typed, "\ufffd"))).FindStringIndex(text); at != nil {
				return at[0], at[1]
			}
		}
		for i := 0; len(t.words) > 0 && i+len(t.words) <= len(words); i++ {
			run := words[i : i+len(t.words)]
			if run[0].text[0] != t.words[0].text[0] {
				continue
			}
			if have, want := join(run), join(t.words); have == want || t.prefix && strings.HasPrefix(have, want) {
				return run[0].start, run[len(run)-1].end
			}
		}
	}
	return 0, 0
}
