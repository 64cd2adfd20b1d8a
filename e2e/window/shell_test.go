//go:build linux

package window

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"hermes/e2e/modelserver"
)

// resultOf has the model make a call in the open chat, and returns what it is told.
func (d *desk) resultOf(step modelserver.Step) string {
	d.Helper()
	before := len(d.turnRequests())
	d.model.Script(step, modelserver.Step{Text: "Done."})
	d.send("Go")
	d.until("the call has run", func() bool { return len(d.turnRequests()) == before+2 })
	return d.turnRequests()[before+1].Last().Text
}

func (d *desk) worksIn(dir string) {
	d.Helper()
	if got := d.resultOf(call("terminal", map[string]any{"command": "pwd"})); !strings.Contains(got, dir+`"`) {
		d.Errorf("pwd gave %s, want %s", got, dir)
	}
	d.untilTitle("Scripted title")
}

func (d *desk) click(x, y int) {
	d.run("xdotool", "mousemove", fmt.Sprint(x), fmt.Sprint(y), "click", "1")
}

func TestMenusASecondLaunchAndAnotherProfile(t *testing.T) {
	d := newDesk(t)
	d.configure(".hermes/profiles/work", "")
	d.launch("")
	d.worksIn(d.dir)

	d.tries("File, New chat opens one", d.walks("F10", "Down", "Return"), func() bool { return strings.HasPrefix(d.title(), "New chat") })
	d.worksIn(d.dir)

	second := d.command(os.Getenv("HERMES_APP"), "desktop")
	second.Dir = t.TempDir()
	if out, err := second.CombinedOutput(); err != nil {
		t.Fatalf("a second launch: %v\n%s", err, out)
	}
	d.untilTitle("New chat")
	d.worksIn(second.Dir)

	d.click(150, 857) // the profile's name
	d.tries("the profile's window opens", d.walks("w", "Return"), func() bool {
		_, err := os.Stat(filepath.Join(d.home, ".hermes", "profiles", "work", "hermes.db"))
		return err == nil
	})
	d.untilTitle("New chat")
}

func TestNamesTheWindowBehind(t *testing.T) {
	d := newDesk(t)
	id := d.otherWindow("Budget.ods")
	d.launch("")
	got := d.resultOf(call("read_window_below", map[string]any{}))
	if want := fmt.Sprintf(`"window":{"id":%d,"app":"Calc","title":"Budget.ods"`, id); !strings.Contains(got, want) || !strings.Contains(got, `"width":500`) {
		t.Errorf("got %s", got)
	}
}

func TestWorksOnADashboardAndReturnsToItAfterARestart(t *testing.T) {
	d := newDesk(t)
	const green = 0x00ff00
	site, settings := d.serve(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, `<body bgcolor="lime">`) })
	d.configure("far", settings)
	dashboard := d.command(os.Getenv("HERMES_BIN"), "dashboard", "--port", "0", "--no-open")
	dashboard.Dir, dashboard.Env = t.TempDir(), append(dashboard.Environ(), "HERMES_HOME="+filepath.Join(d.home, "far"))
	address := d.firstLine(dashboard)

	// Only the dashboard has a browser.
	const local = "browser: {executable: /nowhere}\n"
	quit := d.launch(local)
	d.worksIn(d.dir)
	d.click(80, 857) // "Local"
	d.inDialog(address)
	d.untilTitle("New chat")
	d.worksIn(dashboard.Dir)

	quit()
	d.launch(local)
	d.send("/preview " + site)
	pixel := d.screen()
	d.until("the page is on the screen", func() bool { return pixel(paneX, paneY)&0xf0f0f0 == green&0xf0f0f0 })
}
