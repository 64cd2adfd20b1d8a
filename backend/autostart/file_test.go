//go:build !windows

package autostart

import (
	"encoding/xml"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"hermes/backend/config"
)

func entry(program, root string) Entry {
	return For(program, config.Home{Root: root, Dir: root, Profile: config.DefaultProfile})
}

func TestPathsStayWhole(t *testing.T) {
	e := entry(`/opt/my "apps"/hermes`, "/home/a\\b/$x 5% <&>\n")
	want := `Exec="/opt/my \\"apps\\"/hermes" "desktop" "--hidden" "--home=/home/a\\\\b/\\$x 5%% <&>\n" "--profile=default"`
	if text, _ := e.desktopFile(); !slices.Contains(strings.Split(text, "\n"), want) {
		t.Errorf("got:\n%s\nwant:\n%s", text, want)
	}
	var agent struct {
		Words []string `xml:"dict>array>string"`
	}
	text, _ := e.agentFile()
	if err := xml.Unmarshal([]byte(text), &agent); err != nil || !slices.Equal(agent.Words, e.command) {
		t.Errorf("launchd would run %q, %v", agent.Words, err)
	}
}

func TestAnEntryKeepsTheUsersEditsAndOtherHomesEntries(t *testing.T) {
	home := t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("XDG_CONFIG_HOME", "")
	set := func(e Entry, on bool) (path, text string) {
		t.Helper()
		if err := e.Set(on); err != nil {
			t.Fatal(err)
		}
		files, _ := filepath.Glob(filepath.Join(home, "*", "*", "*"))
		path = strings.Join(files, " and ")
		data, _ := os.ReadFile(path)
		return path, string(data)
	}
	path, text := set(entry("/bin/hermes", "/a"), true)
	edited := text + "X-GNOME-Autostart-enabled=false\n"
	if err := os.WriteFile(path, []byte(edited), 0o600); err != nil {
		t.Fatal(err)
	}
	set(entry("/bin/hermes", "/b"), false)
	if _, got := set(entry("/bin/hermes", "/a"), true); got != edited {
		t.Errorf("the entry became %q", got)
	}
	if _, got := set(entry("/moved/hermes", "/a"), true); !strings.Contains(got, "/moved/hermes") {
		t.Errorf("after a move the entry is %q", got)
	}
	if left, _ := set(entry("/bin/hermes", "/a"), false); left != "" {
		t.Error(left, "was left")
	}
}
