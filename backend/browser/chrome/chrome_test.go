package chrome

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
)

func TestEachSystemsUsualPlacesAreTried(t *testing.T) {
	env := func(name string) string {
		return map[string]string{"HOME": "/Users/ada", "LocalAppData": `C:\Local`}[name]
	}
	for system, wanted := range map[string][]string{
		"darwin":  {"/Applications/Google Chrome.app/Contents/MacOS/Google Chrome", "/Users/ada/Applications/Brave Browser.app/Contents/MacOS/Brave Browser"},
		"windows": {`C:\Local\Google\Chrome\Application\chrome.exe`, `C:\Local\Microsoft\Edge\Application\msedge.exe`},
		"linux":   {"google-chrome", "chromium", "microsoft-edge", "brave-browser"},
	} {
		for _, name := range wanted {
			if !slices.Contains(candidates(system, env), name) {
				t.Errorf("%s is not tried on %s", name, system)
			}
		}
	}
}

// install puts a script on an otherwise empty PATH.
func install(t *testing.T, dir, name, script string) string {
	if runtime.GOOS != "linux" {
		t.Skip("browsers are found by their names only on Linux")
	}
	t.Setenv("PATH", dir)
	path := filepath.Join(dir, name)
	if err := os.WriteFile(path, []byte("#!/bin/sh\n"+script), 0o700); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestFind(t *testing.T) {
	dir := t.TempDir()
	finds := func(configured, want string) {
		t.Helper()
		if got, err := Find(configured); got != want {
			t.Errorf("Find(%q) gave %q, %v; want %q", configured, got, err, want)
		}
	}
	other := install(t, dir, "my browser", "")
	if _, err := Find(""); !errors.Is(err, ErrNotFound) {
		t.Errorf("with none installed, got %v", err)
	}
	finds("", install(t, dir, "chromium-browser", "# stands for /snap/bin/chromium"))
	finds("", install(t, dir, "brave", ""))
	t.Setenv("HOME", dir)
	for _, configured := range []string{other, "my browser", "~/my browser"} {
		finds(configured, other)
	}
	finds(dir, "")
}

func TestABrowserThatCannotStartSaysWhy(t *testing.T) {
	home := t.TempDir()
	t.Setenv("HOME", home)
	broken, snap := install(t, home, "broken", "echo libnss3.so is missing >&2; exit 3"), install(t, home, "snapped", "exit 4 # /snap/bin/chromium")
	for want, o := range map[string]Options{
		"(exit status 3): libnss3.so is missing": {Executable: broken},
		"no display":                             {Executable: broken, Headed: true, Env: []string{"DISPLAY="}},
		"is a snap":                              {Executable: snap, Profile: home + "/.hermes/browser"},
		"exit status 4":                          {Executable: snap, Profile: home + "/hermes/browser"},
	} {
		if _, err := Start(t.Context(), o); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
