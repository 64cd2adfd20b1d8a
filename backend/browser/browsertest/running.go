package browsertest

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"hermes/backend/browser/chrome"
	"hermes/backend/browser/devtools"
)

// Running starts a browser as a user would for debugging, on a free port. It
// returns that port's address, and a session for acting as the browser's user.
func Running(t testing.TB) (address string, user *devtools.Session) {
	t.Helper()
	settings, profile := Settings(t), t.TempDir()
	executable, err := chrome.Find(settings.Executable)
	if err != nil {
		t.Fatal(err)
	}
	p, err := chrome.Start(t.Context(), chrome.Options{Executable: executable, Profile: profile, Args: append(settings.Args, "--remote-debugging-port=0")})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(p.Close)
	Eventually(t, "it names its port", func() bool {
		data, _ := os.ReadFile(filepath.Join(profile, "DevToolsActivePort"))
		port, _, whole := strings.Cut(string(data), "\n")
		address = "http://127.0.0.1:" + port
		return whole
	})
	return address, p.Root
}

// Eventually is Until for what no window reports.
func Eventually(t testing.TB, what string, reached func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !reached(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("gave up waiting until", what)
		}
	}
}
