//go:build unix

package e2e

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// BenchmarkLongTurn compares step 1,000 of a turn with an early step of one whose prompt makes its request as large.
func BenchmarkLongTurn(b *testing.B) {
	const early, late, window, most = 40, 1000, 30, 1.25 // the last leaves room for noise
	var first, long, padded []float64
	var size int64
	for b.Loop() {
		steps := timeSteps(b, "Go.", late)
		size = steps[late-window/2].bytes
		padding := strings.Repeat("a line of forty characters, or about it\n", int(size-steps[early-window/2].bytes)/41)
		for i, s := range timeSteps(b, padding, early)[early-window:] {
			first, long, padded = append(first, steps[early-window+i].ms), append(long, steps[late-window+i].ms), append(padded, s.ms)
		}
	}
	b.ReportMetric(float64(size)/1000, "request-kB")
	b.ReportMetric(median(first), "early-ms")
	b.ReportMetric(median(padded), "early-as-large-ms")
	if b.ReportMetric(median(long), "late-ms"); median(long) > most*median(padded) {
		b.Errorf("step %d takes %.1f ms for %d kB; an early one takes %.1f, and %.1f with as large a request", late, median(long), size/1000, median(first), median(padded))
	}
}

type timedStep struct {
	ms    float64
	bytes int64
}

// timeSteps runs a turn of commands. Its server reads no request, since that would take longer than making it.
func timeSteps(b *testing.B, prompt string, n int) (steps []timedStep) {
	var replied time.Time
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodPost {
			http.NotFound(w, r)
			return
		}
		size, _ := io.Copy(io.Discard, r.Body)
		if !replied.IsZero() {
			steps = append(steps, timedStep{time.Since(replied).Seconds() * 1000, size})
		}
		delta := fmt.Sprintf(`{"tool_calls":[{"index":0,"id":"c%d","function":{"name":"terminal","arguments":"{\"command\":\"seq %[1]d %d\"}"}}]}`, len(steps), len(steps)+40)
		if len(steps) == n {
			delta = `{"content":"Done."}`
		}
		replied = time.Now()
		fmt.Fprintf(w, "data: {\"choices\":[{\"delta\":%s,\"finish_reason\":\"stop\"}],\"usage\":{\"prompt_tokens\":%d}}\n\n", delta, size/4)
	}))
	defer server.Close()
	home := b.TempDir()
	settings := fmt.Sprintf("model: {default: m, provider: custom, base_url: %q, context_length: 2000000}\nagent: {max_turns: 0}", server.URL)
	must(b, os.WriteFile(filepath.Join(home, "config.yaml"), []byte(settings), 0o600))
	cmd := exec.Command(binary, "chat", "-Q", "--query-file", "-")
	cmd.Dir, cmd.Stdin = b.TempDir(), strings.NewReader(prompt)
	cmd.Env = []string{"HOME=" + home, "HERMES_HOME=" + home, "HERMES_LOCAL_SERVERS=" + server.URL, "PATH=" + os.Getenv("PATH"), "SHELL=/bin/sh"}
	if out, err := cmd.CombinedOutput(); err != nil || len(steps) != n {
		b.Fatalf("after %d steps: %v\n%s", len(steps), err, out)
	}
	return steps
}
