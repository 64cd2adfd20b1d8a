// Package chrome finds and starts a browser of the Chromium family.
package chrome

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"sync"
	"time"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"

	"hermes/backend/browser/devtools"
)

// Options say how to start a browser.
type Options struct {
	Executable string
	// Profile is the folder for its cookies and the like.
	Profile string
	// Headed gives it windows of its own.
	Headed bool
	Args   []string
	// Env is its whole environment, or nil for ours.
	Env []string
}

// flags keep the browser from talking to its maker, and from showing anything
// that nobody could answer, such as the system keyring's password prompt.
var flags = []string{
	"--remote-debugging-pipe", "--no-startup-window", "--no-first-run", "--no-default-browser-check",
	"--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-breakpad",
	"--disable-default-apps", "--disable-extensions", "--disable-client-side-phishing-detection", "--metrics-recording-only",
	"--disable-features=Translate,MediaRouter,OptimizationHints,AutofillServerCommunication,NetworkTimeServiceQuerying,BackForwardCache",
	"--password-store=basic", "--use-mock-keychain", "--disable-hang-monitor", "--hide-crash-restore-bubble",
	"--force-color-profile=srgb", "--allow-pre-commit-input",
	// These two services have no switch, so they get a port that nothing can listen on. Pages are not affected.
	"--gaia-url=http://127.0.0.1:0", "--component-updater=url-source=http://127.0.0.1:0",
}

// Process is a running browser. It listens on no port, and it exits when its
// pipe closes, so it cannot outlive this process even if that is killed.
type Process struct {
	*devtools.Conn
	cmd    *exec.Cmd
	exited chan struct{}
}

// Start returns once the browser answers. The context bounds only the start.
func Start(ctx context.Context, o Options) (*Process, error) {
	home, _ := os.UserHomeDir()
	if err := cmp.Or(checkSnap(o, home), checkDisplay(o, runtime.GOOS)); err != nil {
		return nil, err
	}
	cmd := exec.Command(o.Executable, append([]string{"--user-data-dir=" + o.Profile}, flags...)...)
	if !o.Headed {
		// Pages would otherwise be told that there is no mouse, and drop their hover styles.
		const mouse = "--blink-settings=primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4"
		cmd.Args = append(cmd.Args, "--headless=new", mouse)
	}
	if os.Geteuid() == 0 { // where it will not start otherwise
		cmd.Args = append(cmd.Args, "--no-sandbox")
	}
	var printed lastWords
	cmd.Args, cmd.Env, cmd.Stderr, cmd.WaitDelay = append(cmd.Args, o.Args...), o.Env, &printed, time.Second

	conn, err := startPiped(cmd)
	if err != nil {
		return nil, fmt.Errorf("cannot start %s: %w", o.Executable, err)
	}
	p := &Process{conn, cmd, make(chan struct{})}
	go func() {
		defer close(p.exited)
		_ = cmd.Wait()
		killFamily(cmd.Process) // now, before the group's id can pass to a stranger
		conn.Close()
	}()
	if err := devtools.Do(ctx, conn.Root, browser.GetVersion, cdp.Empty{}); err != nil {
		p.kill()
		if ctx.Err() != nil {
			return nil, fmt.Errorf("%s did not start: %w", o.Executable, err)
		}
		return nil, fmt.Errorf("%s ended as it started (%s): %s", o.Executable, cmd.ProcessState, &printed)
	}
	return p, nil
}

func startPiped(cmd *exec.Cmd) (*devtools.Conn, error) {
	commands, to, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer commands.Close()
	from, replies, err := os.Pipe()
	if err != nil {
		to.Close()
		return nil, err
	}
	defer replies.Close()
	conn := devtools.Pipe(from, to)
	if err = inherit(cmd, commands, replies); err == nil {
		err = cmd.Start()
	}
	if err != nil {
		conn.Close()
		return nil, err
	}
	return conn, nil
}

// Close lets the browser save its profile, and kills it if that takes too long.
func (p *Process) Close() {
	devtools.Send(p.Root, browser.Close, cdp.Empty{})
	select {
	case <-p.exited:
	case <-time.After(10 * time.Second):
		p.kill()
	}
}

func (p *Process) kill() {
	_ = p.cmd.Process.Kill()
	<-p.exited
}

// lastWords keeps the end of what a browser printed, which says why it would not start.
type lastWords struct {
	mu   sync.Mutex
	text []byte
}

func (w *lastWords) Write(p []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.text = append(w.text, p...)
	w.text = w.text[max(0, len(w.text)-600):]
	return len(p), nil
}

func (w *lastWords) String() string {
	w.mu.Lock()
	defer w.mu.Unlock()
	return strings.TrimSpace(string(w.text))
}
