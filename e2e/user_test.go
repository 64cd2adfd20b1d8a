package e2e

import (
	"bytes"
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"hermes/e2e/modelserver"
)

type (
	step = modelserver.Step
	args = map[string]any
)

func call(name string, a args) step { return step{Calls: []modelserver.Call{{Name: name, Args: a}}} }
func shell(command string) step     { return call("terminal", args{"command": command}) }
func say(text string) step          { return step{Text: text} }

// user is a person with a home folder, a project and a model server of their own.
type user struct {
	*testing.T
	model *modelserver.Server
	// home is HOME, and dir is where commands run.
	home, dir string
	env       []string
	stdin     string
	// within are the words that go before the program's, to run it in a place of the test's own.
	within []string
	// format is the api_mode that configure writes.
	format string
}

// newUser marks the test as parallel, and fails it if the server rejects a request.
func newUser(t *testing.T) *user {
	t.Helper()
	t.Parallel()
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
	home, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	u := &user{T: t, model: model, home: home, dir: filepath.Join(home, "project"), format: modelserver.ChatCompletions}
	u.env = []string{
		"HOME=" + home, "USERPROFILE=" + home, "HERMES_HOME=" + u.path("~/.hermes"), "HERMES_LOCAL_SERVERS=" + model.URL,
		"PATH=" + os.Getenv("PATH"), "SYSTEMROOT=" + os.Getenv("SYSTEMROOT"), "SHELL=/bin/sh",
	}
	u.write("notes.txt", "colour: red\n")
	u.configure("")
	return u
}

// configure writes a config.yaml that ends in its model section, followed by
// more. In more, $URL stands for the model server.
func (u *user) configure(more string) {
	text := "model:\n  default: test-model\n  provider: custom\n  base_url: $URL\n  api_mode: " + u.format + "\n" + more
	u.write("~/.hermes/config.yaml", strings.ReplaceAll(text, "$URL", u.model.URL))
}

func (u *user) path(name string) string {
	if rest, ok := strings.CutPrefix(name, "~/"); ok {
		return filepath.Join(u.home, rest)
	}
	return filepath.Join(u.dir, name)
}

func (u *user) write(name, text string) {
	u.Helper()
	if err := os.MkdirAll(filepath.Dir(u.path(name)), 0o700); err != nil {
		u.Fatal(err)
	}
	if err := os.WriteFile(u.path(name), []byte(text), 0o600); err != nil {
		u.Fatal(err)
	}
}

func (u *user) read(name string) string {
	u.Helper()
	data, err := os.ReadFile(u.path(name))
	if err != nil {
		u.Fatal(err)
	}
	return string(data)
}

func (u *user) exists(name string) bool {
	_, err := os.Stat(u.path(name))
	return err == nil
}

// lastRequest passes over the one for a title, which follows a turn in the terminal.
func (u *user) lastRequest() modelserver.Request {
	u.Helper()
	requests := slices.DeleteFunc(slices.Clone(u.model.Requests()), func(r modelserver.Request) bool { return strings.HasPrefix(r.System, "Name the conversation") })
	if len(requests) == 0 {
		u.Fatal("the model got no request")
	}
	return requests[len(requests)-1]
}

// history gives the latest request's messages as "role: text" lines.
func (u *user) history() string {
	u.Helper()
	var lines []string
	for _, m := range u.lastRequest().Messages {
		lines = append(lines, m.Role+": "+m.Text)
	}
	return strings.Join(lines, "\n")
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

// patience only keeps a hung test from blocking the others.
const patience = time.Minute

// until waits for something that another process does.
func (u *user) until(what string, done func() bool) {
	u.Helper()
	for start := time.Now(); !done(); time.Sleep(5 * time.Millisecond) {
		if time.Since(start) > patience {
			u.Fatal("gave up waiting until", what)
		}
	}
}

type process struct {
	user           *user
	cmd            *exec.Cmd
	stdout, stderr output
}

// output can be read while the process writes to it.
type output struct {
	mu   sync.Mutex
	text bytes.Buffer
}

func (o *output) Write(p []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.text.Write(p)
}

func (o *output) String() string {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.text.String()
}

func (u *user) start(words ...string) *process {
	u.Helper()
	ctx, cancel := context.WithTimeout(u.Context(), 5*patience) // a gateway lasts through many waits
	u.Cleanup(cancel)
	words = slices.Concat(u.within, []string{binary}, words)
	p := &process{user: u, cmd: exec.CommandContext(ctx, words[0], words[1:]...)}
	p.cmd.Dir, p.cmd.Env, p.cmd.Stdin = u.dir, u.env, strings.NewReader(u.stdin)
	p.cmd.Stdout, p.cmd.Stderr = &p.stdout, &p.stderr
	if err := p.cmd.Start(); err != nil {
		u.Fatal(err)
	}
	u.Cleanup(func() { _ = p.cmd.Wait() }) // or it might still write to its home while that is removed
	return p
}

type result struct{ stdout, stderr string }

// exits waits for the process and checks its exit code.
func (p *process) exits(code int) result {
	p.user.Helper()
	_ = p.cmd.Wait() // the exit code tells
	r := result{p.stdout.String(), p.stderr.String()}
	if got := p.cmd.ProcessState.ExitCode(); got != code {
		p.user.Fatalf("%q exited with %d, want %d\nstdout: %s\nstderr: %s", p.cmd.Args[1:], got, code, r.stdout, r.stderr)
	}
	return r
}

// run runs hermes and checks its exit code.
func (u *user) run(code int, words ...string) result {
	u.Helper()
	return u.start(words...).exits(code)
}

// ask runs a quiet query that the model answers with "ok", and returns the session id.
func (u *user) ask(query string, flags ...string) string {
	u.Helper()
	u.model.Script(say("ok"))
	r := u.run(0, append([]string{"chat", "-Q", "-q", query}, flags...)...)
	u.equal(r.stdout, "ok\n")
	return u.sessionID(r)
}

// resultOf returns what the model is told when it makes a call.
func (u *user) resultOf(call step, flags ...string) string {
	u.Helper()
	u.model.Script(call)
	u.ask("do it", flags...)
	return u.lastRequest().Last().Text
}

var sessionLine = regexp.MustCompile(`(?:^|\n)\nsession_id: (\d{8}_\d{6}_[0-9a-f]{6})\n$`)

func (u *user) sessionID(r result) string {
	u.Helper()
	match := sessionLine.FindStringSubmatch(r.stderr)
	if match == nil {
		u.Fatalf("stderr does not end in a blank line and the session id:\n%s", r.stderr)
	}
	return match[1]
}
