package engine

import (
	"context"
	"fmt"
	"os"
	"strings"
	"testing"

	"hermes/backend/chat"
	"hermes/e2e/modelserver"
)

func readNotes() step { return call("read_file", args{"path": "notes.txt"}) }

func TestInterruptKeepsWhatWasSeenAndAnswersTheNewMessage(t *testing.T) {
	u := newUser(t, "")
	u.hold("one", step{})
	u.turn("two", say("done"))
	u.equal(u.stored(), "user: one\nassistant/interrupted: thinking\nuser: two\nassistant: done")
	u.equal(u.sent(), "user: one\nassistant: thinking\nuser: two")
}

// block starts a turn and returns once its first command is running.
func (u *user) block(first step) {
	u.Helper()
	u.start("go", first)
	u.until("the command prints", func(s chat.State) bool { return len(s.Outputs) > 0 })
}

func TestStopAnswersEveryCallAndRunsNoMore(t *testing.T) {
	u := newUser(t, "")
	first := run("echo running; sleep 600")
	first.Calls = append(first.Calls, modelserver.Call{Name: "write_file", Args: args{"path": "late.txt", "content": "x"}})
	u.block(first)
	u.must(u.chat.Stop())
	state := u.idle()
	u.equal(state.Activity.Failure, (*chat.Failure)(nil))
	u.equal(strings.Count(u.stored(), "tool/interrupted"), 2)

	u.model.Script(call("read_file", args{"path": "late.txt"}), say("done"))
	u.must(u.chat.Continue())
	u.equal(u.idle().Messages[len(state.Messages)+1].Failed, true)
}

func TestQueuedMessagesEachGetATurnInOrder(t *testing.T) {
	u := newUser(t, "display: {busy_input_mode: queue}")
	u.hold("one", step{}, say("2"), say("3"))
	u.enter("two")
	u.enter("/q dropped")
	u.enter("/queue three")
	u.must(u.chat.Unqueue(u.chat.State().Activity.Queue[1].ID))
	u.equal(u.stored(), "user: one")
	u.model.Release()
	u.idle()
	u.equal(u.stored(), "user: one\nassistant: thinking\nuser: two\nassistant: 2\nuser: three\nassistant: 3")
}

func TestSteerJoinsTheNextResult(t *testing.T) {
	u := newUser(t, "")
	u.hold("one", readNotes(), say("done"))
	u.enter("/steer mind the colour")
	u.equal(u.chat.State().Activity.Queue[0].Steer, true)
	u.model.Release()
	u.equal(len(u.idle().Activity.Queue), 0)
	u.equal(u.lastRequest().Last().Role, "tool")
	u.has(u.lastRequest().Last().Text, "colour: red", "mind the colour")
}

func TestSteerDuringTheLastReplyIsStillAnswered(t *testing.T) {
	u := newUser(t, "display: {busy_input_mode: steer}")
	u.hold("one", step{}, say("noted"))
	u.enter("also this")
	u.model.Release()
	u.idle()
	u.equal(u.stored(), "user: one\nassistant: thinking\nuser/steer: also this\nassistant: noted")
}

func TestRetryAndUndoKeepTheSteers(t *testing.T) {
	u := newUser(t, "")
	u.hold("one", readNotes(), say("done"))
	u.enter("/steer in blue")
	u.model.Release()
	u.idle()
	u.turn("/retry", say("again"))
	u.equal(u.sent(), "user: one\n\nin blue")
	u.turn("/retry", say("once more"))
	u.equal(u.stored(), "user: one\nuser/steer: in blue\nassistant: once more")
	u.equal(u.enter("/undo").Compose.Text, "one\n\nin blue")
}

func TestTheListMarksAFailedChatUntilItGoesOn(t *testing.T) {
	u := newUser(t, "")
	u.enter("/title named")
	marked := func(want bool) {
		t.Helper()
		ctx, cancel := context.WithTimeout(t.Context(), patience)
		defer cancel()
		for range u.engine.Sessions.Changes(ctx) {
			if list, _ := u.engine.Sessions.List(1); list[0].Status == chat.Idle && list[0].Failed == want {
				return
			}
		}
		t.Fatal("the list never said that failed is", want)
	}
	for _, next := range []string{"/retry", "/undo"} {
		u.start("go", step{Status: 401, Error: "bad key"})
		marked(true)
		u.start(next, say("done"))
		marked(false)
	}
}

func TestACallThatKeepsFailingEndsTheTurn(t *testing.T) {
	u := newUser(t, "")
	a, b := call("read_file", `{"path":"gone","limit":5}`), call("read_file", `{ "limit":5, "path":"gone" }`)
	u.has(u.failure("go", a, b, readNotes(), a, b, a), "read_file failed the same way 5 times")
	u.has(u.sent(), "failed this way 3 times", "failed this way 4 times")
	u.turn("try again", a, say("the count starts afresh"))
}

func TestAFailingCheckMayBeRepeatedBetweenEdits(t *testing.T) {
	u := newUser(t, "")
	var steps []step
	for i := range 6 {
		steps = append(steps, call("read_file", args{"path": "gone"}), call("write_file", args{"path": fmt.Sprint("try", i), "content": "x"}))
	}
	u.turn("go", append(steps, say("done"))...)
	u.lacks(u.sent(), "failed this way")
}

func TestArgumentsCutByTheOutputLimitAreNeverRun(t *testing.T) {
	u := newUser(t, "")
	var steps []step
	for i := range 5 {
		cut := call("write_file", `{"path":"notes.txt","content":"hal`+strings.Repeat("f", i))
		cut.Truncated = true
		steps = append(steps, cut)
	}
	u.has(u.failure("go", steps...), "write_file failed the same way")
	u.has(u.lastRequest().Last().Text, "cut", "limit")
	u.turn("look", readNotes(), say("done"))
	u.has(u.lastRequest().Last().Text, "colour: red")
}

func TestContinueAfterAFailureRunsNoToolAgain(t *testing.T) {
	u := newUser(t, "")
	u.has(u.failure("go", readNotes(), step{Status: 401, Error: "bad key"}), "bad key")
	u.model.Script(step{Text: "half", Truncated: true}, say("the rest"))
	u.must(u.chat.Continue())
	u.has(u.idle().Activity.Failure.Message, "cut off")
	u.must(u.chat.Continue())
	u.equal(u.idle().Activity.Failure, (*chat.Failure)(nil))
	u.equal(strings.Count(u.sent(), "colour: red"), 1)
	u.has(u.sent(), "assistant: half", "cut short")

	if u.chat.Continue() == nil {
		t.Error("a complete reply was continued")
	}
}

func TestARetriedReplyLeavesNoTrace(t *testing.T) {
	u := newUser(t, "")
	u.start("go", step{Text: "false start", Drop: true}, step{Text: "second", Hold: true})
	u.until("only the second try shows", func(s chat.State) bool { return s.Draft.Text == "second" && s.Activity.Wait == nil })
	u.model.Release()
	u.idle()
	u.equal(u.stored(), "user: go\nassistant: second")
}

func TestBrokenSettingsStopTheTurnAndKeepThePrompt(t *testing.T) {
	u := newUser(t, "")
	u.must(os.WriteFile(u.home.ConfigFile(), []byte("agent:\n  max_turns: lots\n"), 0o600))
	u.has(u.failure("go"), "config.yaml, line 2", "Correct the file")
	u.configure("")
	u.model.Script(say("done"))
	u.must(u.chat.Continue())
	u.idle()
	u.equal(u.stored(), "user: go\nassistant: done")
}

func TestUsageAndCostAddUpAndLast(t *testing.T) {
	u := newUser(t, "  context_length: 10000\n  pricing: {input: 2, output: 8, cache_read: 1}")
	u.enter("/title paid")
	first, second := readNotes(), say("done")
	first.Usage, second.Usage = &modelserver.Usage{Input: 1000, Output: 100}, &modelserver.Usage{Input: 200, Cached: 1000, Output: 50}
	u.turn("go", first, second)
	for _, u := range []*user{u, u.elsewhere(Window())} {
		u.has(fmt.Sprint(u.enter("/usage").Rows), "{Requests 2}", "2,200 (1,000 read from cache", "{Output tokens 150", "1,250 of 10,000 (12%)", "$0.0046")
	}
	u.enter("/undo")
	u.has(fmt.Sprint(u.enter("/usage").Rows), "$0.0046")
}

func TestAnUnknownPriceIsNotCalledFree(t *testing.T) {
	u := newUser(t, "")
	u.turn("go", say("done"))
	u.has(fmt.Sprint(u.enter("/usage").Rows), "{Cost unknown")
}

func TestAChatIsNamedAfterItsFirstTurn(t *testing.T) {
	u := newUser(t, "auxiliary:\n  title_generation: {model: other-model}")
	u.turn("about pears", say("sweet"), step{Bare: true, Text: "Title: \"Pear facts.\"\nI hope that helps."})
	state := u.until("it has a title", func(s chat.State) bool { return s.Chat.Title != "" })
	u.equal(state.Chat.Title, "Pear facts")
	u.equal(state.Chat.Usage.Requests, 2)
	u.turn("more", say("ripe"))
	u.must(u.engine.Close())

	asides := u.requests(false)
	u.equal(len(asides), 1)
	u.equal(asides[0].Model, "other-model")
	u.has(asides[0].UserText(), "about pears", "sweet")
}

func TestTheUsersTitleBeatsOneOnItsWay(t *testing.T) {
	u := newUser(t, "")
	asked, named := make(chan struct{}, 2), make(chan struct{})
	u.model.Respond(func(modelserver.Request) step {
		asked <- struct{}{}
		<-named
		return say("Automatic")
	})
	u.turn("one", say("1"))
	<-asked
	u.turn("two", say("2"))
	u.enter("/title Mine")
	close(named)
	u.engine.tasks.Wait()
	u.equal(u.chat.State().Chat.Title, "Mine")
	u.equal(len(u.requests(false)), 1)
}

func TestABackgroundProcessReportsInATurnOfItsOwn(t *testing.T) {
	u := newUser(t, "")
	background := call("terminal", args{"command": "until [ -e go ]; do sleep 0.01; done; echo built", "background": true, "notify_on_complete": true})
	u.turn("build", background, say("started"), say("it is built"))
	u.write("go", "")
	u.until("it reports", func(s chat.State) bool { return s.Messages[len(s.Messages)-1].Text == "it is built" })
	u.has(u.lastRequest().UserText(), "not from the user", "built")
}

func TestLiveOutputIsMasked(t *testing.T) {
	u := newUser(t, "  api_key: made-up-model-key-0001")
	u.start("go", run("printf 'a made-up-mo'; sleep 0.1; echo 'del-key-0001 z'; sleep 600"))
	state := u.until("it prints", func(s chat.State) bool { return strings.Contains(fmt.Sprint(s.Outputs), " z") })
	u.has(fmt.Sprint(state.Outputs), "a [redacted secret] z")
}

func TestThePrefixChangesOnlyWithTheModelOrSurface(t *testing.T) {
	u := newUser(t, "")
	u.turn("one", say("1"))
	u.write("AGENTS.md", "Use tabs.")
	u.elsewhere(Window()).turn("two", say("2"))
	u.equal(u.lastRequest().System, u.requests(true)[0].System)

	u.enter("/model other-model")
	u.turn("three", say("3"))
	u.has(u.lastRequest().System, "Hermes window", "Use tabs.")
	u.elsewhere(Pipe()).turn("four", say("4"))
	u.has(u.lastRequest().System, "one-shot run")
	u.has(u.sent(), "one", "two", "three", "four")
}
