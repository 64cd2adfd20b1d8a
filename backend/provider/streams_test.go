package provider

import (
	"strings"
	"testing"

	"hermes/backend/chat"
	"hermes/e2e/modelserver"
)

// sketch gives each call as its name and arguments, and checks that their ids differ.
func sketch(t *testing.T, list []chat.ToolCall) (out []string) {
	t.Helper()
	seen := map[string]bool{"": true}
	for _, c := range list {
		if seen[c.ID] {
			t.Errorf("the id %q is empty or repeated", c.ID)
		}
		seen[c.ID], out = true, append(out, c.Name+c.Args+c.Invalid)
	}
	return out
}

func TestCallsAreAssembledFromBentStreams(t *testing.T) {
	for name, c := range map[string]struct{ fragments, want []string }{
		"whole calls share an index": {[]string{
			`{"index":0,"id":"a","function":{"name":"read","arguments":"{\"n\":1}"}}`,
			`{"index":0,"id":"b","function":{"name":"read","arguments":"{\"n\":2}"}}`,
		}, []string{`read{"n":1}`, `read{"n":2}`}},
		"whole calls have neither id nor index": {[]string{
			`{"function":{"name":"read","arguments":"{\"n\":1}"}},{"function":{"name":"read","arguments":"{\"n\":2}"}}`,
		}, []string{`read{"n":1}`, `read{"n":2}`}},
		"the id changes in mid-call, and then a call shares the index": {[]string{
			`{"index":0,"id":"a","function":{"name":"read"}}`,
			`{"index":0,"id":"b","function":{"arguments":"{\"n\":"}}`,
			`{"index":0,"id":"c","function":{"arguments":"{}}"}}`,
			`{"index":0,"id":"d","function":{"name":"list","arguments":"{}"}}`,
		}, []string{`read{"n":{}}`, `list{}`}},
		"later fragments have no index": {[]string{
			`{"index":0,"id":"a","function":{"name":"read"}},{"index":1,"id":"b","function":{"name":"list"}}`,
			`{"id":"a","function":{"arguments":"{\"n\":1}"}}`,
			`{"function":{"arguments":"{\"n\":2}"}}`,
		}, []string{`read{"n":1}`, `list{"n":2}`}},
		"the name comes late": {[]string{
			`{"index":0,"id":"a"}`, `{"index":0,"function":{"arguments":"{}"}}`, `{"index":0,"function":{"name":"read"}}`,
		}, []string{`read{}`}},
		"the name comes in pieces": {[]string{
			`{"index":0,"id":"a","function":{"name":"re"}}`, `{"index":0,"function":{"name":"ad","arguments":"{}"}}`,
		}, []string{`read{}`}},
		"the name is on every fragment": {[]string{
			`{"index":0,"id":"a","function":{"name":"read","arguments":"{\"n\""}}`,
			`{"index":0,"id":"a","function":{"name":"read","arguments":":1}"}}`,
		}, []string{`read{"n":1}`}},
		"calls with one id are interleaved": {[]string{
			`{"index":0,"id":"a","function":{"name":"read","arguments":"{\"n\""}}`,
			`{"index":1,"id":"a","function":{"name":"read","arguments":"{\"n\""}}`,
			`{"index":0,"function":{"arguments":":1}"}},{"index":1,"function":{"arguments":":2}"}}`,
		}, []string{`read{"n":1}`, `read{"n":2}`}},
		"a placeholder precedes the arguments": {[]string{
			`{"index":0,"id":"a","function":{"name":"read","arguments":"{}"}}`, `{"index":0,"function":{"arguments":"{\"n\":1}"}}`,
		}, []string{`read{"n":1}`}},
		"the arguments are an object":     {[]string{`{"id":"a","function":{"name":"read","arguments":{"n":1}}}`}, []string{`read{"n":1}`}},
		"the arguments are encoded twice": {[]string{`{"id":"a","function":{"name":"read","arguments":"\"{\\\"n\\\":1}\""}}`}, []string{`read{"n":1}`}},
		"the arguments are null":          {[]string{`{"id":"a","function":{"name":"read","arguments":null}}`}, []string{`read{}`}},
	} {
		t.Run(name, func(t *testing.T) {
			var chunks []string
			for _, f := range c.fragments {
				chunks = append(chunks, calls(f))
			}
			// The reason is wrong on purpose: it must not decide whether there are calls.
			reply := rigFor(t, modelserver.ChatCompletions).answer(hello(), stream(append(chunks, finish("stop"), "[DONE]")...))
			equal(t, "calls", sketch(t, reply.Message.Calls), c.want)
		})
	}
}

func TestUnusableArgumentsAreExplained(t *testing.T) {
	for args, reason := range map[string]string{
		`{"path":"hal`:   "cut off",
		`{path: 1}`:      "not valid JSON",
		`[1]`:            "not a single JSON object",
		`{"n":1}{"n":2}`: "not a single JSON object",
	} {
		call := rigFor(t, modelserver.Messages).answer(hello(), step{Calls: []modelserver.Call{{Name: "read", Args: args}}}).Message.Calls[0]
		equal(t, "kept for "+args, call.Args, "{}")
		contains(t, call.Invalid, reason)
	}
}

func TestAnIDFromAnEarlierReplyIsReplaced(t *testing.T) {
	eachFormat(t, func(r *rig) {
		req := request(user("Go"), assistant("", "same"), result("same", "x"))
		again := step{Calls: []modelserver.Call{{ID: "same", Name: "read"}}}
		first, second := r.answer(req, again).Message.Calls[0].ID, r.answer(req, again).Message.Calls[0].ID
		if first == "same" || first != second {
			r.Errorf("the ids are %q and %q, want a new one that is the same each time", first, second)
		}
	})
}

func TestTextSurvivesBentFraming(t *testing.T) {
	one, two, stop := delta(`"content":"Hi "`), delta(`"content":"there"`), finish("stop")
	plain := stream(one, two, stop, "[DONE]").Raw
	for name, raw := range map[string]string{
		"comments and events with no data": ": ping\n\n:\n\nretry: 3000\n\nevent: ping\ndata: alive\n\ndata:\n\n" + plain,
		"CRLF":                             strings.ReplaceAll(plain, "\n", "\r\n"),
		"no space after the colon":         strings.ReplaceAll(plain, "data: ", "data:"),
		"no blank lines":                   strings.ReplaceAll(plain, "\n\n", "\n"),
		"data over several lines":          strings.ReplaceAll(plain, `"choices":`, "\"choices\":\ndata: "),
		"a byte order mark":                "\ufeff" + plain,
		"no [DONE] and no last newline":    strings.TrimSpace(stream(one, two, stop).Raw),
		"no reason":                        stream(one, two, "[DONE]").Raw,
		"a reason that promises calls":     stream(one, two, finish("tool_calls")).Raw,
		"chunks without choices":           stream(`{"choices":[],"error":null}`, one, `{"choices":null}`, two, stop).Raw,
		"content as a list":                stream(delta(`"content":[{"type":"text","text":"Hi there"}]`), stop).Raw,
		"an empty message beside each delta": stream(
			`{"choices":[{"delta":{"content":"Hi "},"message":{"role":"assistant","content":""}}]}`,
			`{"choices":[{"delta":{"content":"there"},"message":{"role":"assistant","content":""}}]}`, stop).Raw,
		"the message repeated at the end": stream(one, two, `{"choices":[{"message":{"content":"Hi there"},"finish_reason":"stop"}]}`).Raw,
		"one object after long padding":   strings.Repeat("\n         \n", 1000) + `{"choices":[{"message":{"content":"Hi there"}}]}`,
	} {
		t.Run(name, func(t *testing.T) {
			r := rigFor(t, modelserver.ChatCompletions)
			m := r.answer(hello(), step{Raw: raw}).Message
			equal(t, "message", m, chat.Message{Role: chat.Assistant, Text: "Hi there"})
			equal(t, "shown", r.shown.Text, "Hi there")
		})
	}
}

func TestAFailureInsideASuccessIsNeverAnAnswer(t *testing.T) {
	begun := stream(delta(`"content":"Half"`)).Raw
	for name, c := range map[string]struct {
		format, raw string
		kind        Kind
		says        string
	}{
		"an error event":  {raw: begun + "event:error\ndata:{\"code\":\"invalid_parameter\",\"message\":\"bad input\"}\n\n", kind: Rejected, says: "bad input"},
		"null choices":    {raw: stream(`{"choices":null,"error_message":"Rate limit reached"}`).Raw, kind: RateLimit, says: "Rate limit"},
		"an error chunk":  {raw: begun + stream(`{"error":{"code":402,"message":"Top up"}}`).Raw, kind: Quota, says: "Top up"},
		"a list as data":  {raw: begun + stream(`[{"error":{"code":503,"message":"Busy"}}]`, "[DONE]").Raw, kind: Unavailable, says: "Busy"},
		"an error field":  {raw: "error: {\"code\":400,\"message\":\"the request exceeds the available context size\"}\n\ndata: [DONE]\n\n", kind: Overflow},
		"bare JSON":       {raw: begun + "{\n  \"error\": {\n    \"code\": 429,\n    \"message\": \"Slow down\"\n  }\n}\n", kind: RateLimit, says: "Slow down"},
		"only [DONE]":     {raw: stream("[DONE]").Raw, kind: Empty},
		"a cut stream":    {raw: begun, kind: Unavailable, says: "broke off"},
		"a cut event":     {raw: begun + `data: {"choi`, kind: Unavailable},
		"a failed choice": {raw: begun + stream(finish("error")).Raw, kind: Unavailable},
		"a filter":        {raw: begun + stream(finish("content_filter")).Raw, kind: Refused},
		"a web page":      {raw: "<!doctype html><title>Chat</title>", kind: NotFound, says: "web page"},
		"a wrong path":    {raw: `{"error":"Unexpected endpoint or method. (POST /chat)"}`, kind: NotFound},
		"an endless line": {raw: "data: " + strings.Repeat("x", 17<<20), kind: Runaway},
		"overloaded": {modelserver.Messages,
			stream(`{"type":"error","error":{"type":"overloaded_error","message":"Overloaded"}}`).Raw, Unavailable, "Overloaded"},
		"a refusal": {modelserver.Messages, stream(`{"type":"message_delta","delta":{"stop_reason":"refusal"}}`).Raw, Refused, ""},
		"a failed response": {modelserver.Responses,
			stream(`{"type":"response.failed","response":{"error":{"code":"context_length_exceeded","message":"Too long"}}}`).Raw, Overflow, "Too long"},
	} {
		t.Run(name, func(t *testing.T) {
			r := rigFor(t, c.format)
			r.cfg.Agent.MaxRetries = 0
			e := r.fail(hello(), step{Raw: c.raw})
			equal(t, "kind", e.Kind, c.kind)
			contains(t, e.Message, c.says)
		})
	}
}

func TestResponsesItemsAreTakenOnceFromWhereverTheyAre(t *testing.T) {
	const (
		text      = `{"type":"message","content":[{"type":"output_text","text":"Hi"}]}`
		call      = `{"type":"function_call","call_id":"a","name":"read","arguments":"{\"n\":1}"}`
		textDelta = `{"type":"response.output_text.delta","delta":"Hi"}`
	)
	done := func(item string) string { return `{"type":"response.output_item.done","item":` + item + `}` }
	completed := func(items ...string) string {
		return `{"type":"response.completed","response":{"output":[` + strings.Join(items, ",") + `]}}`
	}
	for name, events := range map[string][]string{
		"everywhere, unnumbered": {textDelta, done(text), done(call), completed(text, call)},
		"only in the items":      {done(text), done(call), completed()},
		"only in the response":   {completed(text, call)},
		"only in the deltas": {
			textDelta,
			`{"type":"response.output_item.added","output_index":1,"item":{"type":"function_call","call_id":"a","name":"read"}}`,
			`{"type":"response.function_call_arguments.delta","output_index":1,"delta":"{\"n\":1}"}`, completed(),
		},
	} {
		t.Run(name, func(t *testing.T) {
			m := rigFor(t, modelserver.Responses).answer(hello(), stream(events...)).Message
			equal(t, "text", m.Text, "Hi")
			equal(t, "calls", sketch(t, m.Calls), []string{`read{"n":1}`})
		})
	}
}

func TestThinkTagsAreFilteredInEveryFormat(t *testing.T) {
	eachFormat(t, func(r *rig) {
		m := r.answer(hello(), step{Text: "<think>Let me see.</think>\n\nIt is four."}).Message
		want := chat.Draft{Reasoning: "Let me see.", Text: "It is four."}
		equal(r, "shown", r.shown, want)
		equal(r, "kept", chat.Draft{Text: m.Text, Reasoning: m.Reasoning}, want)
	})
}
