package modelserver

import (
	"encoding/json"
	"io"
	"net/http"
	"strings"
	"testing"
)

func start(t *testing.T) *Server {
	t.Helper()
	s, err := Start()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(s.Close)
	return s
}

func open(t *testing.T, method, url, body string) (status int, reply io.Reader) {
	t.Helper()
	req, err := http.NewRequestWithContext(t.Context(), method, url, strings.NewReader(body))
	if err != nil {
		t.Fatal(err)
	}
	req.Header.Set("Anthropic-Version", "2023-06-01")
	resp, err := http.DefaultClient.Do(req)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { resp.Body.Close() })
	return resp.StatusCode, resp.Body
}

func send(t *testing.T, method, url, body string) (status int, reply string) {
	t.Helper()
	status, in := open(t, method, url, body)
	data, err := io.ReadAll(in)
	if err != nil {
		t.Fatal(err)
	}
	return status, string(data)
}

// A spelling is how one format writes the parts of a history. Each has a % for its text or id.
type spelling struct{ path, body, user, assistant, call, result string }

var spellings = []spelling{
	{
		"/chat/completions", `{"model":"m","messages":[%]}`, `{"role":"user","content":"%"}`, `{"role":"assistant","content":"%"}`,
		`{"role":"assistant","content":null,"tool_calls":[{"id":"%","type":"function","function":{"name":"read","arguments":"{}"}}]}`,
		`{"role":"tool","tool_call_id":"%","content":"done"}`,
	},
	{
		"/messages", `{"model":"m","max_tokens":9,"messages":[%]}`, `{"role":"user","content":"%"}`, `{"role":"assistant","content":"%"}`,
		`{"role":"assistant","content":[{"type":"tool_use","id":"%","name":"read","input":{}}]}`,
		`{"role":"user","content":[{"type":"tool_result","tool_use_id":"%","content":"done"}]}`,
	},
	{
		"/responses", `{"model":"m","input":[%]}`, `{"role":"user","content":"%"}`, `{"role":"assistant","content":"%"}`,
		`{"type":"function_call","call_id":"%","name":"read","arguments":"{}"}`,
		`{"type":"function_call_output","call_id":"%","output":"done"}`,
	},
}

// write turns a history such as "user:Hi call:a result:a" into a request's body.
func (s spelling) write(history string) string {
	forms := map[string]string{"user": s.user, "assistant": s.assistant, "call": s.call, "result": s.result}
	var entries []string
	for entry := range strings.FieldsSeq(history) {
		kind, value, _ := strings.Cut(entry, ":")
		entries = append(entries, strings.Replace(forms[kind], "%", value, 1))
	}
	return strings.Replace(s.body, "%", strings.Join(entries, ","), 1)
}

// wantVerdict expects a rejection that has the reason in it, or none if that is empty.
func wantVerdict(t *testing.T, path, body, reason string) {
	t.Helper()
	s := start(t)
	status, reply := send(t, "POST", s.URL+path, body)
	var failure struct{ Error struct{ Message string } }
	if err := json.Unmarshal([]byte(reply), &failure); err != nil {
		t.Fatal(err)
	}
	want := http.StatusBadRequest
	if reason == "" {
		want = http.StatusOK
	}
	if said := failure.Error.Message; status != want || !strings.Contains(said, reason) || strings.Join(s.Rejections(), "") != said {
		t.Errorf("got %d %s with the rejections %q, want %d and %q", status, reply, s.Rejections(), want, reason)
	}
}

func TestEveryFormatRejectsABrokenHistory(t *testing.T) {
	for name, c := range map[string]struct{ history, reason string }{
		"a sound one":          {"user:Hi call:a result:a call:b result:b assistant:Done user:Thanks", ""},
		"an unanswered call":   {"user:Hi call:a", "these have none: a"},
		"a late result":        {"user:Hi call:a user:Wait result:a", "these have none: a"},
		"a result for no call": {"user:Hi call:a result:b", "answers no open tool call"},
		"two results":          {"user:Hi call:a result:a result:a", "answers no open tool call"},
		"a duplicate id":       {"user:Hi call:a result:a call:a result:a", "must be unique"},
		"an empty question":    {"user:", "must not be empty"},
		"an empty answer":      {"user:Hi assistant: user:Well?", "must not be empty"},
		"no message":           {"", "at least one message"},
	} {
		for _, s := range spellings {
			t.Run(name+s.path, func(t *testing.T) { wantVerdict(t, s.path, s.write(c.history), c.reason) })
		}
	}
}

func TestEachFormatHasRulesOfItsOwn(t *testing.T) {
	chat, messages, responses := spellings[0], spellings[1], spellings[2]
	round := func(id string) string { return "user:Hi call:" + id + " result:" + id }
	with := func(s spelling, entry string) string { return strings.Replace(s.body, "%", entry, 1) }
	const marked = `{"type":"text","text":"Hi","cache_control":{"type":"ephemeral"}}`
	for _, c := range []struct{ path, body, reason string }{
		{chat.path, chat.write(round(strings.Repeat("x", 41))), "at most 40 characters"},
		{chat.path, strings.Replace(chat.write(round("a")), `"{}"`, `"{"`, 1), "not a JSON object"},
		{messages.path, messages.write(round("a.b")), "should match pattern"},
		{messages.path, `{"model":"m","messages":[{"role":"user","content":"Hi"}]}`, "max_tokens"},
		{messages.path, with(messages, `{"role":"user","content":[`+strings.Repeat(marked+",", 4)+marked+`]}`), "at most 4"},
		{messages.path, with(messages, `{"role":"assistant","content":[{"type":"thinking","thinking":"Hm","signature":"x"}]}`), "signature"},
		{responses.path, with(responses, `{"type":"reasoning","summary":[],"encrypted_content":"x"}`), "could not be verified"},
	} {
		t.Run(c.reason, func(t *testing.T) { wantVerdict(t, c.path, c.body, c.reason) })
	}
}

func ask(text string, tools bool) string {
	body := object{"model": "m", "stream": true, "messages": []object{{"role": "user", "content": text}}}
	if tools {
		body["tools"] = []object{{"function": object{"name": "read"}}}
	}
	return encode(body)
}

func TestEachRequestTakesTheFirstStepThatFits(t *testing.T) {
	s := start(t)
	s.Script(Step{When: "cats", WithTools: true, Text: "Meow"}, Step{Bare: true, Text: "Aside"}, Step{Text: "Plain"})
	for _, c := range []struct {
		text  string
		tools bool
		want  string
	}{
		{"on cats", false, "Aside"},
		{"on cats", false, "Scripted"},
		{"on dogs", true, "Plain"},
		{"on cats", true, "Meow"},
		{"on cats", true, "no step left"},
	} {
		if _, reply := send(t, "POST", s.URL+"/chat/completions", ask(c.text, c.tools)); !strings.Contains(reply, c.want) {
			t.Errorf("%+v got %s", c, reply)
		}
	}
}

func TestControlOverHTTP(t *testing.T) {
	s := start(t)
	want := func(method, path, body string, status int, part string) {
		t.Helper()
		if got, reply := send(t, method, s.URL+path, body); got != status || !strings.Contains(reply, part) {
			t.Errorf("%s got %d %s, want %d with %s", path, got, reply, status, part)
		}
	}
	want("POST", "/_script", `{"txet":"Hi"}`, 400, "txet")
	want("POST", "/_script", `[{"text":"Held","hold":true}]`, 200, "")
	_, held := open(t, "POST", s.URL+"/chat/completions", ask("Hello", true))
	want("POST", "/_release", "", 200, "")
	if data, err := io.ReadAll(held); err != nil || !strings.HasSuffix(string(data), "data: [DONE]\n\n") {
		t.Errorf("the released reply is %s (%v)", data, err)
	}

	s.RequireKey("key")
	want("POST", "/chat/completions", ask("Again", true), 401, "invalid_api_key")
	want("GET", "/_requests", "", 200, `"messages":[{"role":"user","text":"Hello"}],"tools":["read"]`)
	want("GET", "/_rejections", "", 200, "Incorrect API key")
	want("POST", "/_reset", "", 200, "")
	want("GET", "/_requests", "", 200, "[]")
	want("GET", "/_rejections", "", 200, "[]")
}
