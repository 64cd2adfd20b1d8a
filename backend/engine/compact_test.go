package engine

import (
	"strings"
	"testing"

	"hermes/e2e/modelserver"
)

func overflow() step {
	return step{Status: 400, Code: "context_length_exceeded", Error: "This model's maximum context length is 8000 tokens."}
}

func longChat(t *testing.T, settings string) *user {
	u := newUser(t, settings)
	u.enter("/title long")
	u.turn("ancient "+strings.Repeat("words ", 1000), readNotes(), say("first"))
	u.turn("recent", readNotes(), say("second"))
	u.model.Respond(func(modelserver.Request) step { return say("the gist") })
	return u
}

func TestAnOverflowIsSummarisedAndTheTurnGoesOn(t *testing.T) {
	u := longChat(t, "")
	u.write("AGENTS.md", "Use tabs.")
	state := u.turn("latest", overflow(), say("third"))

	u.has(u.requests(false)[0].UserText(), "ancient")
	u.has(u.sent(), "the gist", "recent", "colour: red", "latest")
	u.lacks(u.sent(), "ancient")
	u.has(u.lastRequest().System, "Use tabs.")
	u.has(u.stored(), "ancient", "latest", "user/summary", "third")
	u.equal(state.Chat.ContextWindow, 8000)

	system := u.lastRequest().System
	u.write("AGENTS.md", "Use spaces.")
	u.elsewhere(Window()).turn("later", say("fourth"))
	u.lacks(u.sent(), "ancient")
	u.equal(u.lastRequest().System, system)
}

func TestUndoingASummaryBringsTheOriginalsBack(t *testing.T) {
	u := longChat(t, "")
	u.turn("latest", overflow(), say("third"))
	u.turn("/retry", say("third again"))
	u.has(u.sent(), "ancient", "recent", "latest")
	u.lacks(u.sent(), "the gist")
}

func TestAFailedSummaryDropsNothing(t *testing.T) {
	u := longChat(t, "")
	before := u.stored()
	u.has(u.failure("latest", overflow(), step{Bare: true, Status: 401, Error: "bad key"}), "could not be shortened", "bad key")
	u.equal(u.stored(), before+"\nuser: latest")
}

func TestCompressionCanBeTurnedOff(t *testing.T) {
	u := longChat(t, "compression: {enabled: false}")
	u.has(u.failure("latest", overflow()), "maximum context length")
	u.equal(len(u.requests(false)), 0)
}

func TestOneOversizedMessageIsNotSummarisedForEver(t *testing.T) {
	u := newUser(t, "")
	u.has(u.failure("huge", overflow()), "no older history")
	u.equal(len(u.model.Requests()), 1)
}
