//go:build unix

package e2e

import (
	"context"
	"io"
	"os/exec"
	"strings"
	"syscall"
	"testing"

	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/xpty"

	"hermes/e2e/modelserver"
)

// interview is hermes asking its questions in a terminal.
type interview struct {
	*process
	pty xpty.Pty
	// seen is how much of the output has been waited for.
	seen int
}

func (u *user) interview(words ...string) *interview {
	u.Helper()
	pty, err := xpty.NewPty(80, 24)
	if err != nil {
		u.Fatal(err)
	}
	ctx, cancel := context.WithTimeout(u.Context(), patience)
	u.Cleanup(func() { cancel(); pty.Close() })
	i := &interview{process: &process{user: u, cmd: exec.CommandContext(ctx, binary, words...)}, pty: pty}
	i.cmd.Dir, i.cmd.Env = u.dir, append([]string{"TERM=xterm-256color"}, u.env...)
	i.cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true}
	if err := pty.Start(i.cmd); err != nil {
		u.Fatal(err)
	}
	go io.Copy(&i.stdout, pty) //nolint:errcheck // it ends with the terminal
	return i
}

// answer waits for some text that is new, and then types.
func (i *interview) answer(question, keys string) {
	i.user.Helper()
	i.user.until("it shows "+question, func() bool {
		at := strings.Index(ansi.Strip(i.stdout.String())[i.seen:], question)
		if at >= 0 {
			i.seen += at + len(question)
		}
		return at >= 0
	})
	if _, err := io.WriteString(i.pty, keys); err != nil {
		i.user.Fatal(err)
	}
}

func TestSetupFindsALocalServer(t *testing.T) {
	u := newUser(t)
	u.write("~/.hermes/config.yaml", "# mine\n")
	i := u.interview("setup")
	i.answer("Running at "+u.model.URL, "\r")
	i.answer("32,000 tokens", "othml\r")
	i.answer("dangerous commands", "man\r")
	i.answer("[x] file", " \r")
	i.answer("Toolsets: all but file", "")
	i.exits(0)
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
	i := u.interview("model")
	i.answer("Which provider?", "custom end\r")
	i.answer("server's address", hosted.URL+"\r")
	i.answer("API key for", "wrong-key-12345\r")
	i.answer("Incorrect API key", "")
	u.equal(u.read("~/.hermes/config.yaml"), before)
	i.answer("API key for", "\x1b[200~right-key-12345 \x1b[201~\r")
	i.answer("Which model?", "unlisted-7b\r")
	i.answer("Model: unlisted-7b", "")
	u.lacks(i.exits(0).stdout+u.read("~/.hermes/config.yaml"), "key-12345")
	u.has(u.read("~/.hermes/.env"), "right-key-12345")

	hosted.Script(say("from the new one"))
	u.equal(u.run(0, "-z", "hello").stdout, "from the new one\n")
}

func TestLeavingAQuestionChangesNothing(t *testing.T) {
	u := newUser(t)
	before := u.read("~/.hermes/config.yaml")
	for _, leave := range []string{"\x03", "\x1b", ""} {
		for command, question := range map[string]string{"model": "Which provider?", "tools": "Which toolsets"} {
			i := u.interview(command)
			if i.answer(question, " "+leave); leave == "" {
				_ = i.cmd.Process.Signal(syscall.SIGTERM) // the exit code tells
			}
			i.answer("Cancelled.", "")
			out := i.exits(130).stdout
			u.equal(strings.LastIndex(out, ansi.ShowCursor) > strings.LastIndex(out, ansi.HideCursor), true)
		}
	}
	u.equal(u.read("~/.hermes/config.yaml"), before)
}
