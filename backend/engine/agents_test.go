package engine

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"hermes/backend/chat"
	"hermes/e2e/modelserver"
)

// when keeps steps for the conversation whose latest message from its user has the text.
func when(text string, steps ...step) []step {
	for i := range steps {
		steps[i].When, steps[i].WithTools = text, true
	}
	return steps
}

func held(text string) step { return step{Text: text, Hold: true} }

func (u *user) says(text string) chat.State {
	u.Helper()
	return u.until("it says "+text, func(s chat.State) bool {
		return s.Activity.Status == chat.Idle && chat.LastReply(s.Messages) == text
	})
}

// requestWith waits for the first request whose latest message from the user starts that way.
func (u *user) requestWith(start string) (found modelserver.Request) {
	u.Helper()
	u.eventually("the model is asked "+start, func() bool {
		all := u.model.Requests()
		i := slices.IndexFunc(all, func(r modelserver.Request) bool { return strings.HasPrefix(r.UserText(), start) })
		if i >= 0 {
			found = all[i]
		}
		return i >= 0
	})
	return found
}

// delegates has the model start one subagent, and returns that once the turn has ended and the subagent has begun.
func (u *user) delegates(task args, own ...step) chat.Agent {
	u.Helper()
	goal := task["goal"].(string)
	u.model.Script(when(goal, own...)...)
	u.start("hand it over", when("hand it over", call("delegate_task", task), say("started"))...)
	state := u.until("it is started", func(s chat.State) bool {
		return slices.ContainsFunc(s.Messages, func(m chat.Message) bool { return m.Text == "started" })
	})
	u.requestWith(goal)
	return state.Messages[2].Details.Agents[0]
}

func TestSubagentsWorkInTheBackgroundAndReportTogether(t *testing.T) {
	u := newUser(t, "delegation: {model: other-model}")
	u.model.Script(slices.Concat(
		when("Count the notes", run("cd ..; export MINE=1; until [ -e "+u.dir+"/go ]; do sleep 0.05; done"), say("There is one.")),
		when("Name the colour", call("read_file", args{"path": "notes.txt"}), say("It is red.")),
		when("2 subagents have ended", run("pwd; echo ${MINE:-unset}"), say("One, and red.")),
	)...)
	u.start("a private matter", when("a private matter", call("delegate_task", args{
		"context": "Be brief.", "tasks": []args{{"goal": "Count the notes"}, {"goal": "Name the colour"}},
	}), say("They are at it."))...)
	u.says("They are at it.")
	u.until("only the first is at work", func(s chat.State) bool {
		return len(s.Activity.Agents) == 1 && strings.HasPrefix(s.Activity.Agents[0].Doing, "terminal cd ..")
	})
	u.has(fmt.Sprint(u.enter("/agents").Rows), "Count the notes", "terminal cd")
	u.write("go", "")

	state := u.says("One, and red.")
	u.has(u.stored(), "subagent_ids", "user/notice: 2 subagents", "Count the notes", "There is one.", "Name the colour", "It is red.", u.dir, "unset")
	child := u.requestWith("Name the colour")
	u.equal(child.Model, "other-model")
	u.equal(child.UserText(), "Name the colour\n\nContext:\nBe brief.")
	u.lacks(string(child.Body), "a private matter")
	u.lacks(strings.Join(child.Tools, " "), "delegate_task", "clarify", "memory", "open_preview")
	if state.Chat.Usage.Requests < 8 {
		t.Errorf("the chat was charged for %d requests, without its subagents'", state.Chat.Usage.Requests)
	}

	list, err := u.engine.Sessions.List(10)
	u.must(err)
	u.equal(len(list), 1)
	id := state.Messages[2].Details.Agents[1].ID
	own, _, err := u.engine.Store.Get(id)
	u.must(err)
	u.equal(own.Usage.Requests, 2)
	u.must(u.engine.Sessions.Delete(u.chat.ID()))
	if _, _, err := u.engine.Store.Get(id); err == nil {
		t.Error("the subagent outlived its chat")
	}
}

func TestASubagentHasNoMoreRightsThanItsParent(t *testing.T) {
	u := newUser(t, "approvals: {mode: manual, ask: ['touch *']}\ndelegation: {subagent_auto_approve: true}")
	u.enter("/tools disable write_file")
	u.model.Script(when("Subagent finished", say("Noted."))...)
	u.delegates(args{"goal": "Make files", "toolsets": []string{"file", "terminal", "memory"}},
		call("write_file", args{"path": "a", "content": "x"}), run("touch b"), run("touch c"), run("touch d"), say("Made one."))

	asks := func(command string) chat.Question {
		return u.until("it asks for "+command, func(s chat.State) bool {
			return len(s.Activity.Questions) > 0 && s.Activity.Questions[0].Approval.Command == command
		}).Activity.Questions[0]
	}
	q := asks("touch b")
	u.equal(q.Approval.Agent, "Make files")
	u.must(u.chat.Answer(q.ID, chat.Answer{Choice: chat.Deny}))
	u.must(u.chat.Answer(asks("touch c").ID, chat.Answer{Choice: chat.Once}))
	asks("touch d")
	u.eventually("the parent's own turn is over", func() bool { return !u.engine.Sessions.Running(u.chat.ID()) })
	u.must(u.chat.Stop()) // with no turn to stop, that is a no
	u.says("Noted.")
	for name, want := range map[string]bool{"a": false, "b": false, "c": true, "d": false} {
		if _, err := os.Stat(filepath.Join(u.dir, name)); (err == nil) != want {
			t.Errorf("%s: %v", name, err)
		}
	}
	u.equal(strings.Join(u.requestWith("Make files").Tools, " "), "read_file patch search_files terminal process")

	// What it did can be taken back from the parent's chat.
	u.has(u.enter("/diff session").Text, "c")
}

func TestSteeringAndStoppingASubagent(t *testing.T) {
	u := newUser(t, "")
	agent := u.delegates(args{"goal": "Dig"}, held("digging"))
	u.says("started")
	u.has(u.refused("/agents stop nobody"), "no agent")
	u.model.Script(when("only the garden", held("in the garden"))...)
	u.enter("/agents steer " + agent.ShortID() + " only the garden")
	u.model.Release()
	u.eventually("it has the note", func() bool { return strings.Contains(u.lastRequest().UserText(), "only the garden") })

	u.has(u.enter("/stop").Text, "1")
	u.eventually("it has gone", func() bool { return !u.worker().crew.Has(agent.ID) })
	u.equal(chat.LastReply(u.idle().Messages), "started") // a stop starts no turn
	u.turn("well?", say("It was stopped."))
	u.has(u.sent(), "well?", "Subagent stopped before it finished: Dig")
	u.turn("and now?", say("Nothing."))
	u.equal(strings.Count(u.stored(), "Subagent stopped"), 1)
}

func TestASubagentThatEndedWithHermesIsReportedOnResume(t *testing.T) {
	u := newUser(t, "")
	first := *u
	e, err := Open(u.home, Options{Surface: Terminal()})
	u.must(err)
	first.engine, first.chat = e, e.NewChat(u.dir)
	first.delegates(args{"goal": "Dig"}, held("digging"))
	first.says("started")
	first.chat.Release()
	u.must(e.Close())

	u.switchTo(first.chat.ID())
	u.turn("well?", say("It did not finish."))
	u.has(u.sent(), "Subagent cut off when Hermes was closed: Dig")
}

func TestAOneShotRunWaitsAndLimitsHold(t *testing.T) {
	u := newUser(t, "delegation: {max_spawn_depth: 2, max_concurrent_children: 2, max_iterations: 3}")
	u.open(Pipe())
	u.use(u.engine.NewChat(u.dir))
	three := []args{{"goal": "a"}, {"goal": "b"}, {"goal": "c"}}
	schema := args{"type": "object", "required": []string{"n"}}
	todo := call("todo", args{})
	u.model.Script(slices.Concat(
		when("Captain", call("delegate_task", args{"goal": "Deckhand", "role": "orchestrator", "output_schema": schema}), say("It says 1.")),
		when("Deckhand", say("One.")), when("cannot be used", say("```json\n{\"n\": 1}\n```")),
		when("Dawdle", todo, todo, todo),
	)...)
	u.turn("set sail", when("set sail",
		call("delegate_task", args{"tasks": three}), call("delegate_task", args{"context": "x"}),
		call("delegate_task", args{"goal": "x", "output_schema": args{"type": 5}}),
		call("delegate_task", args{"goal": "Captain", "role": "orchestrator"}), call("delegate_task", args{"goal": "Dawdle"}), say("Done."))...)
	u.has(u.stored(), "at most 2 agents", "give a goal", "output_schema is not", `"status":"completed","summary":"It says 1."`, `"status":"failed"`, "limit of 3 steps")
	u.has(strings.Join(u.requestWith("Captain").Tools, " "), "delegate_task")
	u.lacks(strings.Join(u.requestWith("Deckhand").Tools, " "), "delegate_task")
}

func TestBackgroundAndReview(t *testing.T) {
	u := newUser(t, "auxiliary: {review: {model: other-model}}")
	u.has(u.refused("/review"), "nothing to review")
	u.model.Script(when("Find the colour", say("Red."))...)
	u.has(u.told(func() { u.enter("/bg Find the colour") }), "Done in the background: Find the colour", "Red.", "/resume ")
	u.equal(u.stored(), "")

	u.turn("fix it", say("I changed notes.txt."))
	u.model.Script(slices.Concat(when("Subagent finished", say("I will correct that.")), when("Review the latest work. the spelling", say("It is misspelt.")))...)
	u.enter("/review the spelling")
	u.says("I will correct that.")
	u.has(u.sent(), "It is misspelt.")
	reviewer := u.requestWith("Review the latest")
	u.has(reviewer.Model+reviewer.UserText(), "other-model", "fix it", "I changed notes.txt.")
}

func TestMixtureOfAgents(t *testing.T) {
	u := newUser(t, `moa:
  presets:
    default:
      reference_models: [{provider: custom, model: wise}, {provider: nowhere, model: lost}]
      aggregator: {provider: custom, model: other-model}
    often: {reference_models: [{provider: custom, model: wise}], aggregator: {provider: custom, model: other-model}, fanout: "every_n:2"}
    loop: {aggregator: {provider: moa, model: loop}}`)
	advice := step{When: "You advise", Text: "Try blue."}
	todo := call("todo", args{})
	u.turn("/moa which colour?", advice, todo, say("Blue."))
	u.has(u.lastRequest().Model+u.sent(), "other-model", "which colour?", "wise:", "Try blue.", "lost:", "No advice")
	u.equal(strings.Count(u.stored(), "Heard 1 of 2 advisers"), 1)
	u.turn("thanks", say("Welcome."))
	u.equal(u.lastRequest().Model, "test-model")

	u.has(u.refused("/model loop --provider moa"), "not another preset")
	u.has(u.refused("/model moa:none"), `no preset "none"`)
	u.enter("/model often --global")
	u.use(u.engine.NewChat(u.dir))
	u.turn("go", advice, advice, todo, todo, todo, say("Done."))
	u.equal(strings.Count(u.stored(), "Heard 1 adviser."), 2)
	u.equal(u.engine.Settings.LastGood().Model.Provider+" "+u.engine.Settings.LastGood().Model.Default, "moa often")
}

func TestNewsWaitsForAPersonWhoIsElsewhere(t *testing.T) {
	u := newUser(t, "")
	u.model.Script(when("Count the stars", say("There are many."))...)
	u.enter("/background Count the stars")
	u.chat.Tell("Something else.")
	attend := func() string {
		for batch := range u.chat.Attend(t.Context()) {
			return batch[0].News
		}
		return ""
	}
	var news string
	u.eventually("the result is shown", func() bool {
		news += attend()
		return strings.Contains(news, "There are many.")
	})
	u.equal(strings.Count(news, "Something else."), 1)
	u.equal(attend(), "")
}
