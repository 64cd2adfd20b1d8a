package wire

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"testing/iotest"

	"pgregory.net/rapid"

	"hermes/backend/chat"
)

func TestCallsComeWholeHoweverTheyAreCutAndMixed(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var want []string
		var left [][]rune
		for _, value := range rapid.SliceOfN(rapid.StringOf(rapid.RuneFrom([]rune("a {}\"\\\n😀"))), 1, 4).Draw(t, "values") {
			args, _ := json.Marshal(map[string]string{"v": value})
			want, left = append(want, string(args)), append(left, []rune(string(args)))
		}
		var stream strings.Builder
		end := rapid.SampledFrom([]string{"\n\n", "\r\n\r\n", "\n\n: alive\n\n"}).Draw(t, "end")
		send := func(call string) {
			fmt.Fprintf(&stream, `data: {"choices":[{"delta":{"tool_calls":[%s]}}]}%s`, call, end)
		}
		for i := range want {
			send(fmt.Sprintf(`{"index":%d,"id":"c%[1]d","function":{"name":"f"}}`, i))
		}
		for done := 0; done < len(left); {
			i := rapid.IntRange(done, len(left)-1).Draw(t, "call")
			n := min(rapid.IntRange(1, 6).Draw(t, "length"), len(left[i]))
			piece, _ := json.Marshal(string(left[i][:n]))
			send(fmt.Sprintf(`{"index":%d,"function":{"arguments":%s}}`, i, piece))
			for left[i] = left[i][n:]; done < len(left) && len(left[done]) == 0; {
				done++
			}
		}
		r, err := Read(ChatCompletions{}, Request{}, iotest.OneByteReader(strings.NewReader(stream.String()+"data: [DONE]"+end)), func(chat.Draft) {})
		if err != nil || len(r.Message.Calls) != len(want) {
			t.Fatalf("got %+v, %v", r.Message.Calls, err)
		}
		for i, call := range r.Message.Calls {
			if call.Args != want[i] || call.Invalid != "" {
				t.Fatalf("call %d is %+v, want %s", i, call, want[i])
			}
		}
	})
}

// Whatever a server sends is an error, or a reply that can be stored and sent back.
func FuzzStream(f *testing.F) {
	events := func(data ...string) string { return "data: " + strings.Join(data, "\n\ndata: ") + "\n\n" }
	f.Add(events(`{"choices":[{"delta":{"content":"<think>a</think>b","tool_calls":[{"index":0,"id":"c","function":{"name":"f","arguments":"{"}}]}}]}`,
		`{"choices":[{"delta":{"tool_calls":[{"index":0,"function":{"arguments":"}"}}]},"finish_reason":"stop"}]}`))
	f.Add(events(`{"type":"content_block_start","index":0,"content_block":{"type":"thinking","thinking":"a","signature":"s"}}`,
		`{"type":"content_block_start","index":1,"content_block":{"type":"tool_use","id":"c","name":"f"}}`,
		`{"type":"content_block_delta","index":1,"delta":{"type":"input_json_delta","partial_json":"{}"}}`,
		`{"type":"message_delta","delta":{"stop_reason":"tool_use"}}`, `{"type":"message_stop"}`))
	f.Add(events(`{"type":"response.output_text.delta","output_index":0,"delta":"a"}`,
		`{"type":"response.completed","response":{"output":[{"type":"reasoning","encrypted_content":"e"},{"type":"function_call","call_id":"c","name":"f","arguments":"{}"}]}}`))
	f.Fuzz(func(t *testing.T, body string) {
		for _, format := range []Format{ChatCompletions{}, Messages{}, Responses{}} {
			r, err := Read(format, Request{Origin: "o"}, strings.NewReader(body), func(chat.Draft) {})
			if err != nil {
				continue
			}
			ids := map[string]bool{"": true}
			for _, call := range r.Message.Calls {
				var args map[string]any
				if json.Unmarshal([]byte(call.Args), &args) != nil || args == nil || ids[call.ID] {
					t.Fatalf("%s gave %+v", format.Name(), r.Message.Calls)
				}
				ids[call.ID] = true
			}
			next, err := new(Encoder).Encode(format, Request{Origin: "o", Messages: []chat.Message{{Role: chat.User, Text: "hello"}, r.Message}})
			if err != nil || !json.Valid(next) {
				t.Fatalf("%s cannot send back %+v: %v", format.Name(), r.Message, err)
			}
		}
	})
}
