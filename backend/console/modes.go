package console

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// lastingModes are the private modes that a program sets once and does not
// repeat when it redraws: the alternate screen, the cursor, wrapping, and how
// keys, pastes, focus and the mouse are reported.
var lastingModes = strings.Fields("1 7 9 25 47 66 1000 1002 1003 1004 1006 1016 1047 1049 2004")

var modeChange = regexp.MustCompile(`\x1b(?:\[\?([\d;]+)([hl])|[=>c])`)

// modes is what dropped output did to the terminal, in order, with the last setting of each mode.
type modes []mode

type mode struct {
	number string
	// setting is h for on and l for off.
	setting byte
}

func (m *modes) follow(output []byte) {
	const keypad = "66"
	for _, match := range modeChange.FindAllSubmatch(output, -1) {
		switch match[0][1] {
		case 'c':
			*m = nil
		case '=':
			m.set(keypad, 'h')
		case '>':
			m.set(keypad, 'l')
		default:
			for number := range strings.SplitSeq(string(match[1]), ";") {
				m.set(number, match[2][0])
			}
		}
	}
}

func (m *modes) set(number string, setting byte) {
	if slices.Contains(lastingModes, number) {
		*m = append(slices.DeleteFunc(*m, func(old mode) bool { return old.number == number }), mode{number, setting})
	}
}

// sequences brings a fresh terminal into these modes.
func (m *modes) sequences() (out []byte) {
	for _, mode := range *m {
		out = fmt.Appendf(out, "\x1b[?%s%c", mode.number, mode.setting)
	}
	return out
}
