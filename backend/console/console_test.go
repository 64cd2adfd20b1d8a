//go:build unix

package console

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"go.uber.org/goleak"

	"hermes/backend/redact"
	"hermes/backend/terminal"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// A pane is a Console with real shells in an empty folder.
type pane struct {
	testing.TB
	*Console
	// ctx only keeps a hung test from blocking the others.
	ctx context.Context
	dir string
	env []string
}

func newPane(t testing.TB) *pane {
	t.Setenv("SHELL", "/bin/sh")
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	p := &pane{TB: t, Console: new(Console), ctx: ctx, dir: t.TempDir()}
	p.env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + p.dir, "PS1=ready>", "TMUX=outer"}
	t.Cleanup(func() { cancel(); p.Close() })
	return p
}

func (p *pane) must(err error) {
	p.Helper()
	if err != nil {
		p.Fatal(err)
	}
}

func (p *pane) shell() *viewer {
	p.Helper()
	tab, err := p.OpenShell(terminal.TTYOptions{Dir: p.dir, Env: p.env, Columns: 80, Rows: 24})
	p.must(err)
	v := p.view(tab.ID)
	v.until("ready>")
	return v
}

func (p *pane) tabsWhen(wanted func([]Tab) bool) []Tab {
	p.Helper()
	for tabs := range p.Tabs(p.ctx) {
		if wanted(tabs) {
			return tabs
		}
	}
	p.Fatal("the tabs never were as wanted")
	return nil
}

// A viewer does what the window's screen does.
type viewer struct {
	*pane
	Place
	text   []byte
	resets int
	// replayed counts the bytes that were marked as drawn before.
	replayed int
	inputs   chan Input
	chunks   chan Chunk
	leave    func()
}

func (p *pane) view(tab string) *viewer {
	v := &viewer{pane: p, Place: Place{Tab: tab}}
	v.connect()
	return v
}

// connect resumes where the viewer is. What was on its way to it is lost.
func (v *viewer) connect() {
	ctx, cancel := context.WithCancel(v.ctx)
	from, inputs, chunks, done := v.Place, make(chan Input, 1<<16), make(chan Chunk, 1<<16), make(chan error, 1)
	go func() { done <- v.Attach(ctx, from, inputs, func(c Chunk) { chunks <- c }) }()
	v.inputs, v.chunks, v.leave = inputs, chunks, func() { cancel(); v.must(<-done) }
}

func (v *viewer) run(command string) { v.inputs <- Input{Text: command + "\r"} }

func (v *viewer) draw() {
	v.Helper()
	select {
	case c := <-v.chunks:
		if c.Reset {
			v.text, v.resets = nil, v.resets+1
		}
		if c.Replay {
			v.replayed += len(c.Data)
		}
		v.text, v.Offset = append(v.text, c.Data...), c.End
		v.inputs <- Input{Drawn: c.End}
	case <-v.ctx.Done():
		v.Fatalf("the output stopped at %q", v.tail())
	}
}

func (v *viewer) tail() string { return string(v.text[max(0, len(v.text)-500):]) }

func (v *viewer) until(part string) {
	v.Helper()
	for !strings.Contains(v.tail(), part) {
		v.draw()
	}
}

func TestAShellHasATerminalOfTheViewersSize(t *testing.T) {
	p := newPane(t)
	v := p.shell()
	v.run(`echo "$TERM,$TMUX,$(stty size)."`)
	v.until("xterm-256color,,24 80.")
	v.inputs <- Input{Size: &Size{Columns: 1 << 30, Rows: -1}}
	v.run(`echo "$(stty size)."; exit 7`)
	v.until("2 1000.")
	tabs := p.tabsWhen(func(tabs []Tab) bool { return tabs[0].ExitCode != nil })
	if *tabs[0].ExitCode != 7 || tabs[0].Name != "sh" {
		t.Errorf("got %+v", tabs[0])
	}
}

func TestDroppedConnectionsLoseAndRepeatNothing(t *testing.T) {
	v := newPane(t).shell()
	const lines = 50_000 // less than a feed keeps
	v.run(fmt.Sprintf("seq %d; echo end$?", lines))
	for n := 1; !strings.Contains(v.tail(), "end0"); n++ {
		if v.draw(); n%3 == 0 {
			v.leave()
			v.connect()
		}
	}
	var want strings.Builder
	for n := 1; n <= lines; n++ {
		fmt.Fprintf(&want, "%d\r\n", n)
	}
	if !strings.Contains(string(v.text), "end$?\r\n"+want.String()+"end0") || v.resets > 0 {
		t.Errorf("got %d bytes and %d resets", len(v.text), v.resets)
	}
}

func TestAFloodIsPacedAndCanBeInterrupted(t *testing.T) {
	v := newPane(t).shell()
	v.run("yes")
	for v.Offset < 3*kept {
		v.draw()
	}
	// A viewer that stops drawing is sent no more than the window, and holds up no key.
	stuck := v.view(v.Tab)
	v.inputs <- Input{Text: "\x03"}
	v.until("ready>")
	v.run("echo calm$((1+1))")
	v.until("calm2")
	stuck.leave()
	size := 0
	for len(stuck.chunks) > 0 {
		size += len((<-stuck.chunks).Data)
	}
	if size > window+maxChunk {
		t.Errorf("a viewer that drew nothing was sent %d bytes", size)
	}
}

func TestALateViewerGetsTheModesOfOutputThatWasDropped(t *testing.T) {
	p := newPane(t)
	v := p.shell()
	v.run(`printf '\033[?1049h\033[?25;2004h\033[?25l'; yes é | head -c 1500000; echo end$?`)
	v.until("end0")
	late := p.view(v.Tab)
	late.until("end0")
	if start := regexp.MustCompile(`^\x1b\[\?1049h\x1b\[\?2004h\x1b\[\?25l\né\r\n`); !start.Match(late.text) || late.resets != 1 {
		t.Errorf("after %d resets it starts with %.40q", late.resets, late.text)
	}
	if len(late.text) > 2*kept+100 || late.replayed < kept-window-maxChunk {
		t.Errorf("it got %d bytes, of which %d as a replay", len(late.text), late.replayed)
	}
}

func TestClosingATabEndsAllThatItsShellStarted(t *testing.T) {
	p := newPane(t)
	v := p.shell()
	v.run(`mkfifo held; echo made$?; (trap '' HUP; exec sleep 600 >held) &`)
	v.until("made0")
	held, err := os.Open(filepath.Join(p.dir, "held"))
	p.must(err)
	defer held.Close()
	p.must(p.CloseTab(v.Tab))
	if n, _ := held.Read(make([]byte, 1)); n != 0 { // returns once sleep has gone
		t.Error("something wrote to the pipe")
	}
	if err := p.Attach(p.ctx, v.Place, nil, nil); !errors.Is(err, ErrNoTab) {
		t.Errorf("attaching gave %v", err)
	}
}

func TestWhatCannotBeOpenedSaysWhy(t *testing.T) {
	p := newPane(t)
	refused := func(dir, reason string) {
		t.Helper()
		if _, err := p.OpenShell(terminal.TTYOptions{Dir: dir}); err == nil || !strings.Contains(err.Error(), reason) {
			t.Errorf("got %v, want %q", err, reason)
		}
	}
	refused(filepath.Join(p.dir, "gone"), "there is no folder")
	for range maxShells {
		p.shell()
	}
	refused(p.dir, "close one first")
	p.Close()
	refused(p.dir, "is closed")
}

func TestAProcessTabIsMaskedAndReadOnly(t *testing.T) {
	p := newPane(t)
	const secret = "made-up-token-0123456789"
	secrets := new(redact.Masker)
	secrets.Add(secret)
	agent := terminal.NewShell(terminal.Options{Dir: p.dir, Env: func() []string { return p.env }})
	defer agent.Close()
	agent.OnStart(func(started *terminal.Process) { p.Show("chat", started, secrets) })
	process, err := agent.Start(p.ctx, terminal.Command{Text: "echo " + secret + `; read -r line; echo "got $line"; exit 4`}, terminal.Alerts{})
	p.must(err)

	v := p.view(process.ID)
	v.run("the user's")
	v.until(redact.Mark + "\r\n")
	p.must(process.Write(p.ctx, "the agent's\n"))
	v.until("got the agent's")
	tab := p.tabsWhen(func(tabs []Tab) bool { return tabs[0].ExitCode != nil })[0]
	if *tab.ExitCode != 4 || tab.Chat != "chat" || strings.Contains(tab.Name, secret) {
		t.Errorf("got %+v", tab)
	}
}

func BenchmarkFlood(b *testing.B) {
	const size = 8 << 20
	v := newPane(b).shell()
	b.SetBytes(size)
	for b.Loop() {
		v.text = nil
		v.run(fmt.Sprintf("yes 'a line of a build log, as long as they tend to be' | head -c %d; echo end$?", size))
		v.until("end0")
	}
}
