package engine

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"hermes/backend/chat"
)

func python(code string) step { return call("execute_code", args{"code": code}) }

const unasked = "approvals: {mode: 'off'}\n"

func TestAScriptAndEachOfItsCallsAreApproved(t *testing.T) {
	u := newUser(t, "approvals: {mode: manual, ask: ['touch *'], deny: ['echo never']}")
	u.has(u.decline(python("open('made', 'w')")).Command, "open('made', 'w')")
	u.has(u.lastRequest().Last().Text, "Refused by the user")

	u.start("go", python(`from hermes_tools import terminal
try: terminal("echo never")
except RuntimeError as e: print(e)
terminal("touch made")`), say("done"))
	u.reply(chat.Once)
	u.equal(u.reply(chat.Deny).Command, "touch made")
	u.idle()
	u.has(u.lastRequest().Last().Text, `"status":"error"`, "approvals.deny", "line 4", "Refused by the user")
	_, err := os.Stat(filepath.Join(u.dir, "made"))
	u.equal(os.IsNotExist(err), true)

	u.configure(unasked)
	u.equal(u.decline(python("print(len('~/.hermes/.env'))")).OnceOnly, true)
}

func TestAScriptHasOnlyTheToolsOfItsChat(t *testing.T) {
	u := newUser(t, unasked)
	u.enter("/tools disable file")
	u.has(u.resultOfCall(python("from hermes_tools import read_file")), "ImportError: hermes_tools has no read_file here; its tools are: terminal")
	u.configure("agent: {disabled_toolsets: [terminal]}")
	u.turn("hi", say("hello"))
	u.lacks(strings.Join(u.lastRequest().Tools, " "), "execute_code")
}

func TestAScriptsLimits(t *testing.T) {
	u := newUser(t, unasked+"code_execution: {max_tool_calls: 3}")
	u.has(u.resultOfCall(python("import hermes_tools as h\nwhile True: print(h.read_file('notes.txt')['total_lines'])")),
		`"output":"1\n1\n1"`, "at most 3 tool calls", `"tool_calls_made":3`)
	flood := u.resultOfCall(python("print('start'); print('x\\n' * 500000); print('end'); raise ValueError('y' * 99999)"))
	u.has(flood, "start", "end", "ValueError")
	u.equal(len(flood) < 100_000, true)
	u.has(u.resultOfCall(python("def (")), "SyntaxError")
	u.has(u.resultOfCall(python("input()")), "EOFError")
	u.has(u.resultOfCall(python("import os; print('last'); os._exit(4)")), `"last"`, "exit code 4")
	u.configure(unasked + "code_execution: {timeout: 0.2}")
	u.has(u.resultOfCall(python("while True: pass")), `"status":"timeout"`)
}

func TestWhatAScriptDoesIsShownAndCanBeTakenBack(t *testing.T) {
	u := newUser(t, unasked)
	u.must(os.Mkdir(filepath.Join(u.dir, "sub"), 0o700))
	u.write("sub/AGENTS.md", "Rule of sub.")
	state := u.turn("go", python(`from concurrent.futures import ThreadPoolExecutor
from hermes_tools import *
print(sum(r["bytes_written"] for r in ThreadPoolExecutor(4).map(lambda n: write_file(f"sub/{n}", "x" * 5000), range(4))))
patch("notes.txt", "red", "green")
open("notes.txt", "a").write("more")`), say("done"))
	u.has(u.lastRequest().Last().Text, `"output":"20000"`, "Rule of sub.")
	u.equal(len(state.Messages[len(state.Messages)-2].Details.Diffs), 5)
	u.enter("/rollback 1")
	text, err := os.ReadFile(filepath.Join(u.dir, "notes.txt"))
	u.must(err)
	u.equal(string(text), "colour: red\n")
}

func TestTheScriptToolKeepsToItsShareOfARequest(t *testing.T) {
	for _, tool := range newUser(t, "").engine.Catalog() {
		const envelope = len(`{"type":"function","function":{"name":"","description":"","parameters":}},`)
		if s := tool.Schema(); s.Name == "execute_code" && envelope+len(s.Name)+len(s.Description)+len(s.Parameters) > 650 {
			t.Errorf("too long: %s %s", s.Description, s.Parameters)
		}
	}
}

func TestAScriptsCallPastTheLimitIsRefusedAndTheScriptGoesOn(t *testing.T) {
	u := newUser(t, unasked)
	u.has(u.resultOfCall(python(`from hermes_tools import *
try: write_file("huge", "x" * (32 << 20))
except RuntimeError as refusal: print(refusal)
print(read_file("notes.txt")["content"])`)), "at most 32 MiB", "colour: red", `"tool_calls_made":1`)
	_, err := os.Stat(filepath.Join(u.dir, "huge"))
	u.equal(os.IsNotExist(err), true)
}
