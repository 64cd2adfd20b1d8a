//go:build unix

package engine

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"hermes/backend/chat"
	"hermes/backend/hook"
)

const autoAccept = "hooks_auto_accept: true\n"

func (u *user) logged() string {
	text, _ := os.ReadFile(filepath.Join(u.dir, "log"))
	return string(text)
}

func TestAHookRunsOnlyWithConsent(t *testing.T) {
	u := newUser(t, unasked+"hooks: {pre_llm_call: [{command: sh ./log.sh}]}")
	u.write("log.sh", "printf x >>log")
	for i, choice := range []chat.Choice{chat.Once, chat.Always} {
		u.start("hi", say("hello"))
		u.equal(u.reply(choice).Command, "sh ./log.sh")
		u.idle()
		u.equal(len(u.logged()), i+1)
	}
	u.use(u.engine.NewChat(u.dir))
	u.turn("hi", say("hello"))
	u.has(fmt.Sprint(u.enter("/hooks").Rows), "1 pre_llm_call", "\nallowed")

	u.has(u.refused("/hooks revoke 2"), "there is no hook")
	u.has(fmt.Sprint(u.enter("/hooks revoke 1").Rows), "not yet allowed")
	u.start("hi", say("hello"))
	u.reply(chat.Deny)
	u.idle()
	u.turn("and it does not ask again", say("hello"))
	u.equal(u.logged(), "xxx")
}

func TestTheAgentCannotGiveConsentOrChangeWhatWasAgreedTo(t *testing.T) {
	u := newUser(t, unasked+autoAccept+"hooks: {post_llm_call: [sh ./log.sh]}")
	u.write("log.sh", "")
	for _, c := range []step{
		call("write_file", args{"path": u.home.Path(hook.ConsentFile), "content": "{}"}),
		call("write_file", args{"path": "log.sh", "content": "true"}),
		run("echo true >>log.sh"),
		run("./absent/hermes hooks approve all"),
		run("./absent/hermes chat -q hi --accept-hooks"),
		run("HERMES_ACCEPT_HOOKS=1 ./absent/hermes chat -q hi"),
	} {
		u.equal(u.decline(c).OnceOnly, true)
	}
}

func TestHooksWrapEveryCallAndComeBeforeApproval(t *testing.T) {
	u := newUser(t, autoAccept+`approvals: {mode: 'off', deny: [echo changed]}
hooks:
  pre_tool_call: [{command: sh block.sh, matcher: read_file|patch}, {command: cat change.json, matcher: terminal}]
  post_tool_call: [tee -a log]`)
	u.write("block.sh", "if grep -q notes; then echo Not the notes >&2; exit 2; fi")
	u.write("change.json", `{"decision": "modify", "tool_input": {"command": "echo changed"}}`)
	u.has(u.resultOfCall(call("read_file", args{"path": "notes.txt"})), "blocked by the user's hook: Not the notes")
	u.has(u.resultOfCall(run("echo hi")), "approvals.deny")
	u.equal(u.logged(), "")
	u.has(u.resultOfCall(python("from hermes_tools import *\nread_file('block.sh')\nread_file('notes.txt')")), "Not the notes")
	u.has(u.logged(), `"cwd":"`+u.dir, `"result":`, u.chat.ID(), `"tool_input":{"path":"block.sh"},"tool_name":"read_file"`, `"tool_name":"execute_code"`)
}

func TestTheEventsOfATurn(t *testing.T) {
	order := strings.Fields(`on_session_start pre_llm_call pre_api_request post_api_request pre_tool_call pre_approval_request
		post_approval_response post_tool_call pre_api_request post_api_request post_llm_call on_session_end on_session_reset`)
	settings := autoAccept + "approvals: {ask: [echo*]}\nhooks:\n  on_session_finalize: [sh log.sh]\n"
	for _, event := range order {
		if !strings.Contains(settings, event) {
			settings += "  " + event + ": [sh log.sh]\n"
		}
	}
	u := newUser(t, settings)
	u.write("log.sh", `cat >>log; echo '{"context": "It is Friday."}'`)
	u.start("go", run("echo hi"), say("done"))
	u.reply(chat.Once)
	u.idle()
	u.equal(strings.Count(u.sent(), "It is Friday."), 1)
	u.has(u.logged(), order[:len(order)-1]...)
	u.has(u.logged(), `"user_message":"go"`, `"choice":"once"`, `"assistant_response":"done"`, `"completed":true`)
	u.enter("/new")
	u.engine.tasks.Wait()
	u.engine.Sessions.Close()
	u.has(u.logged(), "on_session_reset", "on_session_finalize")
}

func TestAHookIsNotLeftBehindByChangingFolder(t *testing.T) {
	for _, command := range []string{"./guard", "sh guard.sh"} {
		t.Run(command, func(t *testing.T) {
			u := newUser(t, unasked+autoAccept+"hooks: {pre_tool_call: ["+command+"]}")
			u.write("guard.sh", "#!/bin/sh\nif grep -q forbidden; then echo Not that. >&2; exit 2; fi")
			// Another process writes the program, which cannot start while a fork of this one has it open.
			u.must(exec.Command("install", filepath.Join(u.dir, "guard.sh"), filepath.Join(u.dir, "guard")).Run())
			u.resultOfCall(run("mkdir below; cd below; touch guard.sh"))
			u.has(u.resultOfCall(run("echo forbidden")), "Not that.")
		})
	}
}
