package provider

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"hermes/backend/chat"
	"hermes/e2e/modelserver"
)

func TestPassingFailuresAreRetried(t *testing.T) {
	for name, failure := range map[string]step{
		"an overloaded server": {Status: 529},
		"a rate limit":         {Status: 429, Header: map[string]string{"Retry-After": "0"}},
		"a dropped connection": {Text: "Half an", Drop: true},
		"an error in a stream": {Text: "Half an", Error: "Internal error"},
		"an empty reply":       {},
	} {
		t.Run(name, func(t *testing.T) {
			eachFormat(t, func(r *rig) {
				reply := r.answer(hello(), failure, step{Text: "Whole."})
				equal(r, "text", reply.Message.Text, "Whole.")
				equal(r, "shown", r.shown.Text, "Whole.")
				equal(r, "still waiting", r.waiting, false)
				promise := "Retry 1 of 3"
				if name == "an empty reply" {
					promise = "once more"
				}
				contains(r, r.waits[0].Reason, promise)
				equal(r, "the body sent again", string(r.sent().Body), string(r.server.Requests()[0].Body))
			})
		})
	}
}

func TestFailuresAreSortedAndRetriedByKind(t *testing.T) {
	for _, c := range []struct {
		failure  step
		kind     Kind
		requests int
	}{
		{step{Status: 502, Raw: "<html>Bad gateway</html>"}, Unavailable, 4},
		{step{Status: 429, Error: "Too many requests"}, RateLimit, 4},
		{step{}, Empty, 2},
		{step{Status: 429, Code: "insufficient_quota", Error: "Check your plan"}, Quota, 1},
		{step{Status: 429, Error: "Your limit resets in 5 hours"}, Quota, 1},
		{step{Status: 429, Header: map[string]string{"Retry-After": "18000"}}, Quota, 1},
		{step{Status: 400, Error: "Your credit balance is too low"}, Quota, 1},
		{step{Status: 401}, Auth, 1},
		{step{Status: 400, Raw: `[{"error":{"code":400,"message":"API key not valid."}}]`}, Auth, 1},
		{step{Status: 404, Error: "No such model"}, NotFound, 1},
		{step{Status: 403, Error: "Flagged by moderation"}, Refused, 1},
		{step{Status: 422, Raw: `{"detail":"Unknown field"}`}, Rejected, 1},
	} {
		t.Run(string(c.kind), func(t *testing.T) {
			r := rigFor(t, modelserver.ChatCompletions)
			e := r.fail(hello(), slices.Repeat([]step{c.failure}, 9)...)
			equal(t, "kind of "+e.Error(), e.Kind, c.kind)
			equal(t, "requests", r.count(), c.requests)
			equal(t, "still waiting", r.waiting, false)
		})
	}
}

func TestTheWaitThatAServerAsksFor(t *testing.T) {
	const none = time.Duration(-1)
	// The server's clock is years behind ours, which must not matter.
	const now, soon, past = "Mon, 01 Jan 2018 10:00:00 GMT", "Mon, 01 Jan 2018 10:00:45 GMT", "Mon, 01 Jan 2018 09:00:00 GMT"
	for _, c := range []struct {
		header, value, message string
		want                   time.Duration
	}{
		{"Retry-After", "7", "", 7 * time.Second},
		{"Retry-After", soon, "", 45 * time.Second},
		{"Retry-After-Ms", "250", "", 250 * time.Millisecond},
		{"Retry-After", "1e99", "", 31 * 24 * time.Hour},
		{"Retry-After", "-5", "", none},
		{"Retry-After", past, "", none},
		{"Retry-After", "NaN", "", none},
		{"Retry-After", "soon", "Please try again in 1m30.5s.", 90500 * time.Millisecond},
	} {
		t.Run(c.value, func(t *testing.T) {
			r := rigFor(t, modelserver.ChatCompletions)
			r.cfg.Agent.MaxRetries = 0
			got := none
			if e := r.fail(hello(), step{Status: 429, Error: c.message, Header: map[string]string{"Date": now, c.header: c.value}}); e.RetryAfter != nil {
				got = *e.RetryAfter
			}
			equal(t, "wait", got, c.want)
		})
	}
}

func TestAWaitIsAnnouncedAndCanBeCancelled(t *testing.T) {
	start := time.Now()
	for _, value := range []string{"100", start.Add(100 * time.Second).UTC().Format(http.TimeFormat)} {
		r := rigFor(t, modelserver.ChatCompletions)
		r.server.Script(step{Status: 429, Header: map[string]string{"Retry-After": value}}, step{Text: "Too early."})
		ctx, cancel := context.WithCancel(t.Context())
		var waits []*chat.Wait
		_, err := r.client.Complete(ctx, r.routes(), hello(), Listener{Wait: func(w *chat.Wait) { waits = append(waits, w); cancel() }})
		cancel()
		if !errors.Is(err, context.Canceled) || len(waits) != 2 || waits[1] != nil {
			t.Fatalf("got %v after the waits %v, want a wait, its end and a cancellation", err, waits)
		}
		if until := time.UnixMilli(waits[0].Until); until.Before(start.Add(98 * time.Second)) {
			t.Errorf("Retry-After: %s gave a wait until %v", value, until)
		}
		equal(t, "requests", r.count(), 1)
	}
}

func TestAStreamCanBeCancelled(t *testing.T) {
	eachFormat(t, func(r *rig) {
		r.server.Script(step{Text: "Half", Hold: true})
		ctx, cancel := context.WithCancel(r.Context())
		defer cancel()
		_, err := r.client.Complete(ctx, r.routes(), hello(), Listener{Delta: func(chat.Draft) { cancel() }})
		equal(r, "error", err, context.Canceled)
		equal(r, "requests", r.count(), 1)
	})
}

func TestTimeLimits(t *testing.T) {
	for name, c := range map[string]struct {
		setting string
		step    step
		says    string
	}{
		"silence in a stream":    {"agent: {stall_timeout: 0.05}", step{Text: "Half", Hold: true}, "silent for 50ms"},
		"silence from the start": {"providers: {custom: {stale_timeout_seconds: 0.05}}", step{Status: 500, Hold: true}, "silent for 50ms"},
		"a reply that drags on": {"providers: {custom: {request_timeout_seconds: 0.05}}",
			step{Text: strings.Repeat("on ", 1000), ChunkDelayMs: 10}, "more than 50ms"},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, "model: {default: m, base_url: '{url}'}\n"+c.setting)
			r.cfg.Agent.MaxRetries = 1
			e := r.fail(hello(), c.step, c.step)
			equal(t, "kind", e.Kind, Unavailable)
			contains(t, e.Message, c.says)
			equal(t, "retries", len(r.waits), 1)
		})
	}
}

// withSpare gives a rig whose fallbacks are one without a key, then a server in another format.
func withSpare(t *testing.T) (*rig, *modelserver.Server) {
	t.Helper()
	spare := startServer(t)
	spare.RequireKey("spare-key")
	return newRig(t, `
model: {default: main, base_url: '{url}', api_key: main-key}
agent: {api_max_retries: 1}
providers:
  spare: {base_url: '`+spare.URL+`', key_env: SPARE_KEY, api_mode: anthropic_messages}
fallback_providers:
  - {provider: deepseek, model: deepseek-chat}
  - {provider: spare, model: backup}`, "SPARE_KEY=spare-key"), spare
}

func TestAFallbackTakesOver(t *testing.T) {
	for name, failures := range map[string][]step{
		"after the retries":   {{Text: "Half", Drop: true}, {Text: "Half", Drop: true}},
		"at once for a quota": {{Status: 429, Header: map[string]string{"Retry-After": "18000"}}},
		"at once for a key":   {{Status: 401}},
	} {
		t.Run(name, func(t *testing.T) {
			r, spare := withSpare(t)
			spare.Script(step{Text: "Spare here."})
			reply := r.answer(hello(), failures...)
			equal(t, "route", reply.Route.String(), "spare:backup")
			equal(t, "shown", r.shown.Text, "Spare here.")
			equal(t, "requests to the first", r.count(), len(failures))
			contains(t, r.waits[len(r.waits)-1].Reason, "Switching to backup")
			equal(t, "the spare saw the first's key", strings.Contains(encode(spare.Requests()), "main-key"), false)
		})
	}
}

func TestWhenEveryRouteFailsTheFirstIsReported(t *testing.T) {
	r, spare := withSpare(t)
	spare.Script(step{Status: 404, Error: "No such model"})
	e := r.fail(hello(), step{Status: 402, Error: "Top up"})
	equal(t, "kind", e.Kind, Quota)
	equal(t, "message", e.Message, "Top up; the fallback backup failed too: No such model")
}

func TestAnOverflowIsNotHandedToAFallback(t *testing.T) {
	r, spare := withSpare(t)
	equal(t, "kind", r.fail(hello(), step{Status: 413}).Kind, Overflow)
	equal(t, "requests to the spare", len(spare.Requests()), 0)
}
