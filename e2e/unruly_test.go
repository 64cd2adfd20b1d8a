package e2e

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"hermes/e2e/modelserver"
)

func TestAModelThatStallsOrDropsIsAskedAgain(t *testing.T) {
	inEachFormat(t, func(u *user) {
		u.configure("agent: {api_max_retries: 1}\n")
		u.model.Script(shell("echo ran >>log"), step{Text: "Half of ", Drop: true}, say("Whole."))
		r := u.run(0, "chat", "-Q", "-q", "first")
		u.equal(r.stdout, "Whole.\n")

		u.configure("agent: {api_max_retries: 0, stall_timeout: 0.2}\n")
		u.model.Script(step{Text: "Half of ", Hold: true})
		u.has(u.run(1, "chat", "-Q", "-q", "second", "--resume", u.sessionID(r)).stderr, "silent for")
		u.configure("")
		u.model.Reset()
		u.ask("third", "--resume", u.sessionID(r))
		u.has(u.history(), "first", "Whole.", "second", "third")
		u.equal(u.read("log"), "ran\n")
	})
}

func TestAModelThatNeverStopsCallingIsStopped(t *testing.T) {
	u := newUser(t)
	u.configure("agent: {max_turns: 5}\n")
	u.model.Respond(func(r modelserver.Request) step {
		return shell("echo " + strings.Repeat("x", len(r.Messages)) + " >>log")
	})
	u.has(u.run(2, "-z", "go").stderr, "5 steps")
	u.equal(strings.Count(u.read("log"), "\n"), 5)
}

func TestAModelThatNeverStopsTalkingIsCutOff(t *testing.T) {
	u := newUser(t)
	event := `data: {"choices":[{"delta":{"content":"` + strings.Repeat("on and ", 1000) + `"}}]}` + "\n\n"
	endless := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/event-stream")
		for r.Method == http.MethodPost && r.Context().Err() == nil {
			_, _ = io.WriteString(w, event) // it ends when the client has left
		}
	}))
	defer endless.Close()
	u.write("~/.hermes/config.yaml", "model: {default: m, provider: custom, base_url: "+endless.URL+"}\n")
	r := u.run(1, "chat", "-Q", "-q", "first")
	u.has(r.stderr, "passed the limit")
	u.configure("")
	u.ask("second", "--resume", u.sessionID(r), "-m", "test-model")
	u.equal(len(u.history()) < 1000, true)
}
