package export

import (
	"regexp"
	"testing"

	"hermes/backend/chat"
)

func TestEachCallHasItsOwnResultThoughIdsRepeat(t *testing.T) {
	result := func(text string) chat.Message { return chat.Message{Role: chat.Tool, CallID: "0", Text: text} }
	text := markdown(chat.Conversation{}, []chat.Message{
		{Role: chat.Assistant, Calls: []chat.ToolCall{{ID: "0", Name: "a"}, {ID: "0", Name: "b"}}}, result("first"), result("second"),
		{Role: chat.Assistant, Calls: []chat.ToolCall{{ID: "0", Name: "c"}}}, result("third"),
	})
	if !regexp.MustCompile(`(?s)a \nfirst.*b \nsecond.*c \nthird`).MatchString(text) {
		t.Error(text)
	}
}
