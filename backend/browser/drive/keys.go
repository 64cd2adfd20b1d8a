package drive

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/chromedp/cdproto/input"
)

// The bits of the modifiers.
const (
	alt = 1 << iota
	ctrl
	meta
	shift
)

var modifiers = map[string]int64{"alt": alt, "option": alt, "control": ctrl, "ctrl": ctrl, "meta": meta, "cmd": meta, "command": meta, "shift": shift}

// namedKeys gives the legacy code of each key that has a name.
var namedKeys = map[string]int64{
	"Backspace": 8, "Tab": 9, "Enter": 13, "Escape": 27, "PageUp": 33, "PageDown": 34, "End": 35, "Home": 36,
	"ArrowLeft": 37, "ArrowUp": 38, "ArrowRight": 39, "ArrowDown": 40, "Insert": 45, "Delete": 46,
}

var keyAliases = map[string]string{
	"return": "Enter", "esc": "Escape", "del": "Delete", "space": " ", "plus": "+",
	"left": "ArrowLeft", "up": "ArrowUp", "right": "ArrowRight", "down": "ArrowDown",
}

// signKey is a key of a US keyboard, with its plain and its shifted character.
type signKey struct {
	signs, code string
	legacy      int64
}

var signKeys = []signKey{
	{" ", "Space", 32}, {";:", "Semicolon", 186}, {"=+", "Equal", 187}, {",<", "Comma", 188}, {"-_", "Minus", 189},
	{".>", "Period", 190}, {"/?", "Slash", 191}, {"`~", "Backquote", 192}, {"[{", "BracketLeft", 219},
	{`\|`, "Backslash", 220}, {"]}", "BracketRight", 221}, {`'"`, "Quote", 222},
}

// On macOS these shortcuts belong to the menu bar, so they have to be named.
var editCommands = map[string]string{"a": "selectAll", "c": "copy", "v": "paste", "x": "cut", "z": "undo"}

// stroke is the press of a key.
type stroke = input.DispatchKeyEventParams

// character returns the stroke that types one character.
func character(c rune) stroke {
	s := stroke{Type: "keyDown", Key: string(c), Text: string(c)}
	switch upper, digit := unicode.ToUpper(c), strings.IndexRune(")!@#$%^&*(", c); {
	case c < utf8.RuneSelf && unicode.IsLetter(c):
		if s.Code, s.WindowsVirtualKeyCode = "Key"+string(upper), int64(upper); c == upper {
			s.Modifiers = shift
		}
	case c >= '0' && c <= '9':
		s.Code, s.WindowsVirtualKeyCode = "Digit"+string(c), int64(c)
	case digit >= 0:
		s.Code, s.WindowsVirtualKeyCode, s.Modifiers = fmt.Sprint("Digit", digit), int64('0'+digit), shift
	}
	for _, key := range signKeys {
		if i := strings.IndexRune(key.signs, c); i >= 0 {
			s.Code, s.WindowsVirtualKeyCode, s.Modifiers = key.code, key.legacy, int64(i)*shift
		}
	}
	return s
}

// parseKey reads a key with any modifiers, such as Enter or Control+Shift+K.
func parseKey(text string) (stroke, error) {
	var held int64
	name := text
	for {
		first, rest, _ := strings.Cut(name, "+")
		bit := modifiers[strings.ToLower(strings.TrimSpace(first))]
		if bit == 0 || rest == "" {
			break
		}
		held, name = held|bit, strings.TrimSpace(rest)
	}
	if alias, ok := keyAliases[strings.ToLower(name)]; ok {
		name = alias
	}
	s, ok := namedKey(name)
	if !ok && utf8.RuneCountInString(name) != 1 {
		return s, fmt.Errorf("%q is not a key; give one such as Enter, Escape, Tab, ArrowDown, a or Control+A", text)
	}
	if !ok {
		if held&shift != 0 {
			name = strings.ToUpper(name)
		} else if held != 0 {
			name = strings.ToLower(name)
		}
		s = character([]rune(name)[0])
	}
	if s.Modifiers |= held; held&^shift != 0 {
		s.Text = ""
	}
	if command := editCommands[name]; command != "" && (held == ctrl || held == meta) {
		s.Commands = []string{command}
	}
	return s, nil
}

func namedKey(name string) (stroke, bool) {
	for key, legacy := range namedKeys {
		if strings.EqualFold(key, name) {
			return stroke{Type: "keyDown", Key: key, Code: key, WindowsVirtualKeyCode: legacy, Text: map[string]string{"Enter": "\r"}[key]}, true
		}
	}
	name = strings.ToUpper(name)
	number, isF := strings.CutPrefix(name, "F")
	n, _ := strconv.ParseInt(number, 10, 64)
	return stroke{Type: "keyDown", Key: name, Code: name, WindowsVirtualKeyCode: 111 + n}, isF && n >= 1 && n <= 12
}
