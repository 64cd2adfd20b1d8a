package clarify

import (
	"context"
	"strings"
	"testing"

	"hermes/backend/chat"
	"hermes/backend/tool"
)

func call(t *testing.T, args string, ask Asker) chat.Message {
	runner := tool.Runner{Tools: []tool.Tool{Tool(ask, nil)}}
	return runner.Run(t.Context(), chat.ToolCall{Name: "clarify", Args: args}, nil)
}

func TestResults(t *testing.T) {
	const batch = `{"question":"ignored","questions":[{"id":"x","question":"A?"},{"question":"B?","choices":["1","2"],"multi_select":true}]}`
	for name, c := range map[string]struct {
		args    string
		replies [][]string
		err     error
		want    string
	}{
		"single": {`{"question":"A?","choices":["red (Recommended)"," ","blue"]}`, [][]string{{"green"}}, nil,
			`{"question":"A?","choices_offered":["red","blue"],"user_response":"green"}`},
		"multiple": {`{"question":"A?","choices":[1,2,3],"multi_select":true}`, [][]string{{"1", "3"}}, nil,
			`{"question":"A?","choices_offered":["1","2","3"],"user_response":["1","3"]}`},
		"open": {`{"question":"A?","multi_select":true}`, [][]string{{"so"}}, nil,
			`{"question":"A?","choices_offered":null,"user_response":"so"}`},
		"skipped": {`{"question":"A?"}`, nil, nil, `{"question":"A?","choices_offered":null,"user_response":""}`},
		"batch": {batch, [][]string{{"so"}, {"2"}}, nil,
			`{"responses":[{"id":"x","question":"A?","choices_offered":null,"user_response":"so"},` +
				`{"question":"B?","choices_offered":["1","2"],"user_response":["2"]}]}`},
		"batch timed out": {batch, nil, chat.ErrTimedOut,
			`{"responses":[{"id":"x","question":"A?","choices_offered":null,"user_response":""},` +
				`{"question":"B?","choices_offered":["1","2"],"user_response":[]}],"timed_out":true}`},
	} {
		got := call(t, c.args, func(context.Context, chat.Question) (a chat.Answer, err error) {
			for _, values := range c.replies {
				a.Replies = append(a.Replies, chat.Reply{Values: values})
			}
			return a, c.err
		})
		if got.Text != c.want {
			t.Errorf("%s: got %s", name, got.Text)
		}
	}
}

func TestABadQuestionIsNotAsked(t *testing.T) {
	for args, want := range map[string]string{
		`{}`:                                     "give a question",
		`{"questions":[{"question":" "}]}`:       "give a question",
		`{"question":"A","choices":[1,2,3,4,5]}`: "at most 4",
		`{"questions":[` + strings.Repeat(`{"question":"A"},`, maxQuestions) + `{"question":"A"}]}`: "at most 5",
	} {
		got := call(t, args, func(context.Context, chat.Question) (chat.Answer, error) { return chat.Answer{}, nil })
		if !got.Failed || !strings.Contains(got.Text, want) {
			t.Errorf("%s gave %s", args, got.Text)
		}
	}
}
