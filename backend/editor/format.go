package editor

import (
	"bytes"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
)

// Format is all that saving must keep of a file, even of one that was deleted meanwhile.
type Format struct {
	Encoding string `json:"encoding"`
	// Newline is what each \n of the text stands for. A file that mixes
	// endings has \n here, and keeps its carriage returns in the text.
	Newline string      `json:"newline"`
	Mode    fs.FileMode `json:"mode" ts_type:"number"`
}

type charset struct {
	name, mark string
	encoding.Encoding
}

// charsets are tried in order. The last one takes any bytes, so that a file in
// an encoding that we do not know looks wrong but is saved unharmed.
var charsets = []charset{
	{"UTF-8 with BOM", "\xef\xbb\xbf", unicode.UTF8},
	{"UTF-16 LE", "\xff\xfe", unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)},
	{"UTF-16 BE", "\xfe\xff", unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)},
	{"UTF-8", "", unicode.UTF8},
	{"Windows-1252", "", charmap.Windows1252},
	{"ISO 8859-1", "", charmap.ISO8859_1},
}

// decode returns text that encode turns into the same bytes again.
func decode(data []byte) (text string, f Format) {
	for _, c := range charsets {
		body, marked := bytes.CutPrefix(data, []byte(c.mark))
		if !marked {
			continue
		}
		text, _ = c.NewDecoder().String(string(body)) // a failure shows in the round trip
		if back, err := c.NewEncoder().String(text); err == nil && back == string(body) {
			f.Encoding = c.name
			break
		}
	}
	switch cr, lf := strings.Count(text, "\r"), strings.Count(text, "\n"); {
	case lf > 0 && strings.Count(text, "\r\n") == lf:
		f.Newline = "\r\n"
	case lf == 0 && cr > 0:
		f.Newline = "\r"
	default:
		f.Newline = "\n"
	}
	return strings.ReplaceAll(text, f.Newline, "\n"), f
}

func encode(text string, f Format) ([]byte, error) {
	i := slices.IndexFunc(charsets, func(c charset) bool { return c.name == f.Encoding })
	if i < 0 || !slices.Contains([]string{"\n", "\r\n", "\r"}, f.Newline) {
		return nil, fmt.Errorf("cannot write %q with the line ending %q", f.Encoding, f.Newline)
	}
	c := charsets[i]
	if legacy, ok := c.Encoding.(*charmap.Charmap); ok {
		if at := strings.IndexFunc(text, func(r rune) bool { _, ok := legacy.EncodeRune(r); return !ok }); at >= 0 {
			r, _ := utf8.DecodeRuneInString(text[at:])
			return nil, fmt.Errorf("the file is in %s, which cannot hold the %q in line %d", c.name, r, 1+strings.Count(text[:at], "\n"))
		}
	}
	body, err := c.NewEncoder().String(strings.ReplaceAll(text, "\n", f.Newline))
	return []byte(c.mark + body), err
}
