package tool

import (
	"context"
	"errors"
	"strings"
	"testing"
	"unicode/utf8"

	"hermes/backend/approval"
	"hermes/backend/chat"
	"hermes/backend/redact"
)

type echoArgs struct {
	Text  string   `json:"text" jsonschema:"What to say"`
	Count *int     `json:"count,omitempty"`
	Loud  bool     `json:"loud,omitempty"`
	Mode  string   `json:"mode,omitempty" enum:"a,b"`
	Tags  []string `json:"tags,omitempty"`
	Old   string   `json:"old,omitempty" schema:"hidden"`
}

func echo() *Runner {
	return &Runner{Tools: []Tool{New(Spec[echoArgs]{
		Name: "echo", Aliases: []string{"say"},
		Action: func(a echoArgs) approval.Action { return approval.Action{Command: a.Text} },
		Run: func(_ context.Context, c Call, a echoArgs) (Result, error) {
			if a.Text == "crash" {
				panic("oops")
			}
			c.Output(a.Text)
			return Result{Value: a, Details: chat.Details{Summary: a.Text, Output: a.Text, Diffs: []chat.FileDiff{{Unified: a.Text}}}}, nil
		},
	})}}
}

func TestTheSchemaIsOneThatEveryProviderTakes(t *testing.T) {
	const want = `{"type":"object","properties":{"text":{"type":"string","description":"What to say"},"count":{"type":"integer"},` +
		`"loud":{"type":"boolean"},"mode":{"type":"string","enum":["a","b"]},"tags":{"type":"array","items":{"type":"string"}}},"required":["text"]}`
	if got := string(echo().Schemas()[0].Parameters); got != want {
		t.Errorf("got %s", got)
	}
}

func TestArgumentsAreMendedOrExplained(t *testing.T) {
	for args, want := range map[string]string{
		`{"text":1.50,"count":"3","loud":"True","mode":"B"}`: `{"text":"1.50","count":3,"loud":true,"mode":"b"}`,
		`{"text":"<&>","count":2.0,"tags":"one"}`:            `{"text":"<&>","count":2,"tags":["one"]}`,
		`{"text":"","tags":"[\"a\", 2]","count":null}`:       `{"text":"","tags":["a","2"]}`,
		`{"text":"x","old":"kept","unknown":1,"count":""}`:   `{"text":"x","old":"kept"}`,
		`{"txt":"x"}`:                 `\"text\" is required; the parameters are: text, count`,
		`{"text":"x","count":1.5}`:    `\"count\" must be of type integer`,
		`{"text":"x","count":"many"}`: `\"count\" must be of type integer`,
		`{"text":"x","mode":"c"}`:     `\"mode\" must be one of [a b]`,
		`{"text":["x"]}`:              `\"text\" must be of type string`,
		`{"text":"crash"}`:            "outcome is unknown: oops",
	} {
		got := echo().Run(t.Context(), chat.ToolCall{Name: "say", Args: args}, nil)
		if !strings.Contains(got.Text, want) || got.Failed == (want[0] == '{') || got.Tool != "echo" {
			t.Errorf("%s gave %+v", args, got)
		}
	}
}

func TestACallRunsOnlyIfApprovedAndStillWanted(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	r := echo()
	run := func() chat.Message {
		return r.Run(ctx, chat.ToolCall{Name: "say", Args: `{"text":"hi"}`}, func(string) { t.Error("it ran") })
	}
	r.Approve = func(_ context.Context, a approval.Action) error { return errors.New(a.Tool + " may not " + a.Command) }
	if got := run(); !got.Details.Denied || got.Details.Error != "echo may not hi" {
		t.Errorf("got %+v", got.Details)
	}
	r.Approve = func(context.Context, approval.Action) error { cancel(); return nil }
	if got := run(); got.Details.Denied || got.Kind != chat.Interrupted {
		t.Errorf("got %+v", got)
	}
}

func TestAllThatLeavesAToolIsMaskedAndBounded(t *testing.T) {
	const secret = "made-up-key-0001"
	r := echo()
	r.Secrets, r.Remark = new(redact.Masker), func(approval.Action) string { return secret }
	r.Secrets.Add(secret)
	var live string
	args := `{"text":"` + secret + strings.Repeat("日", maxResult) + secret + `"}`
	m := r.Run(t.Context(), chat.ToolCall{Name: "echo", Args: args}, func(text string) { live += text })
	for i, text := range []string{m.Text, m.Details.Summary, m.Details.Output, m.Details.Diffs[0].Unified, live} {
		if strings.Contains(text, "made-up") || strings.Count(text, redact.Mark) < 2 || !utf8.ValidString(text) {
			t.Errorf("part %d is %.60q", i, text)
		}
	}
	if len(m.Text) > maxResult+100 || !strings.Contains(m.Text, "bytes omitted") {
		t.Errorf("the result has %d bytes", len(m.Text))
	}
}
