package engine

import (
	"fmt"
	"testing"

	"hermes/backend/chat"
)

// flagged needs approval, and harms nothing when it gets it.
func flagged() step { return run("chmod o+w notes.txt && echo it ran") }

const (
	manual = "approvals: {mode: manual}"
	ran    = `"output":"it ran"`
)

// answer runs a flagged command, answers its question and returns what the model is told.
func (u *user) answer(choice chat.Choice) string {
	u.Helper()
	u.start("go", flagged(), say("done"))
	u.must(u.chat.Answer(u.question().ID, chat.Answer{Choice: choice}))
	u.idle()
	return u.lastRequest().Last().Text
}

func (u *user) runsUnasked() {
	u.Helper()
	u.turn("go", flagged(), say("done"))
	u.has(u.lastRequest().Last().Text, ran)
}

func TestAnApprovalLastsAsLongAsWasSaid(t *testing.T) {
	u := newUser(t, manual)
	u.has(u.answer(chat.Deny), "Refused by the user")
	u.has(u.answer(chat.Once), ran)
	u.has(u.answer(chat.ForChat), ran)
	u.runsUnasked()

	u.switchTo(u.enter("/new").Open)
	u.has(u.answer(chat.Always), ran)
	u.elsewhere(Pipe()).runsUnasked()
}

func TestAnotherEngineSeesAndAnswersAQuestion(t *testing.T) {
	u := newUser(t, manual)
	u.start("go", flagged(), say("done"))
	asked := u.question()
	u.has(u.stored(), "user: go", "assistant: ") // the call is stored before it runs

	other := u.elsewhere(Window())
	u.equal(other.question().ID, asked.ID)
	u.has(other.question().Approval.Command, "chmod o+w")
	list, err := other.engine.Sessions.List(1)
	u.must(err)
	u.equal(list[0].Status, chat.Waiting)

	u.has(fmt.Sprint(other.chat.Answer(asked.ID, chat.Answer{Choice: "maybe"})), "not an answer")
	u.must(other.chat.Answer(asked.ID, chat.Answer{Choice: chat.Once}))
	u.has(fmt.Sprint(u.chat.Answer(asked.ID, chat.Answer{Choice: chat.Deny})), "already been settled")
	u.has(other.idle().Messages[2].Text, ran)
}

func TestATimeoutIsNotCalledARefusal(t *testing.T) {
	u := newUser(t, "approvals: {mode: manual, timeout: 0.01}")
	u.equal(len(u.turn("go", flagged(), say("done")).Activity.Questions), 0)
	u.has(u.lastRequest().Last().Text, "Not run", "timed out")
}

func TestStoppingWithdrawsTheQuestion(t *testing.T) {
	u := newUser(t, manual)
	u.start("go", flagged())
	u.question()
	u.enter("/stop")
	u.equal(len(u.idle().Activity.Questions), 0)
	u.lacks(u.stored(), ran)
}

func TestOnlyAClearVerdictSavesTheQuestion(t *testing.T) {
	u := newUser(t, "approvals: {smart_policy: Trust chmod.}")
	u.enter("/title judged")
	u.model.Script(step{Bare: true, Text: "**Safe.**"})
	u.runsUnasked()
	u.has(u.requests(false)[0].System, "Trust chmod.")
	u.has(u.requests(false)[0].UserText(), "chmod o+w")

	for _, verdict := range []step{say("UNSAFE"), say("not SAFE at all"), {Status: 401, Error: "bad key"}} {
		verdict.Bare = true
		u.model.Script(verdict)
		u.has(u.answer(chat.Deny), "Refused by the user")
	}
}

func TestClarifyWaitsForItsAnswer(t *testing.T) {
	u := newUser(t, "")
	u.start("go", call("clarify", args{"question": "Which?", "choices": []string{"red", "blue"}}), say("done"))
	asked, blue := u.question(), chat.Reply{Values: []string{"blue"}}
	u.equal(fmt.Sprint(asked.Clarify), "[{Which? [red blue] false}]")
	u.has(fmt.Sprint(u.chat.Answer(asked.ID, chat.Answer{Replies: []chat.Reply{blue, blue}})), "2 replies to 1")
	u.must(u.chat.Answer(asked.ID, chat.Answer{Replies: []chat.Reply{blue}}))
	u.idle()
	u.has(u.lastRequest().Last().Text, `"user_response":"blue"`)

	u.configure("agent: {clarify_timeout: 0.01}")
	u.turn("again", call("clarify", args{"question": "Why?"}), say("done"))
	u.has(u.lastRequest().Last().Text, `"timed_out":true`)
}

func TestTypedTextAnswersASingleQuestion(t *testing.T) {
	for _, mode := range []string{"interrupt", "queue", "steer"} {
		t.Run(mode, func(t *testing.T) {
			u := newUser(t, "display: {busy_input_mode: "+mode+"}")
			u.start("go", call("clarify", args{"question": "Which?", "choices": []string{"red", "blue"}}), say("done"))
			u.question()
			u.has(u.enter("/steer be quick").Text, "waits until you answer")
			u.equal(u.elsewhere(Window()).enter("green, please").Text, "")
			u.idle()
			u.has(u.lastRequest().Last().Text, `"user_response":"green, please"`, "be quick")
		})
	}
}

func TestTypedTextSettlesNoBatchOrApproval(t *testing.T) {
	u := newUser(t, manual+"\ndisplay: {busy_input_mode: steer}")
	u.start("go", call("clarify", args{"questions": []args{{"question": "Which?"}, {"question": "Why?"}}}), flagged())
	batch := u.question()
	u.has(u.enter("red").Text, "answer or skip")
	u.must(u.chat.Answer(batch.ID, chat.Answer{}))
	approval := u.question()
	u.has(u.enter("yes").Text, "allow or deny")
	u.equal(u.question().ID, approval.ID)
}
