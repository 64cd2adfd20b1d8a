//go:build unix

package e2e

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"hermes/e2e/botserver"
	"hermes/e2e/modelserver"
)

// BenchmarkGateway has 1,000 chats send three messages each at once, and kills the gateway when half are answered.
func BenchmarkGateway(b *testing.B) {
	const chats, mostMiB = 1000, 200
	words, first := []string{"one", "two", "three"}, 1000
	model, err := modelserver.Start()
	must(b, err)
	defer model.Close()
	model.Respond(echo)
	bot := botserver.Start("telegram")
	defer bot.Close()
	home := b.TempDir()
	settings := fmt.Sprintf("model: {default: test-model, provider: custom, base_url: %q}\ndisplay: {busy_input_mode: queue}", model.URL)
	must(b, os.WriteFile(filepath.Join(home, "config.yaml"), []byte(settings), 0o600))
	env := []string{"HOME=" + b.TempDir(), "HERMES_HOME=" + home, "HERMES_LOCAL_SERVERS=" + model.URL, "SHELL=/bin/sh", "TELEGRAM_ALLOW_ALL_USERS=true"}
	for name, value := range bot.Env() {
		env = append(env, name+"="+value)
	}
	replies := func(chat int) (texts []string) {
		for _, m := range bot.Messages(strconv.Itoa(first + chat)) {
			texts = append(texts, strings.TrimPrefix(m.Text, "Heard "))
		}
		return texts
	}
	// serve runs a gateway until so many messages are answered, and returns its peak memory.
	serve := func(wanted int) float64 {
		ctx, cancel := context.WithTimeout(b.Context(), 5*time.Minute)
		defer cancel()
		cmd := exec.Command(binary, "gateway")
		cmd.Env, cmd.Dir = env, b.TempDir()
		must(b, cmd.Start())
		for answered := 0; answered < wanted && ctx.Err() == nil; time.Sleep(50 * time.Millisecond) {
			answered = 0
			for chat := range chats {
				answered += len(slices.Compact(replies(chat)))
			}
		}
		peak := peakMiB(cmd.Process.Pid)
		must(b, cmd.Process.Kill())
		_ = cmd.Wait() // it was killed
		return peak
	}

	for _, word := range words {
		for chat := range chats {
			id := strconv.Itoa(first + chat)
			bot.Say(botserver.Post{Chat: id, User: id, Text: word})
		}
	}
	start, doubled := time.Now(), 0
	peak := max(serve(chats*len(words)/2), serve(chats*len(words)))
	for chat := range chats {
		got := replies(chat)
		if doubled += len(got) - len(words); !slices.Equal(slices.Compact(got), words) {
			b.Fatalf("chat %d got %q", chat, replies(chat))
		}
	}
	b.ReportMetric(time.Since(start).Seconds(), "seconds")
	b.ReportMetric(float64(doubled), "sent-twice")
	if b.ReportMetric(peak, "peak-MiB"); peak == 0 || peak > mostMiB {
		b.Errorf("the peak was %.0f MiB; the target is at most %d", peak, mostMiB)
	}
}

// peakMiB returns 0 where there is no /proc.
func peakMiB(pid int) float64 {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	_, rest, _ := strings.Cut(string(status), "VmHWM:")
	var kib float64
	_, _ = fmt.Sscan(rest, &kib)
	return kib / 1024
}
