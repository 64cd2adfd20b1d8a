package provider

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"hermes/backend/chat"
	"hermes/e2e/modelserver"
)

// outline gives each message that the server saw as its role, the number of its calls and its text.
func outline(req modelserver.Request) (lines []string) {
	for _, m := range req.Messages {
		lines = append(lines, m.Role+strings.Repeat("+", len(m.Calls))+" "+m.Text)
	}
	return lines
}

func TestHistoryIsRepaired(t *testing.T) {
	steer := chat.Message{Role: chat.User, Kind: chat.Steer, Text: "Faster"}
	for name, c := range map[string]struct {
		history []chat.Message
		want    []string
	}{
		"a call with no result": {
			[]chat.Message{user("Go"), assistant("", "a", "b"), result("b", "two"), user("Again")},
			[]string{"user Go", "assistant++ ", "tool [This call was interrupted. Whether it took effect is unknown.]", "tool two", "user Again"},
		},
		"a result with no call": {
			[]chat.Message{result("gone", "x"), user("Go")}, []string{"user Go"},
		},
		"one id for every call": {
			[]chat.Message{user("Go"), assistant("", "a", "a"), result("a", "one"), result("a", "two"), assistant("", "a"), result("a", "three")},
			[]string{"user Go", "assistant++ ", "tool one", "tool two", "assistant+ ", "tool three"},
		},
		"a message between a call and its result": {
			[]chat.Message{user("Go"), assistant("", "a"), user("Wait"), result("a", "one")},
			[]string{"user Go", "assistant+ ", "tool one", "user Wait"},
		},
		"a steer": {
			[]chat.Message{user("Go"), assistant("", "a"), result("a", "one"), steer},
			[]string{"user Go", "assistant+ ", "tool one\n\n[Message from the user, sent while you were working]\nFaster"},
		},
		"empty messages": {
			[]chat.Message{user("Go"), assistant(" \n"), user("On"), assistant("", "a"), result("a", ""), user("")},
			[]string{"user Go\n\nOn", "assistant+ ", "tool [No output]"},
		},
		"the assistant's side at both ends": {
			[]chat.Message{assistant("Hi")}, []string{"user [Continue]", "assistant Hi", "user [Continue]"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			eachFormat(t, func(r *rig) {
				r.answer(request(c.history...), step{Text: "OK"})
				equal(r, "history", outline(r.sent()), c.want)
			})
		})
	}
}

func anyMessage() *rapid.Generator[chat.Message] {
	id := rapid.SampledFrom([]string{"a", "b", "", "functions.read:0", strings.Repeat("long", 20)})
	return rapid.Custom(func(t *rapid.T) chat.Message {
		m := chat.Message{
			Role: rapid.SampledFrom([]chat.Role{chat.User, chat.Assistant, chat.Tool}).Draw(t, "role"),
			Text: rapid.SampledFrom([]string{"", " ", "text"}).Draw(t, "text"),
		}
		if m.Role == chat.Assistant {
			for _, id := range rapid.SliceOfN(id, 0, 3).Draw(t, "calls") {
				args := rapid.SampledFrom([]string{"{}", "", `{"cut`}).Draw(t, "args")
				m.Calls = append(m.Calls, chat.ToolCall{ID: id, Name: "my tool", Args: args})
			}
			return m
		}
		m.CallID, m.Kind = id.Draw(t, "id"), rapid.SampledFrom([]chat.Kind{"", chat.Steer}).Draw(t, "kind")
		if rapid.Bool().Draw(t, "image") {
			m = withImage(m)
		}
		return m
	})
}

func TestAnyHistoryIsAcceptedAndItsPrefixHolds(t *testing.T) {
	eachFormat(t, func(r *rig) {
		r.server.Respond(func(modelserver.Request) step { return step{Text: "OK"} })
		send := func(t *rapid.T, history []chat.Message) []modelserver.Message {
			before := encode(history)
			if _, err := r.try(request(history...)); err != nil || len(r.server.Rejections()) > 0 {
				t.Fatal(err, r.server.Rejections())
			}
			if encode(history) != before {
				t.Fatal("the stored history was changed")
			}
			return r.sent().Messages
		}
		rapid.Check(r.T, func(t *rapid.T) {
			r.server.Reset()
			history := rapid.SliceOfN(anyMessage(), 0, 10).Draw(t, "history")
			first := send(t, history)
			later := send(t, slices.Concat(history, []chat.Message{assistant("Next", "a"), anyMessage().Draw(t, "next")}))
			if got, want := fmt.Sprint(later[:len(first)]), fmt.Sprint(first); got != want {
				t.Fatalf("the prefix changed:\n got %s\nwant %s", got, want)
			}
		})
	})
}
