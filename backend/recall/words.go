package recall

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"hermes/backend/chat"
)

// maxText is how many bytes of a message are searched.
const maxText = 256 << 10

// A word is in lower case and without accents. It was made from the bytes start to end.
type word struct {
	text       string
	start, end int
}

// split finds the words of a text. In scripts that put no spaces between words, and among emoji, each character is one.
func split(text string) (words []word) {
	var current []byte
	start, end := 0, 0
	flush := func() {
		if len(current) > 0 {
			words, current = append(words, word{string(current), start, end}), current[:0]
		}
	}
	for at, r := range text {
		if string(current) == "v" && unicode.IsDigit(r) { // so that both v2 and 2.1 find v2.1
			flush()
		}
		_, size := utf8.DecodeRuneInString(text[at:])
		for _, r := range decompose(r) {
			switch alone := standsAlone(r); {
			case r > unicode.MaxASCII && unicode.Is(unicode.Mn, r):
				end = at + size
			case alone || unicode.In(r, unicode.L, unicode.N, unicode.Mc):
				if alone {
					flush()
				}
				if len(current) == 0 {
					start = at
				}
				if current, end = utf8.AppendRune(current, unicode.ToLower(unicode.ToUpper(r))), at+size; alone {
					flush()
				}
			default:
				flush()
			}
		}
	}
	flush()
	return words
}

// plain spells the letters whose accents Unicode does not take off.
var plain = strings.NewReplacer("ß", "ss", "æ", "ae", "œ", "oe", "ø", "o", "ł", "l", "đ", "d", "ħ", "h")

// decompose parts a letter from its accents. Korean syllables stay whole.
func decompose(r rune) string {
	if r <= unicode.MaxASCII || unicode.Is(unicode.Hangul, r) {
		return string(r)
	}
	return plain.Replace(strings.ToLower(norm.NFKD.String(string(r))))
}

func standsAlone(r rune) bool {
	return r > unicode.MaxLatin1 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul,
		unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar, unicode.So)
}

func join(words []word) string {
	var b strings.Builder
	for _, w := range words {
		b.WriteString(w.text)
		b.WriteByte(' ')
	}
	return strings.TrimSuffix(b.String(), " ")
}

// Text returns what a person would read in a message: its own text, and the values in its calls or its result.
func Text(m chat.Message) string {
	parts := []string{m.Text}
	if m.Role == chat.Tool {
		parts = values(m.Text)
	}
	for _, call := range m.Calls {
		parts = append(append(parts, call.Name), values(call.Args)...)
	}
	text := strings.TrimSpace(strings.Join(parts, "\n"))
	return strings.ToValidUTF8(text[:min(len(text), maxText)], "")
}

// values returns the strings in a JSON object, in which an escaped line end would join two words.
func values(text string) (found []string) {
	var value map[string]any
	if json.NewDecoder(strings.NewReader(text)).Decode(&value) != nil {
		return []string{text}
	}
	var walk func(any)
	walk = func(v any) {
		switch v := v.(type) {
		case string:
			found = append(found, v)
		case []any:
			for _, item := range v {
				walk(item)
			}
		case map[string]any:
			for _, key := range slices.Sorted(maps.Keys(v)) {
				walk(v[key])
			}
		}
	}
	walk(value)
	return found
}

// wordsOf is what the index holds of a message. Were searches in it, each would find the last.
func wordsOf(m chat.Message) string {
	if m.Tool == ToolName {
		return ""
	}
	m.Calls = slices.DeleteFunc(m.Calls, func(c chat.ToolCall) bool { return c.Name == ToolName })
	return join(split(Text(m)))
}
