package engine

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"go.uber.org/goleak"

	"hermes/backend/chat"
	"hermes/backend/command"
	"hermes/backend/config"
	"hermes/backend/session"
	"hermes/e2e/modelserver"
)

// TestMain keeps the developer's own keys and login scripts out of the tests.
func TestMain(m *testing.M) {
	home, err := os.MkdirTemp("", "hermes-test-")
	if err != nil {
		panic(err)
	}
	env := map[string]string{"HOME": home, "USERPROFILE": home, "SHELL": "/bin/sh"}
	for _, name := range []string{"PATH", "SYSTEMROOT", "TMPDIR", "TEMP", "CHROME_BIN"} {
		env[name] = os.Getenv(name)
	}
	os.Clearenv()
	for name, value := range env {
		_ = os.Setenv(name, value)
	}
	goleak.VerifyTestMain(m, goleak.Cleanup(func(code int) {
		_ = os.RemoveAll(home)
		os.Exit(code)
	}))
}

type (
	step = modelserver.Step
	args = map[string]any
)

func call(name string, a any) step { return step{Calls: []modelserver.Call{{Name: name, Args: a}}} }
func run(command string) step      { return call("terminal", args{"command": command}) }
func say(text string) step         { return step{Text: text} }

// patience only keeps a hung test from blocking the others.
const patience = time.Minute

// user is a person at the window, with a home, a project and a model server of their own.
type user struct {
	testing.TB
	model  *modelserver.Server
	home   config.Home
	dir    string
	engine *Engine
	chat   *session.Session
}

// newUser fails the test if the server rejects a request. See configure for settings.
func newUser(t testing.TB, settings string) *user {
	t.Helper()
	if t, ok := t.(*testing.T); ok {
		t.Parallel()
	}
	model, err := modelserver.Start()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		model.Close()
		for _, reason := range model.Rejections() {
			t.Error("the model server rejected a request:", reason)
		}
	})
	root := t.TempDir()
	u := &user{TB: t, model: model, home: config.Home{Root: root, Dir: root, Profile: config.DefaultProfile}, dir: t.TempDir()}
	u.must(config.SetEnv(u.home, "HERMES_LOCAL_SERVERS", model.URL))
	u.configure(settings)
	u.write("notes.txt", "colour: red\n")
	u.open(Window())
	u.use(u.engine.NewChat(u.dir))
	return u
}

// configure writes a config.yaml that ends in its model section, followed by
// more. In more, $URL stands for the model server.
func (u *user) configure(more string) {
	text := "model:\n  default: test-model\n  provider: custom\n  base_url: $URL\n" + more + "\n"
	u.must(os.WriteFile(u.home.ConfigFile(), []byte(strings.ReplaceAll(text, "$URL", u.model.URL)), 0o600))
}

func (u *user) open(surface Surface) {
	e, err := Open(u.home, Options{Surface: surface})
	u.must(err)
	u.Cleanup(func() { u.must(e.Close()) })
	u.engine = e
}

func (u *user) use(s *session.Session) {
	u.Cleanup(s.Release)
	u.chat = s
}

func (u *user) switchTo(id string) {
	u.Helper()
	s, err := u.engine.Sessions.Open(id)
	u.must(err)
	u.use(s)
}

// elsewhere is the same person, in the same chat, in an engine of its own.
func (u *user) elsewhere(surface Surface) *user {
	u.Helper()
	other := *u
	other.open(surface)
	u.must(other.engine.Sessions.Follow())
	other.switchTo(u.chat.ID())
	return &other
}

func (u *user) write(name, text string) {
	u.must(os.WriteFile(filepath.Join(u.dir, name), []byte(text), 0o600))
}

func (u *user) submit(text string) (command.Result, error) {
	return u.engine.Commands.Submit(u.Context(), u.chat, chat.Input{Text: text})
}

// enter submits what must be accepted.
func (u *user) enter(text string) command.Result {
	u.Helper()
	result, err := u.submit(text)
	u.must(err)
	return result
}

// refused submits what must not be, and returns the reason.
func (u *user) refused(text string) string {
	u.Helper()
	_, err := u.submit(text)
	if err == nil {
		u.Fatalf("%q was accepted", text)
	}
	return err.Error()
}

// until follows the events, as a surface does, until they add up to a wanted state.
func (u *user) until(what string, done func(chat.State) bool) (state chat.State) {
	u.Helper()
	ctx, cancel := context.WithTimeout(u.Context(), patience)
	defer cancel()
	for batch := range u.chat.Watch(ctx) {
		for _, e := range batch {
			state.Apply(e)
		}
		if done(state) {
			return state
		}
	}
	u.Fatalf("gave up waiting until %s: %+v", what, state)
	return state
}

func (u *user) idle() chat.State {
	u.Helper()
	return u.until("it is idle", func(s chat.State) bool { return s.Activity.Status == chat.Idle })
}

func (u *user) question() chat.Question {
	u.Helper()
	return u.until("it asks", func(s chat.State) bool { return s.Activity.Status == chat.Waiting }).Activity.Questions[0]
}

// start scripts the model and sends a prompt.
func (u *user) start(prompt string, steps ...step) {
	u.Helper()
	u.model.Script(steps...)
	u.enter(prompt)
}

// turn runs a whole turn, which must succeed.
func (u *user) turn(prompt string, steps ...step) chat.State {
	u.Helper()
	u.start(prompt, steps...)
	state := u.idle()
	if f := state.Activity.Failure; f != nil {
		u.Fatal("the turn failed:", f.Message)
	}
	return state
}

// failure runs a whole turn, which must fail, and returns why it did.
func (u *user) failure(prompt string, steps ...step) string {
	u.Helper()
	u.start(prompt, steps...)
	f := u.idle().Activity.Failure
	if f == nil {
		u.Fatal("the turn did not fail")
	}
	return f.Message + "\n" + f.Hint
}

// hold starts a turn whose first reply stalls after "thinking", until the model is released.
func (u *user) hold(prompt string, first step, rest ...step) {
	u.Helper()
	first.Text, first.Hold = "thinking", true
	u.start(prompt, append([]step{first}, rest...)...)
	u.until("it streams", func(s chat.State) bool { return s.Draft.Text == first.Text })
}

// requests returns those of the conversation itself, or else the ones beside it.
func (u *user) requests(own bool) (found []modelserver.Request) {
	for _, r := range u.model.Requests() {
		if (len(r.Tools) > 0) == own {
			found = append(found, r)
		}
	}
	return found
}

func (u *user) lastRequest() modelserver.Request {
	u.Helper()
	all := u.requests(true)
	if len(all) == 0 {
		u.Fatal("the model got no request")
	}
	return all[len(all)-1]
}

// sent gives the latest request's messages as "role: text" lines.
func (u *user) sent() string {
	u.Helper()
	var lines []string
	for _, m := range u.lastRequest().Messages {
		lines = append(lines, m.Role+": "+m.Text)
	}
	return strings.Join(lines, "\n")
}

// stored gives the messages in the database as "role/kind: text" lines.
func (u *user) stored() string {
	u.Helper()
	messages, err := u.engine.Store.Messages(u.chat.ID())
	u.must(err)
	var lines []string
	for _, m := range messages {
		lines = append(lines, strings.TrimSuffix(fmt.Sprint(m.Role, "/", m.Kind), "/")+": "+m.Text)
	}
	return strings.Join(lines, "\n")
}

func (u *user) must(err error) {
	u.Helper()
	if err != nil {
		u.Fatal(err)
	}
}

func (u *user) equal(got, want any) {
	u.Helper()
	if got != want {
		u.Errorf("got:\n%v\nwant:\n%v", got, want)
	}
}

// has checks that text holds the parts, in that order.
func (u *user) has(text string, parts ...string) {
	u.Helper()
	rest := text
	for _, part := range parts {
		var found bool
		if _, rest, found = strings.Cut(rest, part); !found {
			u.Fatalf("%q is missing or out of order in:\n%s", part, text)
		}
	}
}

func (u *user) lacks(text string, parts ...string) {
	u.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			u.Errorf("%q should not be in:\n%s", part, text)
		}
	}
}

// eventually is for what no event of the chat tells.
func (u *user) eventually(what string, done func() bool) {
	u.Helper()
	for deadline := time.Now().Add(patience); !done(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			u.Fatal("gave up waiting until", what)
		}
	}
}

func (u *user) worker() *worker {
	u.Helper()
	w, err := u.chat.Worker()
	u.must(err)
	return w.(*worker)
}
