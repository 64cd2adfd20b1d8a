//go:build unix

package terminal

import (
	"os"
	"strings"
	"testing"
	"time"
)

// loginAs makes the desk a user's home, with a login shell that reads only .profile.
func (d *desk) loginAs(profile string) {
	d.must(os.WriteFile(d.path("shell"), []byte("#!/bin/sh\n. ./.profile; eval \"$4\"\n"), 0o755))
	d.must(os.WriteFile(d.path(".profile"), []byte(profile), 0o644))
	d.Setenv("HOME", d.root)
	d.Setenv("SHELL", d.path("shell"))
	d.Setenv("PATH", "/inherited:/bin")
	d.Setenv("TERM", "")
}

func TestLoginPathComesFirstUnlessStartedFromATerminal(t *testing.T) {
	d := newDesk(t)
	d.loginAs("printf 'PATH=/greeting'; PATH=/login:/bin")
	d.equal(LoginPath(""), "/login:/bin:/inherited")
	t.Setenv("TERM", "xterm")
	d.equal(LoginPath(""), "/inherited:/bin:/login")
}

func TestBashProfileReachesCommands(t *testing.T) {
	d := newDesk(t)
	t.Setenv("HOME", d.root)
	t.Setenv("SHELL", findDialect().argv[0])
	d.output(`mkdir tools; echo 'echo found' > tools/mine; chmod +x tools/mine; echo 'PATH=$HOME/tools:$PATH' > .profile`)
	d.opts.LoginPath = func() string { return LoginPath("") }
	d.equal(d.output("mine"), "found")
}

func TestLoginShellIsAskedOnceAndSeesNoKey(t *testing.T) {
	d := newDesk(t)
	const profile = `echo "key=$OPENAI_API_KEY" >> calls; PATH=/first`
	t.Setenv("OPENAI_API_KEY", "made-up")
	d.loginAs(profile)
	for range 2 {
		d.equal(LoginPath(d.path("cache")), "/first:/inherited:/bin")
	}
	d.loginAs(strings.Replace(profile, "first", "second", 1))
	d.equal(LoginPath(d.path("cache")), "/second:/inherited:/bin")
	calls, err := os.ReadFile(d.path("calls"))
	d.must(err)
	d.equal(string(calls), "key=\nkey=\n")
}

func TestLoginShellThatFailsOrHangs(t *testing.T) {
	d := newDesk(t)
	d.loginAs("exit 1")
	d.equal(LoginPath(""), "/inherited:/bin")
	d.loginAs("sleep 100")
	d.equal(askLoginPath(d.path("shell"), 20*time.Millisecond), "")
}
