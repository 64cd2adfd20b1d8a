// Package longchat stores a conversation of any length, without running it.
package longchat

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"hermes/backend/chat"
	"hermes/backend/store"
)

// Write adds a chat to a Hermes home. Each four of its messages are a question, a tool call, its result and a reply with code.
func Write(home, dir, title string, messages int) (err error) {
	db, err := store.Open(filepath.Join(home, "hermes.db"))
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, db.Close()) }()
	id := fmt.Sprint("chat_of_", messages)
	if err := db.Create(chat.Conversation{ID: id, Title: title, Dir: dir}); err != nil {
		return err
	}
	for n := 1; n <= messages/4; n++ {
		call := chat.ToolCall{ID: fmt.Sprint("call_", n), Name: "terminal", Args: fmt.Sprintf(`{"command":"make step%d"}`, n)}
		for _, m := range []chat.Message{
			{Role: chat.User, Text: fmt.Sprintf("Question %d.", n)},
			{Role: chat.Assistant, Calls: []chat.ToolCall{call}},
			{Role: chat.Tool, CallID: call.ID, Tool: call.Name, Text: `{"output":"ok","exit_code":0}`},
			{Role: chat.Assistant, Text: reply(n)},
		} {
			if _, err := db.Append(id, m); err != nil {
				return err
			}
		}
	}
	return nil
}

func reply(n int) string {
	prose, code := strings.Repeat("Some **prose** with `code` in it. ", 8), strings.Repeat("fmt.Println(\"line\", 1) // note\n", 6)
	return fmt.Sprintf("%s\n\n```go\n%s```\n\nEnd %d.", prose, code, n)
}
