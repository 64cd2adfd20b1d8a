//go:build linux

package window

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"

	"hermes/e2e/modelserver"
)

func TestWorksOnInTheTrayAndCallsTheUserBack(t *testing.T) {
	s := newDesk(t).logIn()
	const key = "sk-test-4f9a1c27be805d36"
	s.write("../.hermes/.env", "OPENAI_API_KEY="+key)
	s.configure(".hermes", "approvals: {ask: ['touch *']}\n")
	s.startPanel()
	told := s.startNotifications()
	ended := s.open(s.app())
	s.untilTitle("New chat")
	s.untilTooltip("Hermes")

	s.model.Script(modelserver.Step{Text: "Seen at once."})
	s.send("/title a_b <i>c</i> & d")
	s.untilTitle("a_b")
	s.send("One")
	s.until("it has answered", func() bool { return len(s.turnRequests()) == 1 })
	s.untilTooltip("Hermes")

	asks := call("terminal", map[string]any{"command": "touch made"})
	asks.Text, asks.Hold = "Just a moment.", true
	s.model.Script(asks, modelserver.Step{Text: "Use <b>R&D</b> with " + key, Hold: true})
	s.send("Two")
	s.untilTooltip("Hermes is working")
	s.until("the model is asked", func() bool { return len(s.turnRequests()) == 2 })
	s.press("ctrl+n")
	s.untilTitle("New chat")
	s.press("alt+F4")
	s.untilHidden()
	s.model.Release()
	s.untilTooltip("Hermes needs you")
	s.until("it notifies", func() bool {
		return s.notifications() == 1 && strings.Contains(told(), "Needs your approval: touch made")
	})
	s.click(noteX, noteY)
	s.untilTitle("● a_b")
	s.until("the approval is taken", func() bool {
		s.press("ctrl+Return")
		return len(s.turnRequests()) == 3
	})

	s.turnAway()
	s.model.Release()
	s.until("it notifies again", func() bool {
		return s.notifications() == 1 && strings.Contains(told(), "Use &lt;b&gt;R&amp;D&lt;/b&gt; with [redacted secret]")
	})
	s.rightClick(noteX, noteY)
	s.until("it is dismissed", func() bool { return s.notifications() == 0 })
	if strings.Contains(told(), "Seen at once") || s.title() != "Letter" {
		t.Errorf("%q has the focus, and the notifications were:\n%s", s.title(), told())
	}

	const label = "a__b <i>c</i> & d"
	if got, want := s.menu(), []string{"Show Hermes", "New chat", label, "Wake word", "Quit"}; !slices.Equal(got, want) {
		t.Errorf("the menu has %q, want %q", got, want)
	}
	place := s.place()
	s.choose("New chat")
	s.untilTitle("New chat")
	s.press("alt+F4")
	s.untilHidden()
	s.choose(label)
	s.untilTitle("a_b")
	if got := s.place(); got != place {
		t.Errorf("the window was at %s and came back at %s", place, got)
	}
	s.choose("Quit")
	ended()
}

func TestStartsAtLoginAndFollowsAShortcutAndAPanelThatComesAndGoes(t *testing.T) {
	s := newDesk(t).logIn()
	const root = `my "files" 100% $HOME`
	home := "--home=" + filepath.Join(s.home, root)
	s.configure(root+"/profiles/work", "desktop: {start_at_login: true}\n")
	s.write("../toggle", fmt.Sprintf("exec '%s' desktop '%s' -p work --toggle", os.Getenv("HERMES_APP"), home))
	s.write("../.config/openbox/rc.xml", `<openbox_config xmlns="http://openbox.org/3.4/rc"><keyboard>
		<keybind key="A-F4"><action name="Close"/></keybind>
		<keybind key="F9"><action name="Execute"><command>sh toggle</command></action></keybind></keyboard></openbox_config>`)
	s.run("openbox", "--reconfigure")
	entries := func() []string {
		found, _ := filepath.Glob(filepath.Join(s.home, ".config", "autostart", "*.desktop"))
		return found
	}

	// With no tray, the close button quits.
	ended := s.open(s.app(home, "--profile=work", "--toggle"))
	s.untilTitle("New chat")
	s.until("there is an entry", func() bool { return len(entries()) == 1 })
	s.press("alt+F4")
	ended()

	stopPanel := s.startPanel()
	s.start(s.command("gio", "launch", entries()[0]))
	s.untilTooltip("Hermes (work)")
	s.untilHidden()

	s.press("F9")
	s.untilTitle("New chat")
	s.send("x")
	s.until("the page has the keys", func() bool { return len(s.turnRequests()) > 0 })
	s.turnAway()
	s.press("F9")
	s.until("it is in front again", func() bool { return strings.HasSuffix(s.title(), "Hermes") })
	s.send("y")
	s.until("the page has the keys again", func() bool { return len(s.turnRequests()) > 1 })
	s.run("xdotool", "keydown", "F9", "sleep", "0.3", "keyup", "F9") // which takes the focus meanwhile
	s.untilHidden()

	stopPanel()
	s.until("the window is back", s.shown)
	s.startPanel()
	s.untilTooltip("Hermes (work)")
	s.configure(root+"/profiles/work", "")
	s.until("the entry has gone", func() bool { return len(entries()) == 0 })
	s.tries("File, Quit is chosen", s.walks("F10", "Up", "Return"), func() bool { return s.item() == noItem })
}

func TestAHiddenStartNeedsATrayAndASignalQuits(t *testing.T) {
	s := newDesk(t).logIn()
	s.configure(".hermes", "")
	app := s.app("--hidden")
	ended := s.open(app)
	s.until("the window shows itself", func() bool { return strings.HasPrefix(s.title(), "New chat") && s.shown() })
	s.startPanel()
	s.untilTooltip("Hermes")
	if err := app.Process.Signal(syscall.SIGTERM); err != nil {
		t.Fatal(err)
	}
	ended()
}

func TestTheMenuSwitchesTheWakeWordOrSaysWhatIsMissing(t *testing.T) {
	s := newDesk(t).logIn()
	r := s.inRoom()
	s.configure(".hermes", "")
	s.startPanel()
	told := s.startNotifications()
	s.start(s.app("--hidden"))
	s.untilTooltip("Hermes")
	s.choose("Wake word")
	s.until("it says why not", func() bool { return s.notifications() == 1 && strings.Contains(told(), "wake word could not") })

	s.configure(".hermes", fmt.Sprintf("stt: {command: '%s {input_path}'}\n", sphinx))
	s.choose("Wake word")
	s.untilTooltip("Hermes is listening")
	s.until("the microphone is open and the complaint gone", func() bool { return r.InUse() && s.notifications() == 0 })
	s.choose("Wake word")
	s.untilTooltip("Hermes")
	s.until("the microphone is closed", func() bool { return !r.InUse() })
}

// BenchmarkTray measures the window while it is hidden and idle.
func BenchmarkTray(b *testing.B) {
	s := newDesk(b).logIn()
	s.configure(".hermes", "")
	s.startPanel()
	app := s.app("--hidden")
	s.start(app)
	s.untilTooltip("Hermes")
	time.Sleep(20 * time.Second)
	var memory, cpu float64
	measure := sync.OnceFunc(func() { memory, cpu = idle(app.Process.Pid) })
	for b.Loop() {
		measure()
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(memory, "idle-MiB")
	b.ReportMetric(cpu, "idle-%cpu")
}

// turnAway goes to another window. Nothing shows when Hermes has taken that in.
func (d *desk) turnAway() {
	d.otherWindow("Letter")
	time.Sleep(2 * time.Second)
}

// otherWindow opens a window of another program, which gets the focus.
func (d *desk) otherWindow(title string) xproto.Window {
	d.Helper()
	x, err := xgb.NewConnDisplay(d.display)
	if err != nil {
		d.Fatal(err)
	}
	d.Cleanup(x.Close)
	id, _ := xproto.NewWindowId(x)
	xproto.CreateWindow(x, 0, id, xproto.Setup(x).DefaultScreen(x).Root, 0, 0, 500, 400, 0, xproto.WindowClassInputOutput, 0, 0, nil)
	for name, value := range map[xproto.Atom]string{xproto.AtomWmName: title, xproto.AtomWmClass: "calc\x00Calc\x00"} {
		xproto.ChangeProperty(x, xproto.PropModeReplace, id, name, xproto.AtomString, 8, uint32(len(value)), []byte(value))
	}
	xproto.MapWindow(x, id)
	d.until(title+" has the focus", func() bool {
		_ = d.command("xdotool", "windowactivate", fmt.Sprint(id)).Run() // it fails until the window is managed
		return d.title() == title
	})
	return id
}
