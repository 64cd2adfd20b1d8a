package provider

import (
	"strings"
	"testing"

	"hermes/backend/chat"
	"hermes/e2e/modelserver"
)

func TestARoundOfToolsInEveryFormat(t *testing.T) {
	eachFormat(t, func(r *rig) {
		r.server.RequireKey("secret-key")
		reply := r.answer(hello(), step{
			Reasoning: "Two files matter.", Text: "Let me look.", Usage: &modelserver.Usage{Input: 70, Cached: 30, Output: 9},
			Calls: []modelserver.Call{{ID: "a", Name: "read", Args: `{"path":"é<1>"}`}, {ID: "b", Name: "read"}},
		})
		m := reply.Message
		equal(r, "streamed", r.shown, chat.Draft{Text: "Let me look.", Reasoning: "Two files matter."})
		equal(r, "kept", chat.Draft{Text: m.Text, Reasoning: m.Reasoning}, r.shown)
		equal(r, "calls", m.Calls, []chat.ToolCall{{ID: "a", Name: "read", Args: `{"path":"é<1>"}`}, {ID: "b", Name: "read", Args: "{}"}})
		equal(r, "usage", reply.Usage, chat.Usage{Requests: 1, Input: 70, CacheRead: 30, Output: 9, Unpriced: 1})

		r.answer(request(user("Hello"), stored(r, m), result("a", "one"), result("b", "two")), step{Text: "Done."})
		sent := r.sent()
		equal(r, "system", sent.System, "Be brief.")
		equal(r, "tools", sent.Tools, []string{"read"})
		equal(r, "history", sent.Messages, []modelserver.Message{
			{Role: "user", Text: "Hello"},
			{Role: "assistant", Text: "Let me look.", Reasoning: "Two files matter.", Calls: []modelserver.Call{
				{ID: "a", Name: "read", Args: map[string]any{"path": "é<1>"}}, {ID: "b", Name: "read", Args: map[string]any{}},
			}},
			{Role: "tool", CallID: "a", Text: "one"},
			{Role: "tool", CallID: "b", Text: "two"},
		})
		equal(r, "rejections", r.server.Rejections(), nil)
	})
}

func TestRequestBodies(t *testing.T) {
	const schema = `{"type":"object","properties":{"path":{"type":"string"}}}`
	for format, want := range map[string][]string{
		modelserver.ChatCompletions: {
			"tools", `[{"type":"function","function":{"name":"read","description":"Reads.","parameters":` + schema + `}}]`,
			"messages.0", `{"role":"system","content":"Be brief."}`,
			"messages.1.content", `[{"type":"image_url","image_url":{"url":"data:image/png;base64,cG5n"}},{"type":"text","text":"Look"}]`,
			"stream_options", `{"include_usage":true}`, "max_tokens", "null", "reasoning_effort", "null",
		},
		modelserver.Messages: {
			"tools", `[{"name":"read","description":"Reads.","input_schema":` + schema + `}]`,
			"messages.0.content.0", `{"type":"image","source":{"type":"base64","media_type":"image/png","data":"cG5n"}}`,
			"max_tokens", "16384", "thinking", "null",
		},
		modelserver.Responses: {
			"tools", `[{"type":"function","name":"read","description":"Reads.","strict":false,"parameters":` + schema + `}]`,
			"input.0.content.0", `{"type":"input_image","image_url":"data:image/png;base64,cG5n","detail":"auto"}`,
			"store", "false", "include", `["reasoning.encrypted_content"]`, "prompt_cache_key", `"chat-1"`, "reasoning", "null",
		},
	} {
		t.Run(format, func(t *testing.T) {
			r := rigFor(t, format)
			req := request(withImage(user("Look")))
			req.CacheKey = "chat-1"
			r.answer(req, step{Text: "A cat."})
			r.wantBody(append(want, "stream", "true", "model", `"test-model"`)...)
		})
	}
}

func withImage(m chat.Message) chat.Message {
	m.Images = []chat.Image{{MediaType: "image/png", Data: []byte("png")}}
	return m
}

func imagesIn(req modelserver.Request) (n int) {
	for _, m := range req.Messages {
		n += m.Images
	}
	return n
}

func TestImagesInToolResults(t *testing.T) {
	eachFormat(t, func(r *rig) {
		r.answer(request(user("Look"), assistant("", "a", "b"), withImage(result("a", "shot")), result("b", "text")), step{Text: "A cat."})
		equal(r, "images", imagesIn(r.sent()), 1)
	})
}

func TestAModelWithoutVisionIsToldOfImages(t *testing.T) {
	t.Run("by the config", func(t *testing.T) {
		r := newRig(t, "model: {default: m, base_url: '{url}', supports_vision: false}")
		r.answer(request(withImage(user("Look"))), step{Text: "I cannot."})
		equal(t, "images", imagesIn(r.sent()), 0)
		contains(t, r.sent().UserText(), "cannot see images")
	})
	t.Run("by the server's refusal", func(t *testing.T) {
		r := rigFor(t, modelserver.ChatCompletions)
		r.answer(request(withImage(user("Look"))), step{Status: 404, Error: "No endpoints found that support image input"}, step{Text: "I cannot."})
		equal(t, "images", imagesIn(r.sent()), 0)
	})
}

func TestCacheBreakpoints(t *testing.T) {
	const mark = `{"type":"ephemeral"}`
	history := request(user("One"), assistant("", "a"), result("a", "x"), assistant("", "b"), result("b", "y"))
	for name, c := range map[string]struct {
		model string
		req   Request
		marks []string
	}{
		"Anthropic":               {"anthropic:claude-opus-4-5", history, []string{"system.0", "messages.2.content.0", "messages.4.content.0"}},
		"Claude on a router":      {"openrouter:anthropic/claude-opus-4.5", history, []string{"messages.0.content.0", "messages.3.content.0", "messages.5.content.0"}},
		"another model there":     {"openrouter:openai/gpt-5", history, nil},
		"a lone question is free": {"anthropic:claude-opus-4-5", Request{System: "Name it.", Messages: []chat.Message{user("Hi")}}, nil},
	} {
		t.Run(name, func(t *testing.T) {
			r := vendorRig(t, c.model)
			r.answer(c.req, step{Text: "OK"})
			equal(t, "marks", strings.Count(string(r.sent().Body), "cache_control"), len(c.marks))
			for _, path := range c.marks {
				r.wantBody(path+".cache_control", mark)
			}
		})
	}
}

// vendorRig moves the built-in vendor of "vendor:model" to the rig's server.
func vendorRig(t *testing.T, model string) *rig {
	t.Helper()
	id, model, _ := strings.Cut(model, ":")
	v, _ := vendorNamed(id)
	return newRig(t, "model: {provider: "+id+", default: "+model+", base_url: '{url}'}", v.KeyVar+"=secret-key")
}

func TestEachVendorGetsItsOwnFormOfEffort(t *testing.T) {
	for _, c := range []struct {
		model, effort string
		want          []string
	}{
		{"openrouter:x/y", "max", []string{"reasoning", `{"effort":"xhigh"}`, "reasoning_effort", "null"}},
		{"gemini:gemini-2.5-pro", "ultra", []string{"reasoning_effort", `"high"`}},
		{"nvidia:m", "minimal", []string{"reasoning_effort", `"low"`}},
		{"deepseek:deepseek-chat", "medium", []string{"thinking.type", `"enabled"`, "reasoning_effort", `"high"`}},
		{"deepseek:deepseek-chat", "none", []string{"thinking.type", `"disabled"`, "reasoning_effort", "null"}},
		{"zai:glm-5", "low", []string{"thinking.type", `"enabled"`, "reasoning_effort", "null"}},
		{"openai:gpt-5", "low", []string{"reasoning", `{"effort":"low","summary":"auto"}`}},
		{"openai:gpt-4o", "high", []string{"reasoning", "null", "include", "null"}},
		{"anthropic:claude-opus-4-5", "medium", []string{"thinking", `{"type":"enabled","budget_tokens":10000}`, "max_tokens", "64000"}},
		{"anthropic:claude-opus-4-5", "none", []string{"thinking", "null"}},
		{"anthropic:claude-opus-4-6", "xhigh", []string{"thinking.type", `"adaptive"`, "output_config.effort", `"high"`}},
		{"anthropic:claude-opus-4-7", "none", []string{"thinking.type", `"disabled"`, "output_config", "null"}},
	} {
		t.Run(c.model+" "+c.effort, func(t *testing.T) {
			r, req := vendorRig(t, c.model), hello()
			req.Effort = c.effort
			r.answer(req, step{Text: "OK"})
			r.wantBody(c.want...)
		})
	}
}

func TestTheOutputLimitIsReported(t *testing.T) {
	eachFormat(t, func(r *rig) {
		reply := r.answer(hello(), step{Text: "Half an", Truncated: true})
		equal(r, "truncated", reply.Truncated, true)
		equal(r, "text", reply.Message.Text, "Half an")
	})
}

func TestACallCutByTheLimitIsNeverCompleted(t *testing.T) {
	eachFormat(t, func(r *rig) {
		m := r.answer(hello(), step{Truncated: true, Calls: []modelserver.Call{
			{Name: "read", Args: `{"path":"whole"}`}, {Name: "read", Args: `{"path":"hal`},
		}}).Message
		equal(r, "the whole call", m.Calls[0].Invalid, "")
		equal(r, "the cut call's arguments", m.Calls[1].Args, "{}")
		contains(r, m.Calls[1].Invalid, "cut off")
	})
}

func TestAReplyThatIsNotStreamed(t *testing.T) {
	for _, format := range []string{modelserver.ChatCompletions, modelserver.Messages, modelserver.Responses} {
		t.Run(format, func(t *testing.T) {
			r := newRig(t, `
model: {provider: box, default: m}
providers:
  box: {base_url: '{url}', api_mode: `+format+`, extra_body: {stream: false}}`)
			m := r.answer(hello(), step{Reasoning: "Hm.", Text: "Looking.", Calls: []modelserver.Call{
				{ID: "a", Name: "read", Args: `{"path":"x"}`}, {ID: "b", Name: "read"},
			}}).Message
			r.wantBody("stream", "false")
			equal(t, "shown", r.shown, chat.Draft{Text: "Looking.", Reasoning: "Hm."})
			equal(t, "calls", m.Calls, []chat.ToolCall{{ID: "a", Name: "read", Args: `{"path":"x"}`}, {ID: "b", Name: "read", Args: "{}"}})
		})
	}
}

func TestANamedProvidersExtras(t *testing.T) {
	r := newRig(t, `
model: {provider: box, default: m}
providers:
  box:
    base_url: '{url}/chat/completions'
    extra_headers: {X-Team: blue}
    extra_body: {top_k: 20}`)
	r.answer(hello(), step{Text: "OK"})
	r.wantBody("top_k", "20")
	equal(t, "header", r.sent().Header.Get("X-Team"), "blue")
	equal(t, "authorization", r.sent().Header.Get("Authorization"), "")
}
