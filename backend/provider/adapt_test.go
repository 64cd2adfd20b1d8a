package provider

import (
	"cmp"
	"testing"

	"hermes/e2e/modelserver"
)

func TestOverflowsTeachTheRealWindow(t *testing.T) {
	for name, c := range map[string]struct {
		failure step
		window  int
	}{
		"llama.cpp":           {step{Raw: `{"error":{"type":"exceed_context_size_error","message":"Too big","n_ctx":8192,"n_prompt_tokens":9000}}`}, 8192},
		"LM Studio":           {step{Raw: `{"error":"Context size has been exceeded."}`}, 0},
		"LM Studio, in words": {step{Raw: `{"error":"The model is loaded with context length of only 4096 tokens, which is not enough."}`}, 4096},
		"OpenAI":              {step{Error: "This model's maximum context length is 128,000 tokens. However, your messages resulted in 130,000 tokens."}, 128_000},
		"vLLM": {step{Error: "This model's maximum context length is 32768 tokens. However, you requested 41000 tokens " +
			"(40000 in the messages, 1000 in the completion)."}, 32768},
		"Anthropic": {step{Error: "prompt is too long: 210000 tokens > 200000 maximum"}, 200_000},
		"Gemini":    {step{Error: "The input token count (1200000) exceeds the maximum number of tokens allowed (1048576)."}, 1 << 20},
		"Alibaba":   {step{Error: "Range of input length should be [1, 30720]"}, 30720},
		"a router, quoting its provider": {step{Raw: `{"error":{"message":"Provider returned error","code":400,` +
			`"metadata":{"raw":"{\"error\":{\"message\":\"prompt is too long: 300 tokens > 200 maximum\"}}"}}}`}, 200},
		"a server that calls it its own fault": {step{Status: 500, Error: "context length exceeded"}, 0},
	} {
		t.Run(name, func(t *testing.T) {
			r := rigFor(t, modelserver.ChatCompletions)
			c.failure.Status = cmp.Or(c.failure.Status, 400)
			equal(t, "kind", r.fail(hello(), c.failure).Kind, Overflow)
			equal(t, "requests", r.count(), 1)
			restarted := NewClient(Options{CacheDir: r.client.catalog.dir})
			equal(t, "window", restarted.Info(r.routes()[0]).Window, c.window)
		})
	}
}

func TestAFalseOverflowLowersTheAllowance(t *testing.T) {
	for name, c := range map[string]struct{ says, now, next string }{
		"the sum is too large": {"This model's maximum context length is 32768 tokens. However, you requested 40768 tokens " +
			"(8768 in the messages, 32000 in the completion).", "12000", "32000"},
		"Anthropic's sum":  {"input length and `max_tokens` exceed context limit: 190000 + 32000 > 200000", "5000", "32000"},
		"the model's cap":  {"max_tokens is too large: 32000. This model supports at most 16,384 completion tokens", "16384", "16384"},
		"a cap as a range": {"Invalid max_tokens value, the valid range of max_tokens is [1,8192]", "8192", "8192"},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, "model: {default: m, base_url: '{url}', max_tokens: 32000}")
			r.answer(hello(), step{Status: 400, Error: c.says}, step{Text: "OK"})
			r.wantBody("max_tokens", c.now)
			equal(t, "history", r.sent().Messages, r.server.Requests()[0].Messages)

			r.answer(hello(), step{Text: "OK"})
			r.wantBody("max_tokens", c.next)
		})
	}
}

func TestARefusedParameterIsChangedAndRemembered(t *testing.T) {
	const completions, messages, responses = modelserver.ChatCompletions, modelserver.Messages, modelserver.Responses
	for _, c := range []struct{ format, effort, says, path, want string }{
		{completions, "", "Unrecognized request argument: stream_options", "stream_options", "null"},
		{completions, "", "'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead.", "max_completion_tokens", "8000"},
		{completions, "medium", `"test-model" does not support thinking`, "reasoning_effort", "null"},
		{completions, "none", "Unsupported value: 'reasoning_effort' does not support 'none'", "reasoning_effort", `"low"`},
		{messages, "", "system.0.cache_control: Extra inputs are not permitted", "system.0.cache_control", "null"},
		{messages, "low", `"thinking.type.enabled" is not supported. Use "thinking.type.adaptive" instead.`, "thinking.type", `"adaptive"`},
		{responses, "", "Unknown parameter: 'prompt_cache_key'", "prompt_cache_key", "null"},
		{responses, "", "Encrypted content is not supported with this model", "include", "null"},
		{responses, "low", "Your organization must be verified to generate reasoning summaries", "reasoning", `{"effort":"low"}`},
	} {
		t.Run(c.says, func(t *testing.T) {
			r, req := rigFor(t, c.format), hello()
			req.Effort, req.MaxTokens, req.CacheKey = c.effort, 8000, "chat-1"
			r.answer(req, step{Status: 400, Error: c.says}, step{Text: "OK"})
			r.wantBody(c.path, c.want)
			equal(t, "waits", r.waits, nil)

			r.answer(req, step{Text: "OK"})
			r.wantBody(c.path, c.want)
		})
	}
}

func TestAChangeThatDidNotHelpIsForgotten(t *testing.T) {
	r, refusal := rigFor(t, modelserver.ChatCompletions), step{Status: 400, Error: "Something about stream_options"}
	equal(t, "kind", r.fail(hello(), refusal, refusal).Kind, Rejected)
	r.answer(hello(), step{Text: "OK"})
	r.wantBody("stream_options.include_usage", "true")
}

func TestAModelsNameIsNotTakenForAComplaint(t *testing.T) {
	r, req := newRig(t, "model: {default: big-thinking, base_url: '{url}'}"), hello()
	req.Effort = "high"
	equal(t, "kind", r.fail(req, step{Status: 400, Error: "big-thinking is not loaded"}).Kind, Rejected)
	equal(t, "requests", r.count(), 1)
}
