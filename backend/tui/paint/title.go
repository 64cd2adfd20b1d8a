package paint

import (
	"strings"

	"hermes/backend/chat"
)

// Title names a call in one line of plain text.
func Title(call chat.ToolCall) string {
	doing, _ := verbs(call.Name)
	return Page{Width: 200}.Cut(strings.TrimSpace(doing + " " + Line(Subject(call))))
}
