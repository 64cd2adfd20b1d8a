//go:build linux

package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"hermes/e2e/modelserver"
)

// BenchmarkSubagents has 100 subagents take 20 steps each, by turns reading a file and running a command.
func BenchmarkSubagents(b *testing.B) {
	const agents, steps, mostMiB = 100, 20, 150
	model, err := modelserver.Start()
	must(b, err)
	defer model.Close()
	home := b.TempDir()
	settings := fmt.Sprintf("model: {default: test-model, provider: custom, base_url: %q}\ndelegation: {max_concurrent_children: %d}", model.URL, agents)
	must(b, os.WriteFile(filepath.Join(home, "config.yaml"), []byte(settings), 0o600))
	dir := b.TempDir()
	must(b, os.WriteFile(filepath.Join(dir, "notes.txt"), []byte(strings.Repeat("a line of forty characters, or about it\n", 50)), 0o600))

	var pid, peak, completed atomic.Int64
	model.Respond(func(r modelserver.Request) step {
		taken := len(r.Messages) / 2
		switch {
		case r.UserText() == "Start" && taken == 0:
			return call("delegate_task", args{"tasks": slices.Repeat([]args{{"goal": "Work"}}, agents)})
		case r.UserText() == "Start":
			completed.Store(int64(strings.Count(r.Last().Text, `"completed"`)))
			peak.Store(max(peak.Load(), int64(1024*peakMiB(int(pid.Load())))))
			return say("Done.")
		case taken == steps:
			return say("Done.")
		case taken%2 == 0:
			return call("read_file", args{"path": "notes.txt", "offset": taken + 1})
		}
		return shell(fmt.Sprint("echo ", taken))
	})
	for b.Loop() {
		model.Reset()
		cmd := exec.Command(binary, "-z", "Start")
		cmd.Dir, cmd.Env = dir, []string{"HOME=" + dir, "HERMES_HOME=" + home, "HERMES_LOCAL_SERVERS=" + model.URL, "PATH=" + os.Getenv("PATH"), "SHELL=/bin/sh"}
		must(b, cmd.Start())
		pid.Store(int64(cmd.Process.Pid))
		if must(b, cmd.Wait()); completed.Load() != agents {
			b.Fatalf("%d subagents completed", completed.Load())
		}
	}
	mib := float64(peak.Load()) / 1024
	if b.ReportMetric(mib, "peak-MiB"); mib == 0 || mib > mostMiB {
		b.Errorf("the peak was %.0f MiB; the target is at most %d", mib, mostMiB)
	}
}
