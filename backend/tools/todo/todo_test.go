package todo

import (
	"fmt"
	"strings"
	"testing"

	"hermes/backend/chat"
	"hermes/backend/tool"
)

// conversation runs calls, each seeing the results of those before it.
func conversation(t *testing.T) func(args string) chat.Message {
	var history []chat.Message
	runner := tool.Runner{Tools: []tool.Tool{Tool(func() chat.TodoList { return chat.LatestTodos(history) })}}
	return func(args string) chat.Message {
		history = append(history, runner.Run(t.Context(), chat.ToolCall{Name: "todo_list", Args: args}, nil))
		return history[len(history)-1]
	}
}

func TestReplaceMergeAndRead(t *testing.T) {
	call := conversation(t)
	for _, c := range [][2]string{
		{`{}`, "{0 []}"},
		{`{"todos":[{"content":"a"},{"id":1,"content":" b ","status":"IN_PROGRESS"}]}`, "{1 [{2 a pending } {1 b in_progress }]}"},
		{`{"merge":true,"todos":[{"id":"1","status":"completed"},{"content":"c","parent":"2"}]}`, "{2 [{2 a pending } {1 b completed } {3 c pending 2}]}"},
		{`{}`, "{2 [{2 a pending } {1 b completed } {3 c pending 2}]}"},
		{`{"todos":[]}`, "{3 []}"},
	} {
		if got := call(c[0]); got.Failed || fmt.Sprint(*got.Details.Todos) != c[1] {
			t.Fatalf("%s gave %s", c[0], got.Text)
		}
	}
	const want = `{"revision":4,"summary":{"cancelled":1,"completed":0,"in_progress":0,"pending":0,"total":1},` +
		`"todos":[{"id":"x","content":"d","status":"cancelled"}]}`
	if got := call(`{"todos":[{"id":"x","content":"d","status":"cancelled"}]}`).Text; got != want {
		t.Errorf("got %s", got)
	}
}

func TestABadCallLeavesTheListAlone(t *testing.T) {
	call := conversation(t)
	before := call(`{"todos":[{"id":"a","content":"a"}]}`).Text
	for args, want := range map[string]string{
		`{"todos":[{"id":"b","content":"x"},{"id":"b","content":"y"}]}`:                          "two items",
		`{"merge":true,"todos":[{"id":"a","status":"completed"},{"id":"b"}]}`:                    "needs content",
		`{"merge":true,"todos":[{"id":"a","status":"done"}]}`:                                    "must be one of",
		`{"merge":true,"todos":[{"id":"a","parent":"nobody"}]}`:                                  "parent",
		`{"merge":true,"todos":[{"id":"a","parent":"b"},{"id":"b","content":"b","parent":"a"}]}`: "cycle",
		`{"todos":[{"content":"` + strings.Repeat("é", maxContent+1) + `"}]}`:                    "4000 characters",
		`{"todos":[` + strings.Repeat(`{"content":"x"},`, maxItems) + `{"content":"x"}]}`:        "256 items",
	} {
		if got := call(args); !got.Failed || !strings.Contains(got.Text, want) || call(`{}`).Text != before {
			t.Errorf("%.80s gave %.200s", args, got.Text)
		}
	}
}
