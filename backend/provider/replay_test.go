package provider

import (
	"strings"
	"testing"

	"hermes/backend/chat"
	"hermes/e2e/modelserver"
)

// afterCalls is the request that follows m, with a result for each of its calls.
func afterCalls(r *rig, m chat.Message) Request {
	history := []chat.Message{user("Hello"), stored(r, m)}
	for _, c := range m.Calls {
		history = append(history, result(c.ID, "done"))
	}
	return request(history...)
}

func thinkAndCall() step {
	return step{Reasoning: "Hm.", Calls: []modelserver.Call{{ID: "a", Name: "read"}}}
}

func TestReasoningGoesToNoOtherModel(t *testing.T) {
	eachFormat(t, func(r *rig) {
		m := r.answer(hello(), thinkAndCall()).Message
		r.cfg.Model.Default = "other-model"
		r.answer(afterCalls(r, m), step{Text: "OK"})
		equal(r, "replayed", r.sent().Messages[1].Reasoning, "")
		equal(r, "rejections", r.server.Rejections(), nil)
	})
}

// inChat numbers the messages, as the database does, and names their conversation.
func inChat(name string, req Request) Request {
	for i := range req.Messages {
		req.Messages[i].ID = int64(i + 1)
	}
	req.CacheKey = name
	return req
}

func TestRejectedReasoningStaysOutOfItsChat(t *testing.T) {
	for _, format := range []string{modelserver.Messages, modelserver.Responses} {
		t.Run(format, func(t *testing.T) {
			r := rigFor(t, format)
			m := r.answer(hello(), thinkAndCall()).Message
			sound := inChat("sound", afterCalls(r, m))
			m.Replay.Blocks[0] = []byte(strings.Replace(string(m.Replay.Blocks[0]), "Hm.", "Altered.", 1))
			req := inChat("spoilt", afterCalls(r, m))
			later := r.answer(req, step{Reasoning: "Anew.", Text: "OK"}).Message

			req.Messages = append(req.Messages, later, user("Next"))
			r.answer(inChat("spoilt", req), step{Text: "OK"})
			equal(t, "rejections", len(r.server.Rejections()), 1)
			equal(t, "the rejected reasoning", r.sent().Messages[1].Reasoning, "")
			equal(t, "later reasoning", r.sent().Messages[3].Reasoning, "Anew.")

			r.answer(sound, step{Text: "OK"})
			equal(t, "another chat's reasoning", r.sent().Messages[1].Reasoning, "Hm.")
		})
	}
}

func TestARejectedImageDoesNotEndItsChat(t *testing.T) {
	eachFormat(t, func(r *rig) {
		req := inChat("chat", request(withImage(user("Look"))))
		r.answer(req, step{Status: 400, Error: "One of the image dimensions exceeds 8000 pixels"}, step{Text: "I cannot."})
		contains(r, r.sent().UserText(), "refused it")

		req.Messages = append(req.Messages, assistant("I cannot."), withImage(user("A smaller one")))
		r.answer(inChat("chat", req), step{Text: "A cat."})
		equal(r, "images", []int{r.sent().Messages[0].Images, r.sent().Last().Images}, []int{0, 1})
	})
}

func TestThinkingBlocksKeepTheirPlaces(t *testing.T) {
	blocks := []string{
		`{"type":"redacted_thinking","data":"opaque"}`,
		`{"type":"text","text":"First."}`,
		`{"type":"tool_use","id":"a","name":"read","input":{"n":1}}`,
		`{"type":"redacted_thinking","data":"more"}`,
		`{"type":"text","text":"Second."}`,
		`{"type":"tool_use","id":"b","name":"read","input":{}}`,
	}
	content := "[" + strings.Join(blocks, ",") + "]"
	r := rigFor(t, modelserver.Messages)
	m := r.answer(hello(), step{Raw: `{"content":` + content + `,"stop_reason":"tool_use"}`}).Message
	r.answer(afterCalls(r, m), step{Text: "OK"})
	r.wantBody("messages.1.content", content)
}

func TestBudgetedThinkingDoesNotStartAmidCalls(t *testing.T) {
	r := rigFor(t, modelserver.Messages)
	req := afterCalls(r, assistant("", "foreign"))
	req.Effort = "low"
	r.answer(req, step{Text: "Done."})
	r.wantBody("thinking", "null")

	req.Messages = append(req.Messages, assistant("Done."), user("Next"))
	r.answer(req, step{Text: "OK"})
	r.wantBody("thinking.type", `"enabled"`)
}

func TestReasoningContentIsSuppliedWhereItIsDemanded(t *testing.T) {
	t.Run("by a known vendor", func(t *testing.T) {
		r := vendorRig(t, "deepseek:deepseek-chat")
		req := afterCalls(r, r.answer(hello(), thinkAndCall()).Message)
		req.Messages = append(req.Messages, assistant("", "b"), result("b", "done"))
		r.answer(req, step{Text: "OK"})
		r.wantBody("messages.2.reasoning_content", `"Hm."`, "messages.4.reasoning_content", `" "`)
	})
	t.Run("by any server", func(t *testing.T) {
		r := rigFor(t, modelserver.ChatCompletions)
		demand := step{Status: 400, Error: "The reasoning_content in the thinking mode must be passed back to the API."}
		r.answer(afterCalls(r, assistant("", "a")), demand, step{Text: "OK"})
		r.wantBody("messages.2.reasoning_content", `" "`)
	})
}

func TestAThoughtSignatureReturnsOnItsOwnCall(t *testing.T) {
	const signed = `{"google":{"thought_signature":"sig"}}`
	r := vendorRig(t, "gemini:gemini-3-flash-preview")
	m := r.answer(hello(), stream(
		calls(`{"index":0,"id":"a","function":{"name":"read","arguments":"{}"},"extra_content":`+signed+`}`),
		calls(`{"index":0,"id":"b","function":{"name":"read","arguments":"{}"}}`), finish("stop"),
	)).Message
	r.answer(afterCalls(r, m), step{Text: "OK"})
	r.wantBody("messages.2.tool_calls.0.extra_content", signed, "messages.2.tool_calls.1.id", `"b"`, "messages.2.tool_calls.1.extra_content", "null")

	r.cfg.Model.Default = "gemini-3.1-pro-preview"
	r.answer(afterCalls(r, m), step{Text: "OK"})
	r.wantBody("messages.2.tool_calls.0.extra_content.google.thought_signature", `"skip_thought_signature_validator"`)
}

func TestARoutersReasoningDetailsReturnWhole(t *testing.T) {
	piece := func(text, more string) string {
		return delta(`"reasoning":"` + text + `","reasoning_details":[{"type":"reasoning.text","index":0,"text":"` + text + `"` + more + `}]`)
	}
	r := vendorRig(t, "openrouter:x/y")
	m := r.answer(hello(), stream(
		piece("Let me ", ""), piece("see.", ""), piece("", `,"signature":"sig"`),
		calls(`{"index":0,"id":"a","function":{"name":"read"}}`), finish("tool_calls"),
	)).Message
	equal(t, "reasoning", m.Reasoning, "Let me see.")
	r.answer(afterCalls(r, m), step{Text: "OK"})
	r.wantBody("messages.2.reasoning_details", `[{"type":"reasoning.text","index":0,"text":"Let me see.","signature":"sig"}]`,
		"messages.2.reasoning_content", "null")
}
