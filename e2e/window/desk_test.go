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
	out, err := xvfb.StdoutPipe()
	if err != nil {
		t.Fatal(err)
	}
	d.start(xvfb)
	number, err := bufio.NewReader(out).ReadString('\n')
	if err != nil {
		t.Fatal("Xvfb named no display:", err)
	}
	d.env = append(d.env, "DISPLAY=:"+strings.TrimSpace(number))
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

// start runs a program, and all that it starts, until the test ends.
func (d *desk) start(cmd *exec.Cmd) {
	d.Helper()
	var stderr bytes.Buffer
	cmd.Stderr, cmd.WaitDelay = &stderr, 10*time.Second
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if err := cmd.Start(); err != nil {
		d.Fatal(err)
	}
	d.Cleanup(func() {
		_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGTERM)
		_ = cmd.Wait()
		if d.Failed() {
			d.Logf("%s printed:\n%s", cmd, &stderr)
		}
	})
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

// launch opens the window and waits for its new chat. More is added to config.yaml.
func (d *desk) launch(more string) {
	d.Helper()
	d.write("../.hermes/config.yaml", fmt.Sprintf("model: {default: test-model, provider: custom, base_url: %q}\n%s", d.model.URL, more))
	d.start(d.command("dbus-run-session", os.Getenv("HERMES_APP"), "desktop"))
	d.untilTitle("New chat - Hermes")
}

// preview opens the window and shows a site in its pane. The site is also the
// browser's proxy, which refuses everything, so that nothing else is reached.
func (d *desk) preview(site http.HandlerFunc) {
	d.Helper()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodConnect || r.URL.IsAbs() {
			w.WriteHeader(http.StatusBadGateway)
			return
		}
		site(w, r)
	}))
	d.Cleanup(server.Close)
	d.launch(fmt.Sprintf("browser: {executable: %q, args: ['--proxy-server=%s']}\n", os.Getenv("CHROME_BIN"), server.URL))
	d.send("/preview " + server.URL)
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

func (d *desk) untilTitle(start string) {
	d.Helper()
	var last string
	d.until("the focused window's title starts with "+start, func() bool {
		title, _ := d.command("xdotool", "getactivewindow", "getwindowname").CombinedOutput()
		if string(title) != last {
			last = string(title)
			d.Log("the title is", last)
		}
		return strings.HasPrefix(last, start)
	})
}

func (d *desk) press(keys string) { d.run("xdotool", "key", keys) }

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
