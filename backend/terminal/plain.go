package terminal

import "unicode/utf8"

// plainText turns terminal output into valid UTF-8 with no escape sequences,
// and no control characters but tab, newline and carriage return. Sequences and
// characters may be split between reads.
type plainText struct {
	state   escapeState
	partial []byte // the start of a character
}

type escapeState int

const (
	inText    escapeState = iota
	inEscape              // after ESC
	inControl             // after ESC [, up to a final letter
	inString              // after ESC ] and the like, up to BEL or ESC \
)

const bell, escape, del = 0x07, 0x1b, 0x7f

// append adds the text in data to dst. Last is set when no more data will come.
func (p *plainText) append(dst, data []byte, last bool) []byte {
	if len(p.partial) > 0 {
		data, p.partial = append(p.partial, data...), nil
	}
	for i := 0; i < len(data); i++ {
		switch b := data[i]; {
		case b == escape:
			p.state = inEscape
		case p.state != inText && b != '\n':
			p.state = p.state.next(b)
		case b >= ' ' && b < del, b == '\n', b == '\t', b == '\r':
			// A newline ends any sequence, so a stray ESC in binary data cannot swallow the rest.
			dst, p.state = append(dst, b), inText
		case b >= utf8.RuneSelf:
			if !last && !utf8.FullRune(data[i:]) {
				p.partial = append(p.partial, data[i:]...)
				return dst
			}
			r, size := utf8.DecodeRune(data[i:])
			dst = utf8.AppendRune(dst, r)
			i += size - 1
		}
	}
	return dst
}

func (s escapeState) next(b byte) escapeState {
	switch {
	case s == inEscape && b == '[':
		return inControl
	case s == inEscape && (b == ']' || b == 'P' || b == '_' || b == '^' || b == 'X'):
		return inString
	case s == inEscape && b >= '0', s == inControl && b >= '@', s == inString && b == bell:
		return inText
	}
	return s
}
