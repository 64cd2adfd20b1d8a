//go:build linux

package window

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/godbus/dbus/v5"
)

// The panel has only a tray, in the top left corner, and notifications come in the top right one.
const (
	iconX, iconY = 14, 14
	noteX, noteY = screenWidth - 100, 20

	watcher = "org.kde.StatusNotifierWatcher"

	panelSettings = `<channel name="xfce4-panel" version="1.0">
  <property name="configver" type="int" value="2"/>
  <property name="panels" type="array"><value type="int" value="1"/>
    <property name="panel-1" type="empty">
      <property name="position" type="string" value="p=6;x=0;y=0"/>
      <property name="position-locked" type="bool" value="true"/>
      <property name="size" type="uint" value="28"/>
      <property name="plugin-ids" type="array"><value type="int" value="1"/></property>
    </property>
  </property>
  <property name="plugins" type="empty"><property name="plugin-1" type="string" value="systray"/></property>
</channel>`

	dunstSettings = `[global]
origin = top-right
offset = 0x0
markup = full
mouse_left_click = do_action
mouse_right_click = close_current
[all]
summary = "*"
timeout = 0
`
)

// session is a desk with one bus for all its programs, as a real desktop has.
type session struct {
	*desk
	bus *dbus.Conn
}

func (d *desk) logIn() *session {
	d.Helper()
	address := d.firstLine(d.command("dbus-daemon", "--session", "--nofork", "--print-address"))
	d.env = append(d.env, "DBUS_SESSION_BUS_ADDRESS="+address)
	bus, err := dbus.Connect(address)
	if err != nil {
		d.Fatal(err)
	}
	d.Cleanup(func() { _ = bus.Close() })
	return &session{d, bus}
}

func (s *session) startPanel() (stop func()) {
	s.write("../.config/xfce4/xfconf/xfce-perchannel-xml/xfce4-panel.xml", panelSettings)
	stop = s.start(s.command("xfce4-panel", "--disable-wm-check", "--sm-client-disable"))
	s.until("there is a tray", func() (hosted bool) {
		s.property(watcher, "/StatusNotifierWatcher", watcher, "IsStatusNotifierHostRegistered", &hosted)
		return hosted
	})
	return stop
}

// startNotifications returns a function that gives dunst's account of all that it has shown.
func (s *session) startNotifications() (told func() string) {
	s.write("../dunstrc", dunstSettings)
	s.start(s.command("sh", "-c", `exec dunst -print -config "$HOME/dunstrc" >"$HOME/told"`))
	s.until("dunst runs", func() bool { return s.notifications() == 0 })
	return func() string {
		text, _ := os.ReadFile(filepath.Join(s.home, "told"))
		return string(text)
	}
}

// property leaves into alone if nobody is there to ask.
func (s *session) property(of string, path dbus.ObjectPath, face, name string, into any) {
	_ = s.bus.Object(of, path).Call("org.freedesktop.DBus.Properties.Get", dbus.FlagNoAutoStart, face, name).Store(into)
}

// notifications counts those on the screen.
func (s *session) notifications() int {
	count := ^uint32(0)
	s.property("org.freedesktop.Notifications", "/org/freedesktop/Notifications", "org.dunstproject.cmd0", "displayedLength", &count)
	return int(count)
}

// noItem is a name that nobody has. The bus would hang up on a call to an empty one.
const noItem = "no.item"

// item returns the bus name of the icon that the panel has.
func (s *session) item() string {
	var items []string
	s.property(watcher, "/StatusNotifierWatcher", watcher, "RegisteredStatusNotifierItems", &items)
	name, _, _ := strings.Cut(strings.Join(items, ""), "/")
	return cmp.Or(name, noItem)
}

func (s *session) untilTooltip(want string) {
	s.Helper()
	s.until("the icon's tooltip is "+want, func() bool {
		var tip []any
		s.property(s.item(), "/StatusNotifierItem", "org.kde.StatusNotifierItem", "ToolTip", &tip)
		return len(tip) == 4 && tip[2] == want
	})
}

// menu returns the labels of the items that can be chosen.
func (s *session) menu() (labels []string) {
	type item struct {
		ID         int32
		Properties map[string]any
		Children   []dbus.Variant
	}
	var revision uint32
	var root item
	_ = s.bus.Object(s.item(), "/StatusNotifierItem/menu").Call("com.canonical.dbusmenu.GetLayout", 0, 0, -1, []string{}).Store(&revision, &root)
	for _, child := range root.Children {
		var it item
		if child.Store(&it) == nil && it.Properties["enabled"] == true && it.Properties["visible"] != false {
			labels = append(labels, it.Properties["label"].(string))
		}
	}
	return labels
}

func (s *session) rightClick(x, y int) {
	s.run("xdotool", "mousemove", strconv.Itoa(x), strconv.Itoa(y), "click", "3")
}

// choose opens the icon's menu in the panel, and walks down to an item.
func (s *session) choose(label string) {
	s.Helper()
	s.until("the menu has "+label, func() bool { return slices.Contains(s.menu(), label) })
	pixel := s.screen()
	// Until the panel has loaded ours, it opens a menu of its own, which starts at the pointer.
	ours := func() bool { return pixel(6, 150) == white }
	shown := func() bool { return pixel(iconX+10, 34) == white }
	s.until("it is closed", func() bool { return !shown() })
	s.until("the menu opens", func() bool {
		s.rightClick(iconX, iconY)
		s.until("a menu opens", shown)
		opened := ours()
		if !opened {
			s.press("Escape")
			s.until("it closes", func() bool { return !shown() })
		}
		return opened
	})
	keys := slices.Repeat([]string{"Down"}, slices.Index(s.menu(), label)+1)
	s.run("xdotool", slices.Concat([]string{"key", "--delay", "50"}, keys, []string{"Return"})...)
}

func (d *desk) shown() bool { return d.place() != "" }

// place is empty unless the window is on the screen.
func (d *desk) place() string {
	geometry, _ := d.command("xdotool", "search", "--onlyvisible", "--name", "Hermes$", "getwindowgeometry").Output()
	return string(geometry)
}

func (d *desk) untilHidden() {
	d.Helper()
	d.until("the window has gone", func() bool { return !d.shown() })
}

// open starts the program, and returns a function that waits for it to end well.
func (d *desk) open(cmd *exec.Cmd) (untilEnded func()) {
	stop := d.start(cmd)
	return func() {
		d.Helper()
		d.until("the program has ended", func() bool {
			stat, _ := os.ReadFile(filepath.Join("/proc", strconv.Itoa(cmd.Process.Pid), "stat"))
			return strings.Contains(string(stat), ") Z ")
		})
		if stop(); !cmd.ProcessState.Success() {
			d.Error("it ended with", cmd.ProcessState)
		}
	}
}

func (d *desk) app(args ...string) *exec.Cmd {
	return d.command(os.Getenv("HERMES_APP"), append([]string{"desktop"}, args...)...)
}
