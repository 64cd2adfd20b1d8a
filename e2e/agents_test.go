package e2e

import (
	"testing"

	"hermes/e2e/modelserver"
)

func TestAOneShotRunDelegatesAndStopsAtItsCap(t *testing.T) {
	u := newUser(t)
	u.configure("spending: {per_chat: 2000 tokens}\nhooks_auto_accept: true\nhooks:\n  subagent_stop: [{command: tee ended.json}]\n")
	steps := []step{call("delegate_task", args{"goal": "Find the colour"}), say("Red."), say("It is red.")}
	for i := range steps {
		steps[i].Usage = &modelserver.Usage{Input: 900, Output: 100}
	}
	u.model.Script(steps...)
	stopped := u.run(1, "chat", "-Q", "-q", "Which colour?")
	u.has(stopped.stderr, "has used 2,000 of 2,000 tokens", "reached its spending cap")
	u.has(u.read("ended.json"), `"child_status":"completed"`, `"child_summary":"Red."`)
	u.lacks(u.run(0, "sessions", "list").stdout, "Find the colour")

	u.configure("")
	u.has(u.run(0, "chat", "-Q", "-c", "-q", "Go on").stdout, "It is red.")
	u.has(u.history(), `"summary":"Red."`)
}
