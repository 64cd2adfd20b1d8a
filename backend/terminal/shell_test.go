//go:build unix

package terminal

import (
	"context"
	"errors"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"pgregory.net/rapid"
)

func TestDirectoryAndExportsLast(t *testing.T) {
	d := newDesk(t)
	d.env = append(d.env, "OLD=1", "odd:name=1")
	d.output(`mkdir "a b" && cd "a b" && export A=1 && B=2 && unset OLD`)
	d.equal(d.Dir(), d.path("a b"))
	d.equal(d.output(`echo "$PWD A=$A B=$B OLD=${OLD-unset}"; env | grep ^odd`), d.path("a b")+" A=1 B= OLD=unset\nodd:name=1")
	d.equal(d.output("cd -"), d.root)
	d.equal(d.Exports()["A"], "1")
}

func TestStateLastsHoweverTheCommandEnds(t *testing.T) {
	for ending, code := range map[string]int{
		"exit 3":                      3,
		"set -euo pipefail; false; :": 1,
		"trap 'echo bye' EXIT":        0,
		"set -aCx; IFS=0; true":       0,
		"exec >/dev/null 2>&1":        0,
		"printf() { :; }; (exit 9)":   9,
		"PATH=; no-such-program":      127,
		"\nif then":                   2,
	} {
		d := newDesk(t)
		o := d.finish(Command{Text: "mkdir sub; cd sub; export A=1; " + ending})
		if got := d.output("echo $A $PWD"); o.ExitCode != code || got != "1 "+d.path("sub") {
			t.Errorf("%q: exit code %d, and then %q", ending, o.ExitCode, got)
		}
		if strings.Contains(text(o.Output), "__hermes") {
			t.Errorf("%q shows our script: %s", ending, text(o.Output))
		}
	}
}

func TestShellThatIsReplacedOrKilledChangesNothing(t *testing.T) {
	d := newDesk(t)
	d.output("export A=1")
	d.equal(d.output("export A=2; exec echo replaced"), "replaced")
	d.equal(d.finish(Command{Text: "export A=3; kill -KILL $$"}).ExitCode, 137)
	d.equal(d.output("echo $A"), "1")
}

func TestAnyValueSurvivesAsAnExport(t *testing.T) {
	d := newDesk(t)
	pieces := rapid.SampledFrom([]string{"a", " ", "\n", "\t", "\r", `\`, `\n`, `"`, "'", "$", "`", "~", "!", "%s", "é", "語", "\x01", "\x1b", "\x7f", "\xff"})
	rapid.Check(t, func(t *rapid.T) {
		value := strings.Join(rapid.SliceOfN(pieces, 1, 8).Draw(t, "pieces"), "")
		d.env = append(d.env[:2], "IN="+value, "LC_ALL="+rapid.SampledFrom([]string{"C", "C.UTF-8"}).Draw(t, "locale"))
		d.output(`export OUT="$IN"`)
		if exports := d.Exports(); exports["OUT"] != value || exports["IN"] != "" {
			t.Fatalf("%q became %q", value, exports)
		}
	})
}

func TestEnvironmentIsOnlyWhatIsGiven(t *testing.T) {
	t.Setenv("OPENAI_API_KEY", "made-up")
	d := newDesk(t)
	if env := d.output("env"); strings.Contains(env, "made-up") || strings.Contains(env, "__HERMES") {
		t.Errorf("the environment is %s", env)
	}
	d.env = append(d.env, "ADDED=later", "PAGER=less")
	d.equal(d.output("echo $ADDED $PAGER $GIT_PAGER $GIT_EDITOR"), "later cat cat true")
}

func TestDirIsForOneCommand(t *testing.T) {
	d := newDesk(t)
	d.must(os.Mkdir(d.path("sub"), 0o755))
	d.equal(text(d.finish(Command{Text: "pwd; cd /", Dir: "sub"}).Output), d.path("sub"))
	d.equal(d.Dir(), d.root)
	_, err := d.Run(t.Context(), Command{Text: "pwd", Dir: "missing"}, 0, nil)
	d.contains(err.Error(), "there is no directory")
}

func TestCommandIsNotRunInAnotherDirectory(t *testing.T) {
	d := newDesk(t)
	d.output("mkdir sub; cd sub")
	d.must(os.Remove(d.path("sub")))
	_, err := d.Run(t.Context(), Command{Text: "touch made"}, 0, nil)
	d.contains(err.Error(), "no longer exists")
	d.equal(d.output("pwd; ls"), d.root)
}

func TestNothingWaitsForInput(t *testing.T) {
	for _, pty := range []bool{false, true} {
		d := newDesk(t)
		o := d.finish(Command{Text: "cat; read -r a; (head -1 </dev/tty) 2>/dev/null; test -t 0; echo $?", PTY: pty})
		d.equal(text(o.Output), map[bool]string{false: "1", true: "0"}[pty])
	}
}

func TestOutputIsPlainAndInOrder(t *testing.T) {
	d := newDesk(t)
	var live strings.Builder
	o, err := d.Run(t.Context(), Command{Text: `echo one; echo two >&2; printf '\033[31mred\033[0m\n'`}, 0, func(s string) { live.WriteString(s) })
	d.must(err)
	d.equal(text(o.Output), "one\ntwo\nred")
	d.equal(live.String(), "one\ntwo\nred\n")
	d.contains(d.output("true\nno-such-program"), "line 2: no-such-program")
}

func TestLeftoverProcessDoesNotHoldTheCall(t *testing.T) {
	d := newDesk(t)
	o := d.finish(Command{Text: "sleep 100 & echo $! > pid; echo started"})
	d.equal(text(o.Output), "started")
	d.equal(o.Lingering, true)
	d.equal(d.finish(Command{Text: "true"}).Lingering, false)
	d.equal(running(d.pid("pid")), true)
	d.equal(d.KillAll(), 1)
	d.dies(d.pid("pid"))
}

func TestOutputThatIsReadLateIsStillWhole(t *testing.T) {
	d := newDesk(t)
	lag := sync.OnceFunc(func() {
		_ = os.WriteFile(d.path("go"), nil, 0o600)
		time.Sleep(2 * drainGrace)
	})
	j, err := startJob(launch{
		argv: []string{"sh", "-c", "echo one; until [ -e go ]; do sleep 0.01; done; echo two"}, dir: d.root, env: d.env,
		watch: func([]byte) { lag() },
	})
	d.must(err)
	j.begin()
	<-j.done
	d.equal(text(j.log), "one\ntwo")
}

func TestTimeout(t *testing.T) {
	d := newDesk(t)
	o, err := d.Run(t.Context(), Command{Text: "sleep 100"}, 20*time.Millisecond, nil)
	d.must(err)
	_, timedOut := errors.AsType[*TimeoutError](o.Stopped)
	d.equal(timedOut, true)
	d.equal(d.output("echo next"), "next")
}

func TestCancellationEndsEveryDescendant(t *testing.T) {
	for name, command := range map[string]string{
		"child":        `sleep 100 & echo $! > pid; echo ready; wait`,
		"ignores TERM": `trap '' TERM; sleep 100 & echo $! > pid; echo ready; wait`,
		"own group":    `set -m; sleep 100 >/dev/null 2>&1 & echo $! > pid; echo ready; wait`,
		"stopped":      `sleep 100 & kill -STOP $!; echo $! > pid; echo ready; wait`,
		"floods":       `yes & echo $! > pid; echo ready; wait`,
	} {
		t.Run(name, func(t *testing.T) {
			d := newDesk(t)
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			o, err := d.Run(ctx, Command{Text: command}, 0, func(string) {
				d.pid("pid")
				cancel()
			})
			d.must(err)
			d.equal(o.Stopped, context.Canceled)
			d.dies(d.pid("pid"))
		})
	}
}

func TestCancelledCallStartsNothing(t *testing.T) {
	d := newDesk(t)
	ctx, cancel := context.WithCancel(t.Context())
	d.opts.LoginPath = func() string { // a login shell that never answers
		cancel()
		<-t.Context().Done()
		return ""
	}
	_, err := d.Run(ctx, Command{Text: "true"}, 0, nil)
	d.equal(errors.Is(err, context.Canceled), true)
	_, err = d.Start(ctx, Command{Text: "true"}, Alerts{})
	d.equal(errors.Is(err, context.Canceled), true)
}

func TestFloodKeepsItsStartAndEnd(t *testing.T) {
	d := newDesk(t)
	log := d.finish(Command{Text: "echo first; yes | head -c 8000000; echo last"}).Output
	got := log.Text(1000)
	if !strings.HasPrefix(got, "first\ny\n") || !strings.HasSuffix(got, "y\nlast\n") || len(got) > 1100 {
		t.Errorf("got %q", got)
	}
	if held := cap(log.head) + cap(log.tail); held > 1<<20 {
		t.Errorf("the log holds %d bytes", held)
	}
}

func TestCommandsThatCannotStart(t *testing.T) {
	d := newDesk(t)
	_, err := d.Run(t.Context(), Command{Text: strings.Repeat("x", maxVariable+1)}, 0, nil)
	d.contains(err.Error(), "too long")
	_, err = d.Run(t.Context(), Command{Text: "echo \x00"}, 0, nil)
	d.contains(err.Error(), "NUL")
	d.Close()
	_, err = d.Run(t.Context(), Command{Text: "true"}, 0, nil)
	d.contains(err.Error(), "closed")
}

func TestCommandsLeaveNoFileOrDescriptor(t *testing.T) {
	d := newDesk(t)
	t.Setenv("TMPDIR", d.root)
	descriptors := func() int {
		entries, err := os.ReadDir("/dev/fd")
		d.must(err)
		return len(entries)
	}
	d.output("true")
	before := descriptors()
	for _, pty := range []bool{false, true} {
		d.finish(Command{Text: "true", PTY: pty})
		d.wait(d.start(Command{Text: "true", PTY: pty}, Alerts{}))
	}
	d.eventually("the descriptors are closed", func() bool { return descriptors() <= before })
	left, err := os.ReadDir(d.root)
	d.must(err)
	d.equal(len(left), 0)
}

func BenchmarkForegroundCommand(b *testing.B) {
	d := newDesk(b)
	d.env = os.Environ()
	for b.Loop() {
		d.finish(Command{Text: "echo hello"})
	}
}
