//go:build linux

package window

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func (d *desk) read(name string) string {
	data, _ := os.ReadFile(filepath.Join(d.dir, name))
	return string(data)
}

// WebKit and the native menus see keys before the page does, which no browser test shows.
func TestTerminalAndEditorGetTheirKeys(t *testing.T) {
	d := newDesk(t)
	d.write("clip", "echo pasted é >pasted")
	d.write("a.txt", "one\r\n")
	d.write("../.shrc", "touch started")
	d.env = append(d.env, "ENV="+filepath.Join(d.home, ".shrc"))
	d.start(d.command("xclip", "-quiet", "-selection", "clipboard", "clip"))
	d.launch("")

	d.press("ctrl+grave")
	d.until("the shell starts", func() bool { _, err := os.Stat(filepath.Join(d.dir, "started")); return err == nil })
	d.until("a paste reaches the shell", func() bool {
		d.run("xdotool", "key", "ctrl+shift+v", "Return")
		return d.read("pasted") == "pasted é\n"
	})
	d.send("yes $(seq 30) | head -c 2000000; stty raw; echo >raw; head -c4 >keys; stty sane")
	d.until("the flood is over", func() bool { return d.read("raw") != "" })
	d.run("xdotool", "key", "ctrl+p", "ctrl+z", "ctrl+n", "ctrl+k")
	d.until("the shell gets the keys of the menus", func() bool { return d.read("keys") == "\x10\x1a\x0e\x0b" })

	d.run("xdotool", "key", "ctrl+grave", "ctrl+e")
	d.until("an edit is saved", func() bool {
		d.run("xdotool", "key", "Return", "ctrl+s") // Return opens the tree's first file, and then edits it
		return strings.HasPrefix(d.read("a.txt"), "\r\n")
	})
	d.run("xdotool", "key", "x", "ctrl+s")
	d.until("the key just before Ctrl+S is saved", func() bool { return strings.HasSuffix(d.read("a.txt"), "\r\nxone\r\n") })
	d.until("undo restores the file", func() bool {
		d.run("xdotool", "key", "ctrl+z", "ctrl+s")
		return d.read("a.txt") == "one\r\n"
	})
}

// WebKitGTK's own scroll bar would lie over the end of each row, and take the click.
func TestAButtonBesideAScrollBarGetsItsClick(t *testing.T) {
	d := newDesk(t)
	d.write("README", strings.Repeat("a line\n", 200))
	d.run("git", "init", "--quiet")
	d.launch("")
	d.press("ctrl+g")

	var width int
	geometry, _ := d.command("xdotool", "getactivewindow", "getwindowgeometry", "--shell").Output()
	_, size, _ := strings.Cut(string(geometry), "WIDTH=")
	if _, err := fmt.Sscan(size, &width); err != nil {
		t.Fatal(err)
	}
	d.until("the first row's Stage button is clicked", func() bool {
		d.run("xdotool", "getactivewindow", "mousemove", "--window", "%1", fmt.Sprint(width-18), "160", "sleep", "0.5", "click", "1")
		return d.read(".git/index") != ""
	})
}
