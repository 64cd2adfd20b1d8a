package engine

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"hermes/backend/chat"
	"hermes/backend/store"
	"hermes/e2e/modelserver"
)

// dime prices the test model so that a step made by costly takes ten cents.
const dime = "  pricing: {input: 100, output: 100}\n"

func costly(steps ...step) []step {
	for i := range steps {
		steps[i].Usage = &modelserver.Usage{Input: 900, Output: 100}
	}
	return steps
}

func TestACapWarnsThenStopsAndTheWorkGoesOn(t *testing.T) {
	for limit, standing := range map[string]string{"$0.50": "$0.50 of $0.50", "5k tokens": "5,000 of 5,000 tokens"} {
		t.Run(limit, func(t *testing.T) {
			u := newUser(t, dime+"spending: {per_chat: "+limit+"}")
			count := run("echo x >>count; wc -l <count")
			u.has(u.told(func() {
				u.has(u.failure("go", costly(count, count, count, count, count, count, say("Done."))...), "reached its spending cap, with "+standing, "/cap")
			}), "This chat has used", "4")
			u.equal(len(u.model.Requests()), 5)

			u.has(u.refused("/cap 5"), "such as $5")
			u.has(fmt.Sprint(u.enter("/cap $2").Rows), "$0.50 of $2.00", "no cap")
			u.must(u.chat.Continue())
			u.says("Done.")
			u.has(u.sent(), `"output":"6`)
		})
	}
}

func TestTheDaysCapCountsEveryChatAndSideTaskOfToday(t *testing.T) {
	// It is near noon in that zone, so the day does not end during the test.
	zone := fmt.Sprintf("Etc/GMT%+d", time.Now().UTC().Hour()-12)
	u := newUser(t, dime+"timezone: "+zone+"\nspending: {per_day: $0.20}")
	u.turn("one", costly(say("One."), step{Bare: true, Text: "A title"})...)
	u.eventually("the title is paid for", func() bool { return u.chat.State().Chat.Title != "" })
	u.must(u.engine.Sessions.Delete(u.chat.ID()))

	u.open(Pipe())
	u.use(u.engine.NewChat(u.dir))
	u.has(u.failure("two"), "today's work has reached its spending cap", "/cap day")
	u.enter("/cap day $1")
	u.turn("three", say("Three."))

	tomorrow, err := u.engine.Store.SpentSince(time.Now().Add(time.Hour))
	u.must(err)
	u.equal(tomorrow, store.Tally{})
}

func TestManySubagentsOvershootACapNoFurtherThanOne(t *testing.T) {
	u := newUser(t, dime+"spending: {per_chat: $0.45}")
	u.open(Pipe())
	u.use(u.engine.NewChat(u.dir))
	u.model.Respond(func(modelserver.Request) step { return costly(call("todo", args{}))[0] })
	u.has(u.failure("go", costly(call("delegate_task", args{"tasks": slices.Repeat([]args{{"goal": "Spend"}}, 10)}))...), "$0.50 of $0.45")
	u.equal(len(u.model.Requests()), 5)
	u.has(u.stored(), `"status":"failed"`, "spending cap")
}

func TestAnUnknownPriceNeverCountsAsZero(t *testing.T) {
	u := newUser(t, "spending: {per_day: $5}")
	u.has(u.failure("go"), "the price of test-model is unknown", "pricing")
	u.equal(len(u.model.Requests()), 0)
	u.has(u.enter("/cap day $5 or 1m tokens").Rows[1].Value, "of 1,000,000 tokens")
	u.turn("go", say("Gone."))
	u.has(u.enter("/cap").Rows[1].Value, "An unknown sum of $5.00")

	// A fallback is left out if its cost could not be counted.
	u.configure(dime + "fallback_providers: [{provider: custom, model: other-model}]\nspending: {per_chat: $5}")
	u.has(u.failure("again", step{Status: 401, Error: "no such key"}), "no such key")
	u.equal(u.lastRequest().Model, "test-model")

	u.configure("spending:\n  per_chat: 5")
	u.has(u.failure("again"), "line 6", "spending.per_chat", "with its unit")
}

func TestAReplyThatIsOfNoUseIsPaidForAllTheSame(t *testing.T) {
	u := newUser(t, dime+"spending: {per_chat: $0.20}")
	u.open(Pipe())
	u.use(u.engine.NewChat(u.dir))
	spent := func() chat.Usage {
		tally, err := u.engine.Store.SpentOn(u.chat.ID())
		u.must(err)
		return tally.Usage
	}
	u.failure("refused", step{Status: 400, Error: "no"})
	u.equal(spent().Requests, 0)
	u.has(u.failure("empty", costly(step{}, step{})...), "empty")
	u.has(u.failure("more"), "$0.20 of $0.20")

	u.enter("/cap none")
	u.turn("broken", step{Text: "Half of a rep", Drop: true}, say("Whole."))
	u.equal(spent().Requests, 4)
	before := spent()
	u.start("stopped", held(strings.Repeat("word ", 80)))
	u.until("all has come", func(s chat.State) bool { return strings.Count(s.Draft.Text, "word") == 80 })
	u.enter("/stop")
	u.idle()
	if now := spent(); now.Output-before.Output < 90 || now.Input == before.Input {
		t.Errorf("a reply that was stopped took the usage from %+v to %+v", before, now)
	}
}
