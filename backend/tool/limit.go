package tool

import (
	"fmt"
	"unicode/utf8"
)

// Clip shortens text to about limit bytes by removing its middle, since the
// start says what ran and the end says how it went.
func Clip(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	head, tail := limit*2/5, len(text)-limit*3/5
	for head > 0 && !utf8.RuneStart(text[head]) {
		head--
	}
	for tail < len(text) && !utf8.RuneStart(text[tail]) {
		tail++
	}
	return fmt.Sprintf("%s\n[... %d bytes omitted ...]\n%s", text[:head], tail-head, text[tail:])
}
