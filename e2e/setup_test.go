//go:build unix

package e2e

import (
	"syscall"
	"testing"

	"hermes/e2e/modelserver"
)

func TestSetupFindsALocalServer(t *testing.T) {
	u := newUser(t)
	u.write("~/.hermes/config.yaml", "# mine\n")
	s := u.inTerminal(80, 24, "setup")
	s.answer("Running at "+u.model.URL, "\r")
	s.answer("32,000 tokens", "othml\r")
	s.answer("dangerous commands", "man\r")
	s.answer("[x] file", " \r")
	s.answer("Toolsets: all but file", "")
	s.ends(0)
	u.has(u.read("~/.hermes/config.yaml"), "# mine", "other-model", "manual", "disabled_toolsets", "file")
	u.ask("hello")
	u.equal(u.lastRequest().Model, "other-model")
}

func TestModelTakesAKeyUnseenAndReplacesTheDefault(t *testing.T) {
	u := newUser(t)
	hosted, err := modelserver.Start()
	if err != nil {
		t.Fatal(err)
	}
	defer hosted.Close()
	hosted.RequireKey("right-key-12345")
	before := u.read("~/.hermes/config.yaml")
	s := u.inTerminal(80, 24, "model")
	s.answer("Which provider?", "custom end\r")
	s.answer("server's address", hosted.URL+"\r")
	s.answer("API key for", "wrong-key-12345\r")
	s.answer("Incorrect API key", "")
	u.equal(u.read("~/.hermes/config.yaml"), before)
	s.answer("API key for", "\x1b[200~right-key-12345 \x1b[201~\r")
	s.answer("Which model?", "unlisted-7b\r")
	s.answer("Model: unlisted-7b", "")
	s.ends(0)
	u.lacks(s.raw.String()+u.read("~/.hermes/config.yaml"), "key-12345")
	u.has(u.read("~/.hermes/.env"), "right-key-12345")

	hosted.Script(say("from the new one"))
	u.equal(u.run(0, "-z", "hello").stdout, "from the new one\n")
}

func TestLeavingAQuestionChangesNothing(t *testing.T) {
	u := newUser(t)
	before := u.read("~/.hermes/config.yaml")
	for _, leave := range []string{"\x03", "\x1b", ""} {
		for command, question := range map[string]string{"model": "Which provider?", "tools": "Which toolsets"} {
			s := u.inTerminal(80, 24, command)
			if s.answer(question, " "+leave); leave == "" {
				_ = s.cmd.Process.Signal(syscall.SIGTERM) // the exit code tells
			}
			s.answer("Cancelled.", "")
			s.ends(130)
		}
	}
	u.equal(u.read("~/.hermes/config.yaml"), before)
}

func TestAFirstRunSetsUpAndThenChats(t *testing.T) {
	u := newUser(t)
	u.write("~/.hermes/config.yaml", "")
	s := u.inTerminal(80, 24)
	s.answer("Running at "+u.model.URL, enter)
	s.answer("32,000 tokens", enter)
	s.shows("Ask anything")
	s.chat("hello", "Hello there.")
}
