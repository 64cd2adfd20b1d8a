//go:build unix

package browser_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/systeminfo"

	"hermes/backend/browser"
	"hermes/backend/browser/browsertest"
	"hermes/backend/browser/devtools"
)

// processes lists the browser's own process and its helpers.
func processes(t *testing.T, b *browser.Browser) (pids []string) {
	root, err := b.Start(patient(t))
	must(t, err)
	all, err := devtools.Call(patient(t), root, systeminfo.GetProcessInfo, cdp.Empty{})
	must(t, err)
	for _, p := range all.ProcessInfo {
		pids = append(pids, fmt.Sprint(p.ID))
	}
	return pids
}

func allEnd(t *testing.T, pids []string) {
	t.Helper()
	if len(pids) < 2 {
		t.Fatal("the browser named only", pids)
	}
	browsertest.Eventually(t, "its processes have ended", func() bool {
		states, _ := exec.Command("ps", "-o", "state=", "-p", strings.Join(pids, ",")).Output() // it fails if there is none
		return strings.Trim(string(states), "Z \n") == ""
	})
}

// The test runs itself again as the owner, which kills itself.
func TestNothingIsLeftOfAKilledOrClosedRun(t *testing.T) {
	const reportFile = "HERMES_TEST_REPORT"
	if report := os.Getenv(reportFile); report != "" {
		b := browsertest.New(t)
		run(open(t, b, serve(t, nil), "/"), "onbeforeunload = e => e.preventDefault(); for (;;);")
		write(t, report, strings.Join(processes(t, b), " "))
		must(t, syscall.Kill(os.Getpid(), syscall.SIGKILL))
	}
	// The browser's sockets go here too, and their paths must be short.
	temp, err := os.MkdirTemp("/tmp", "") //nolint:usetesting // see above
	must(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(temp) })
	t.Setenv("TMPDIR", temp)
	profiles := func() []string {
		found, _ := filepath.Glob(temp + "/hermes-browser-*")
		return found
	}
	owner := exec.CommandContext(patient(t), os.Args[0], "-test.run=^"+t.Name()+"$")
	owner.Env = append(os.Environ(), reportFile+"="+temp+"/pids")
	fails(t, owner.Run(), "killed")
	pids, _ := os.ReadFile(temp + "/pids")
	allEnd(t, strings.Fields(string(pids)))
	abandoned := profiles()
	equal(t, len(abandoned), 1)

	first, second := browsertest.New(t), browsertest.New(t)
	running := append(processes(t, first), processes(t, second)...)
	equal(t, len(profiles()), 2)
	_, err = os.Stat(abandoned[0])
	equal(t, os.IsNotExist(err), true)
	first.Close()
	second.Close()
	allEnd(t, running)
	equal(t, len(profiles()), 0)
}
