//go:build linux

// Package window tests the real window on a virtual display, with real key
// presses. HERMES_APP names the desktop build; `make test` sets it.
package window

import (
	"bufio"
	"bytes"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"hermes/e2e/modelserver"
)

// The screen's width, and a point of it that the preview covers.
const screenWidth, paneX, paneY = 1280, 1000, 400

// desk is a display with a window manager, a home folder, a project and a model server.
type desk struct {
	testing.TB
	model     *modelserver.Server
	home, dir string
	display   string
	env       []string
}

func newDesk(t testing.TB) *desk {
	t.Helper()
	if os.Getenv("HERMES_APP") == "" {
		t.Skip("HERMES_APP is not set; run make test")
	}
	model, err := modelserver.Start()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(model.Close)
	home := t.TempDir()
	d := &desk{TB: t, model: model, home: home, dir: filepath.Join(home, "project")}
	d.env = []string{
		"HOME=" + home, "PATH=" + os.Getenv("PATH"), "SHELL=/bin/sh", "LANG=C.UTF-8", "NO_AT_BRIDGE=1",
		"HERMES_LOCAL_SERVERS=" + model.URL,
	}
	d.write("README", "A scratch project.\n")

	xvfb := d.command("Xvfb", "-displayfd", "1", "-screen", "0", fmt.Sprint(screenWidth, "x900x24"), "-nolisten", "tcp", "-noreset", "-fbdir", home)
	d.display = ":" + d.firstLine(xvfb)
	d.env = append(d.env, "DISPLAY="+d.display)
	d.start(d.command("openbox", "--startup", "touch managed")) // which it runs in the home
	d.until("the window manager runs", func() bool {
		_, err := os.Stat(filepath.Join(home, "managed"))
		return err == nil
	})
	return d
}

func (d *desk) command(name string, args ...string) *exec.Cmd {
	cmd := exec.Command(name, args...)
	cmd.Dir, cmd.Env = d.dir, d.env
	return cmd
}

// start runs a program, and all that it starts, until the test ends or stop is called.
func (d *desk) start(cmd *exec.Cmd) (stop func()) {
	d.Helper()
	var stderr bytes.Buffer
	cmd.Stderr, cmd.WaitDelay = &stderr, 10*time.Second
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if err := cmd.Start(); err != nil {
		d.Fatal(err)
	}
	stop = sync.OnceFunc(func() {
		_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGTERM)
		_ = cmd.Wait()
		if d.Failed() {
			d.Logf("%s printed:\n%s", cmd, &stderr)
		}
	})
	d.Cleanup(stop)
	return stop
}

// firstLine starts a program and returns what it prints first.
func (d *desk) firstLine(cmd *exec.Cmd) string {
	d.Helper()
	out, err := cmd.StdoutPipe()
	if err != nil {
		d.Fatal(err)
	}
	d.start(cmd)
	line, err := bufio.NewReader(out).ReadString('\n')
	if err != nil {
		d.Fatal(cmd, "printed nothing:", err)
	}
	return strings.TrimSpace(line)
}

func (d *desk) run(name string, args ...string) {
	d.Helper()
	if out, err := d.command(name, args...).CombinedOutput(); err != nil {
		d.Fatalf("%s %s: %v\n%s", name, args, err, out)
	}
}

func (d *desk) write(name, text string) {
	d.Helper()
	path := filepath.Join(d.dir, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		d.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		d.Fatal(err)
	}
}

// configure writes the config.yaml of the Hermes home with that name, adding more.
func (d *desk) configure(home, more string) {
	d.write("../"+home+"/config.yaml", fmt.Sprintf("model: {default: test-model, provider: custom, base_url: %q}\n%s", d.model.URL, more))
}

// launch opens the window and waits for its new chat.
func (d *desk) launch(more string) (quit func()) {
	d.Helper()
	d.configure(".hermes", more)
	quit = d.start(d.command("dbus-run-session", os.Getenv("HERMES_APP"), "desktop"))
	d.untilTitle("New chat - Hermes")
	return quit
}

// serve starts a site, and returns settings that also make it the browser's
// proxy, which refuses everything, so that nothing else is reached.
func (d *desk) serve(site http.HandlerFunc) (url, settings string) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodConnect || r.URL.IsAbs() {
			w.WriteHeader(http.StatusBadGateway)
			return
		}
		site(w, r)
	}))
	d.Cleanup(server.Close)
	return server.URL, fmt.Sprintf("browser: {executable: %q, args: ['--proxy-server=%s']}\n", os.Getenv("CHROME_BIN"), server.URL)
}

// preview opens the window and shows a site in its pane. WebKit queues keys apart from
// clicks, so a click that came before the site was asked for could overtake the command.
func (d *desk) preview(site http.HandlerFunc) {
	d.Helper()
	var asked atomic.Bool
	url, settings := d.serve(func(w http.ResponseWriter, r *http.Request) {
		asked.Store(true)
		site(w, r)
	})
	d.launch(settings)
	d.send("/preview " + url)
	d.until("the site is asked for", asked.Load)
	d.run("xdotool", "mousemove", strconv.Itoa(paneX), strconv.Itoa(paneY))
}

func (d *desk) until(what string, done func() bool) {
	d.Helper()
	for deadline := time.Now().Add(90 * time.Second); !done(); time.Sleep(100 * time.Millisecond) {
		if time.Now().After(deadline) {
			d.Fatal("gave up waiting until", what)
		}
	}
}

// tries does something that the window may not be ready for, until it has had its effect. Each try gets
// time, since one that takes effect after the next would get in the way of what follows.
func (d *desk) tries(what string, act func(), done func() bool) {
	d.Helper()
	var last time.Time
	d.until(what, func() bool {
		if time.Since(last) > 8*time.Second {
			act()
			last = time.Now()
		}
		return done()
	})
}

func (d *desk) title() string {
	title, _ := d.command("xdotool", "getactivewindow", "getwindowname").CombinedOutput()
	return strings.TrimSpace(string(title))
}

func (d *desk) untilTitle(start string) {
	d.Helper()
	var last string
	d.until("the focused window's title starts with "+start, func() bool {
		if title := d.title(); title != last {
			last = title
			d.Log("the title is", last)
		}
		return strings.HasPrefix(last, start)
	})
}

func (d *desk) press(keys string) { d.run("xdotool", "key", keys) }

// walks presses keys at a pace that a menu can follow.
func (d *desk) walks(keys ...string) func() {
	return func() { d.run("xdotool", append([]string{"key", "--delay", "300"}, keys...)...) }
}

func (d *desk) send(text string) {
	d.run("xdotool", "type", text)
	d.press("Return")
}

// turnRequests leaves out the requests for titles, which offer no tools.
func (d *desk) turnRequests() (requests []modelserver.Request) {
	for _, r := range d.model.Requests() {
		if len(r.Tools) > 0 {
			requests = append(requests, r)
		}
	}
	return requests
}
