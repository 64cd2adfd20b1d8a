package e2e

import (
	"encoding/json"
	"strings"
	"testing"

	"hermes/e2e/modelserver"
)

func inEachFormat(t *testing.T, test func(u *user)) {
	t.Parallel()
	for _, format := range []string{modelserver.ChatCompletions, modelserver.Messages, modelserver.Responses} {
		t.Run(format, func(t *testing.T) {
			u := newUser(t)
			u.format = format
			u.configure("")
			test(u)
		})
	}
}

func TestFixesAFailingCheck(t *testing.T) {
	inEachFormat(t, func(u *user) {
		const check = "grep -q blue notes.txt && echo PASS"
		read := call("read_file", args{"path": "notes.txt"})
		read.Text, read.Reasoning = "Let me look.", "private thoughts"
		u.model.Script(
			shell(check), read,
			call("patch", args{"path": "notes.txt", "old_string": "red", "new_string": "blue"}),
			shell(check), say("Fixed."),
		)
		r := u.run(0, "chat", "-q", "make the check pass")

		u.equal(u.read("notes.txt"), "colour: blue\n")
		u.equal(r.stdout, "Fixed.\n")
		u.has(r.stderr, "→ terminal grep", "✗ exit 1", "Let me look.", "→ read_file notes.txt", "→ patch notes.txt", "session_id: ")
		u.lacks(r.stderr, "private thoughts")
		u.has(u.history(), `"exit_code":1`, "1|colour: red", "+colour: blue", `"output":"PASS"`)
		u.equal(u.lastRequest().Format, u.format)
		u.equal(len(u.model.Requests()), 5) // and so none for a title
	})
}

// parts splits a request into its history and everything else, as sent.
func (u *user) parts(r modelserver.Request) (fixed map[string]json.RawMessage, history []json.RawMessage) {
	u.Helper()
	// Anthropic's cache marks move along with the conversation, and are no part of what is cached.
	body := strings.NewReplacer(`,"cache_control":{"type":"ephemeral"}`, "", `"cache_control":{"type":"ephemeral"},`, "").Replace(string(r.Body))
	if err := json.Unmarshal([]byte(body), &fixed); err != nil {
		u.Fatal(err)
	}
	if err := json.Unmarshal(append(fixed["messages"], fixed["input"]...), &history); err != nil {
		u.Fatal(err)
	}
	delete(fixed, "messages")
	delete(fixed, "input")
	return fixed, history
}

func TestEachRequestStartsWithTheOneBefore(t *testing.T) {
	inEachFormat(t, func(u *user) {
		u.write("AGENTS.md", "Use tabs.")
		read := call("read_file", args{"path": "notes.txt"})
		read.Reasoning = "hmm"
		u.model.Script(read, call("write_file", args{"path": "AGENTS.md", "content": "Use spaces."}))
		id := u.ask("one")
		u.write("~/.hermes/SOUL.md", "Be terse.")
		u.env = append(u.env, "TZ=Pacific/Kiritimati")
		u.model.Script(shell("echo hi"))
		u.ask("two", "--resume", id)

		requests := u.model.Requests()
		u.equal(len(requests), 5)
		for i, later := range requests[1:] {
			fixed, history := u.parts(requests[i])
			laterFixed, laterHistory := u.parts(later)
			for key, value := range fixed {
				u.equal(string(laterFixed[key]), string(value))
			}
			for j, message := range history {
				u.equal(string(laterHistory[j]), string(message))
			}
		}
	})
}

const gif = "GIF89a\x01\x00\x01\x00\x00\x00\x00;"

func TestImage(t *testing.T) {
	inEachFormat(t, func(u *user) {
		u.write("dot.gif", gif)
		u.ask("what is this?", "--image", "dot.gif")
		u.equal(u.lastRequest().Last().Images, 1)

		u.ask("and now?", "--continue")
		u.equal(u.lastRequest().Messages[0].Images, 1)
	})
}

func TestShellStateLastsForTheRun(t *testing.T) {
	u := newUser(t)
	u.write("sub/inner.txt", "inside\n")
	u.model.Script(shell("cd sub && export GREETING=hello"), shell("echo $GREETING"), call("read_file", args{"path": "inner.txt"}))
	u.ask("go")
	u.has(u.history(), `"output":"hello"`, "1|inside")
}

func TestOneShotPromisesNoLaterMessage(t *testing.T) {
	u := newUser(t)
	u.has(u.resultOf(call("terminal", args{"command": "sleep 600", "background": true, "notify_on_complete": true})), "No message can reach you")
}
