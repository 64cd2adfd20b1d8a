package provider

import (
	"encoding/json"
	"errors"
	"reflect"
	"strconv"
	"strings"
	"testing"
	"time"

	"hermes/backend/chat"
	"hermes/backend/config"
	"hermes/e2e/modelserver"
)

type step = modelserver.Step

// A rig is a client with a model server of its own, and a record of what its listener heard.
type rig struct {
	*testing.T
	server *modelserver.Server
	client *Client
	cfg    *config.Config

	// shown is the draft as a surface would have it by now.
	shown chat.Draft
	waits []chat.Wait
	// waiting is set between a wait's start and its end.
	waiting bool
}

// newRig reads yaml and the NAME=value pairs of env, with the server's address for {url}.
func newRig(t *testing.T, yaml string, env ...string) *rig {
	t.Helper()
	r := &rig{T: t, server: startServer(t), client: NewClient(Options{CacheDir: t.TempDir()})}
	r.client.backoff = time.Millisecond
	t.Cleanup(r.client.Close)
	r.configure(yaml, env...)
	return r
}

// rigFor is a rig whose default model speaks the given format.
func rigFor(t *testing.T, format string) *rig {
	t.Helper()
	return newRig(t, "model: {default: test-model, provider: custom, base_url: '{url}', api_key: secret-key, api_mode: "+format+"}")
}

func eachFormat(t *testing.T, test func(r *rig)) {
	t.Helper()
	for _, format := range []string{modelserver.ChatCompletions, modelserver.Messages, modelserver.Responses} {
		t.Run(format, func(t *testing.T) { test(rigFor(t, format)) })
	}
}

func startServer(t *testing.T) *modelserver.Server {
	t.Helper()
	server, err := modelserver.Start()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(server.Close)
	return server
}

func parseConfig(t *testing.T, yaml string, env ...string) *config.Config {
	t.Helper()
	variables := map[string]string{}
	for _, pair := range env {
		name, value, _ := strings.Cut(pair, "=")
		variables[name] = value
	}
	cfg, err := config.Parse(yaml, variables)
	if err != nil {
		t.Fatal(err)
	}
	return cfg
}

func (r *rig) configure(yaml string, env ...string) {
	r.Helper()
	fill := func(text string) string { return strings.ReplaceAll(text, "{url}", r.server.URL) }
	r.cfg = parseConfig(r.T, fill(yaml), strings.Fields(fill(strings.Join(env, " ")))...)
}

func (r *rig) routes() []Route {
	r.Helper()
	routes, err := Chain(r.cfg, config.Target{})
	if err != nil {
		r.Fatal(err)
	}
	for _, route := range routes {
		if !strings.HasPrefix(route.BaseURL, "http://127.0.0.1:") {
			r.Fatalf("the test would call %s", route.BaseURL)
		}
	}
	return routes
}

func (r *rig) listener() Listener {
	return Listener{
		Delta:   func(d chat.Draft) { r.shown.Text += d.Text; r.shown.Reasoning += d.Reasoning },
		Discard: func() { r.shown = chat.Draft{} },
		Wait: func(w *chat.Wait) {
			if r.waiting = w != nil; r.waiting {
				r.waits = append(r.waits, *w)
			}
		},
	}
}

// try scripts the steps and sends the request.
func (r *rig) try(req Request, steps ...step) (Reply, error) {
	r.Helper()
	r.server.Script(steps...)
	r.shown = chat.Draft{}
	return r.client.Complete(r.Context(), r.routes(), req, r.listener())
}

func (r *rig) answer(req Request, steps ...step) Reply {
	r.Helper()
	reply, err := r.try(req, steps...)
	if err != nil {
		r.Fatal(err)
	}
	return reply
}

func (r *rig) fail(req Request, steps ...step) *Error {
	r.Helper()
	reply, err := r.try(req, steps...)
	e, ok := errors.AsType[*Error](err)
	if !ok {
		r.Fatalf("got %+v and the error %v, want an *Error", reply.Message, err)
	}
	return e
}

func (r *rig) count() int { return len(r.server.Requests()) }

// sent is the latest request.
func (r *rig) sent() modelserver.Request { return r.server.Requests()[r.count()-1] }

// wantBody checks parts of the latest request. Each is a dotted path and then
// its JSON, which is null for a part that must be missing.
func (r *rig) wantBody(pairs ...string) {
	r.Helper()
	for i := 0; i < len(pairs); i += 2 {
		got := decode(r.T, string(r.sent().Body))
		for name := range strings.SplitSeq(pairs[i], ".") {
			got = nested(got, name)
		}
		if !reflect.DeepEqual(got, decode(r.T, pairs[i+1])) {
			r.Errorf("%s is %s, want %s", pairs[i], encode(got), pairs[i+1])
		}
	}
}

func nested(parent any, name string) any {
	list, _ := parent.([]any)
	if i, err := strconv.Atoi(name); err == nil && i < len(list) {
		return list[i]
	}
	object, _ := parent.(map[string]any)
	return object[name]
}

func decode(t *testing.T, text string) (v any) {
	t.Helper()
	if err := json.Unmarshal([]byte(text), &v); err != nil {
		t.Fatalf("%v in %s", err, text)
	}
	return v
}

func encode(v any) string {
	data, _ := json.Marshal(v)
	return string(data)
}

func equal[T any](t testing.TB, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s:\n got %+v\nwant %+v", what, got, want)
	}
}

func contains(t testing.TB, text, part string) {
	t.Helper()
	if !strings.Contains(text, part) {
		t.Errorf("%q lacks %q", text, part)
	}
}

// request has a tool, as the server keeps its steps for requests that do.
func request(messages ...chat.Message) Request {
	schema := json.RawMessage(`{"type":"object","properties":{"path":{"type":"string"}}}`)
	return Request{System: "Be brief.", Messages: messages, Tools: []chat.ToolSchema{{Name: "read", Description: "Reads.", Parameters: schema}}}
}

func hello() Request { return request(user("Hello")) }

func user(text string) chat.Message { return chat.Message{Role: chat.User, Text: text} }

func assistant(text string, callIDs ...string) chat.Message {
	m := chat.Message{Role: chat.Assistant, Text: text}
	for _, id := range callIDs {
		m.Calls = append(m.Calls, chat.ToolCall{ID: id, Name: "read", Args: "{}"})
	}
	return m
}

func result(id, text string) chat.Message {
	return chat.Message{Role: chat.Tool, CallID: id, Text: text}
}

// stored passes a message through JSON, as the database does.
func stored(t testing.TB, m chat.Message) (out chat.Message) {
	t.Helper()
	if err := json.Unmarshal([]byte(encode(m)), &out); err != nil {
		t.Fatal(err)
	}
	return out
}

// stream is a reply of one event for each piece of data.
func stream(data ...string) step {
	return step{Raw: "data: " + strings.Join(data, "\n\ndata: ") + "\n\n"}
}

// delta, calls and finish are chunks of Chat Completions.
func delta(fields string) string { return `{"choices":[{"delta":{` + fields + `}}]}` }

func calls(fragments string) string { return delta(`"tool_calls":[` + fragments + `]`) }

func finish(reason string) string {
	return `{"choices":[{"delta":{},"finish_reason":"` + reason + `"}]}`
}
