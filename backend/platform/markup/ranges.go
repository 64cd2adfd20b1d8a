package markup

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf16"
)

// Style is how a Range looks.
type Style uint8

// The styles.
const (
	Bold Style = iota
	Italic
	Strike
	Code
	Block
	Link
	Quote
)

// Range is a styled part of a text, in UTF-16 units.
type Range struct {
	Style         Style
	Start, Length int
	// Detail is a Link's address or a Block's language.
	Detail string
}

// Telegram returns text and its entities, which need no escaping and so cannot be malformed.
func Telegram(source string) (string, []Range) {
	d := ranged()
	d.text = Defuse
	d.link = func(address, label string) string { return enclose(Link, address, cmp.Or(label, Defuse(address))) }
	d.quote = func(inner string) string { return enclose(Quote, "", inner) }
	return unpack(d.render(source))
}

// Signal returns text and its styles. Mentions there are never read from the text.
func Signal(source string) (string, []Range) { return unpack(ranged().render(source)) }

// While a text is put together, control characters hold its ranges. It has none of its own.
const (
	opens, begins, closes = '\x01', '\x02', '\x03'
)

func enclose(s Style, detail, inner string) string {
	return string([]rune{opens, '0' + rune(s)}) + detail + string(begins) + inner + string(closes)
}

func ranged() dialect {
	d := plain()
	d.code = func(raw string) string { return enclose(Code, "", raw) }
	d.block = func(language, raw string) string { return enclose(Block, language, raw) }
	d.style = func(s Style, inner string) string { return enclose(s, "", inner) }
	return d
}

func unpack(packed string) (string, []Range) {
	var (
		text     strings.Builder
		ranges   []Range
		open     []int
		at, skip int
	)
	for i, r := range packed {
		switch {
		case i < skip:
		case r == opens:
			skip = i + strings.IndexByte(packed[i:], begins) + 1
			open = append(open, len(ranges))
			ranges = append(ranges, Range{Style: Style(packed[i+1] - '0'), Start: at, Detail: packed[i+2 : skip-1]})
		case r == closes:
			last := &ranges[open[len(open)-1]]
			last.Length, open = at-last.Start, open[:len(open)-1]
		default:
			text.WriteRune(r)
			at += utf16.RuneLen(r)
		}
	}
	return text.String(), slices.DeleteFunc(ranges, func(r Range) bool { return r.Length == 0 })
}
