package e2e

import (
	"strings"
	"testing"
)

func TestQuietPrintsTheReplyAndTheSessionID(t *testing.T) {
	inEachFormat(t, func(u *user) {
		u.model.Script(shell("echo noise"), say("  indented\nsecond line"))
		r := u.run(0, "chat", "-Q", "--oneshot", "-q", "/help")
		u.equal(r.stdout, "  indented\nsecond line\n")
		u.equal(r.stderr, "\nsession_id: "+u.sessionID(r)+"\n")
		u.equal(u.lastRequest().UserText(), "/help")
	})
}

func TestPlainPrintsOnlyTheReply(t *testing.T) {
	inEachFormat(t, func(u *user) {
		u.model.Script(shell("echo noise"), say("42"))
		u.equal(u.run(0, "-z", "-c"), result{stdout: "42\n"})
		u.equal(u.lastRequest().UserText(), "-c")
		u.has(u.run(0, "--help").stdout, "-z, --oneshot", "implies --yolo")
	})
}

func TestQueryFileIsTakenLiterally(t *testing.T) {
	u := newUser(t)
	const text = "say \"$(whoami)\" and `date`\n\tcafé"
	u.model.Script(say("a"), say("b"), say("c"))

	u.write("query.txt", text)
	u.run(0, "chat", "--query-file", "query.txt")
	u.equal(u.lastRequest().UserText(), text)

	u.stdin = text
	u.run(0, "chat", "--query-file", "-")
	u.equal(u.lastRequest().UserText(), text)

	u.stdin = "\xff\xfeh\x00\xe9\x00" // as PowerShell pipes it
	u.run(0, "chat", "--query-file", "-")
	u.equal(u.lastRequest().UserText(), "hé")
}

func TestMistakesAreRefusedBeforeTheModelIsCalled(t *testing.T) {
	u := newUser(t)
	u.write("huge.txt", strings.Repeat("x", 4<<20+1))
	for _, c := range []struct {
		line string
		code int
		says string
	}{
		{"frobnicate", 2, `no command "frobnicate"`},
		{"chat", 2, "either -q or --query-file"},
		{"chat -q a --query-file notes.txt", 2, "either -q or --query-file"},
		{"chat -q a b", 2, `unexpected argument "b"`},
		{"chat -q a --nope", 2, "unknown flag"},
		{"chat -q a --max-turns many", 2, "--max-turns"},
		{"chat -q a -t nope", 2, "no toolset named nope"},
		{"chat -q a -r x -c y", 2, "either --resume or --continue"},
		{"chat -q a --resume=", 2, "id or title to resume is empty"},
		{"chat --query-file -", 2, "the query is empty"},
		{"chat --query-file gone.txt", 1, "gone.txt"},
		{"chat --query-file huge.txt", 1, "4 MiB"},
		{"chat -q a --image notes.txt", 1, "notes.txt: the image is not"},
		{"chat -q a --provider nope", 1, `unknown provider "nope"`},
		{"chat -q a --resume nope", 1, "no such conversation"},
		{"chat -q a --continue", 1, "no conversation to continue"},
		{"-z a --provider custom", 2, "needs --model"},
		{"-z a --resume nope", 2, "no such conversation"},
		{"-m other-model", 2, "give a query"},
	} {
		r := u.run(c.code, strings.Fields(c.line)...)
		u.has(r.stderr, "Error: ", c.says)
		u.equal(r.stdout, "")
	}
	u.equal(len(u.model.Requests()), 0)
}

func TestHowATurnEndsDecidesTheExitCode(t *testing.T) {
	t.Parallel()
	fails := shell("false")
	for name, c := range map[string]struct {
		script         []step
		plainCode      int
		stdout, stderr string
	}{
		"refused":    {[]step{{Status: 401, Error: "bad key"}}, 2, "", "bad key"},
		"empty":      {[]step{{}, {}}, 1, "", "Error: "},
		"cut off":    {[]step{{Text: "half", Truncated: true}}, 2, "half\n", "Warning: the turn ended early: the reply was cut off"},
		"same fault": {[]step{fails, fails, fails, fails, fails}, 2, "", "Error: the turn ended early: terminal failed the same way 5 times"},
	} {
		t.Run(name, func(t *testing.T) {
			inEachFormat(t, func(u *user) {
				u.model.Script(c.script...)
				r := u.run(1, "chat", "-Q", "-q", "go")
				u.equal(r.stdout, c.stdout)
				u.has(r.stderr, c.stderr)
				u.sessionID(r)

				u.model.Script(c.script...)
				r = u.run(c.plainCode, "-z", "go")
				u.equal(r.stdout, c.stdout)
				u.has(r.stderr, c.stderr)
				u.lacks(r.stderr, "session_id")
			})
		})
	}
}

func TestMaxTurns(t *testing.T) {
	inEachFormat(t, func(u *user) {
		u.configure("agent:\n  max_turns: 1\n")
		u.model.Script(shell("echo a"))
		u.has(u.run(1, "chat", "-Q", "-q", "go").stderr, "limit of 1")

		u.model.Script(shell("echo b"), shell("echo c"))
		u.has(u.run(1, "chat", "-Q", "-q", "go", "--max-turns", "2").stderr, "limit of 2")

		u.model.Script(shell("echo d"), shell("echo e"))
		u.ask("go on", "--continue", "--max-turns", "0")
		u.has(u.history(), `"b"`, `"c"`, "user: go on", `"d"`, `"e"`)
	})
}

func TestModelAndProvider(t *testing.T) {
	u := newUser(t)
	u.configure(`providers:
  box: {base_url: "$URL", api_key: box-key, model: box-model, api_mode: anthropic_messages}
model_aliases:
  fav: {provider: box, model: fav-model}
`)
	for flags, want := range map[string]string{
		"-m other-model":        "chat_completions other-model ",
		"--provider box":        "anthropic_messages box-model box-key",
		"--provider box -m big": "anthropic_messages big box-key",
		"--model box:big":       "anthropic_messages big box-key",
		"-m FAV":                "anthropic_messages fav-model box-key",
	} {
		id := u.ask("hi", strings.Fields(flags)...)
		u.ask("again", "-r", id) // the choice stays with the conversation
		requests := u.model.Requests()
		for _, r := range requests[len(requests)-2:] {
			u.equal(r.Format+" "+r.Model+" "+r.Header.Get("X-Api-Key"), want)
		}
	}
}

func TestFallbackIsAnnounced(t *testing.T) {
	u := newUser(t)
	u.configure("agent: {api_max_retries: 0}\nfallback_providers:\n  - {provider: custom, model: other-model}\n")
	u.model.Script(step{Status: 503, Error: "down"}, shell("true"), say("ok"))
	u.has(u.run(0, "chat", "-q", "hi").stderr, "Switching to other-model")
	u.equal(u.lastRequest().Model, "other-model")

	u.ask("again", "-c")
	u.equal(u.lastRequest().Model, "test-model")
}

func TestWithoutAModelItSaysWhatToDo(t *testing.T) {
	u := newUser(t)
	u.write("~/.hermes/config.yaml", "")
	u.has(u.run(1, "chat", "-q", "hi").stderr, "no model is configured", "hermes setup")
}

func TestResumeAndContinue(t *testing.T) {
	inEachFormat(t, func(u *user) {
		first := u.ask("about apples")
		second := u.ask("about pears")

		u.equal(u.ask("more", "--continue"), second)
		u.equal(u.history(), "user: about pears\nassistant: ok\nuser: more")
		u.equal(u.ask("back", "--resume", first[:len(first)-1]), first)
		u.equal(u.history(), "user: about apples\nassistant: ok\nuser: back")
		u.equal(u.ask("still", "-r", "latest"), first)
		u.equal(u.ask("named", "-c", second), second)
		u.has(u.run(1, "chat", "-q", "x", "-r", "2").stderr, "several", second)

		u.model.Script(say("plain"))
		u.equal(u.run(0, "-c", "-z", "last").stdout, "plain\n")
		u.has(u.history(), "pears", "named", "last")
	})
}

func TestResumeReturnsToTheConversationsFolder(t *testing.T) {
	u := newUser(t)
	u.ask("hi")
	u.dir = u.home
	u.has(u.resultOf(call("read_file", args{"path": "notes.txt"}), "-c"), "colour: red")
}
