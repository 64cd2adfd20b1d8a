//go:build unix

package e2e

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"hermes/backend/chat"
	"hermes/backend/recall"
	"hermes/backend/store"
	"hermes/e2e/modelserver"
)

// BenchmarkArchive compares a history of 100,000 messages with one of 1,000,000. The two take turns.
func BenchmarkArchive(b *testing.B) {
	model, err := modelserver.Start()
	must(b, err)
	defer model.Close()
	model.Respond(func(modelserver.Request) step { return say("Yes.") })
	archives := []archive{newArchive(b, 100_000, model.URL), newArchive(b, 1_000_000, model.URL)}

	for _, c := range []struct {
		name string
		// most is the target for the ratio of the times, if there is one.
		most float64
		run  func(archive) error
	}{
		{"rare", 3, finds("src/needle.go", needles)},
		{"rare-and-common", 3, finds("w0x w1x needle", needles)},
		{"either", 3, finds("needle OR thimble", needles)},
		{"absent", 3, finds("w0x thimble", 0)},
		{"common", 0, finds("w0x", 15)},
		{"list", 3, func(a archive) error { _, err := a.List(100); return err }},
		{"start", 1.25, archive.ask},
	} {
		b.Run(c.name, func(b *testing.B) {
			var times [2][]float64
			for b.Loop() {
				first := len(times[0]) % 2 // the second finds the caches warm
				for _, i := range []int{first, 1 - first} {
					start := cpuTime(b)
					must(b, c.run(archives[i]))
					times[i] = append(times[i], (cpuTime(b)-start).Seconds()*1000)
				}
			}
			small, large := median(times[0]), median(times[1])
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(small, "cpu-ms-100k")
			b.ReportMetric(large, "cpu-ms-1M")
			b.ReportMetric(large/small, "ratio")
			if c.most > 0 && large/small > c.most {
				b.Errorf("%.1f ms grew to %.1f; the target is at most %g times", small, large, c.most)
			}
		})
	}
}

// needles is how many chats of any archive mention src/needle.go.
const needles = 10

type archive struct {
	*store.Store
	b    *testing.B
	home string
}

// newArchive makes chats of 100 messages of 20 words, which are as unevenly common as those of a language.
func newArchive(b *testing.B, size int, modelURL string) archive {
	home := b.TempDir()
	must(b, os.WriteFile(filepath.Join(home, "config.yaml"), []byte("model: {default: test-model, provider: custom, base_url: '"+modelURL+"'}"), 0o600))
	db, err := store.Open(filepath.Join(home, "hermes.db"))
	must(b, err)
	b.Cleanup(func() { must(b, db.Close()) })
	zipf, chats := rand.NewZipf(rand.New(rand.NewPCG(1, 2)), 1.1, 1, 50_000), size/100
	for n := range chats {
		messages := make([]chat.Message, 100)
		for i := range messages {
			words := make([]string, 20)
			for j := range words {
				words[j] = "w" + strconv.FormatUint(zipf.Uint64(), 36) + "x"
			}
			messages[i] = chat.Message{Role: chat.User, Text: strings.Join(words, " ")}
		}
		if n%(chats/needles) == 0 {
			messages[50].Text += " w0x w1x src/needle.go"
		}
		must(b, db.Import(store.Foreign{Chat: chat.Conversation{ID: strconv.Itoa(n), Updated: int64(n)}, Messages: messages}))
	}
	start := cpuTime(b)
	must(b, recall.Index(b.Context(), db))
	fmt.Printf("indexed %d messages in %.1f s of CPU\n", size, (cpuTime(b) - start).Seconds())
	return archive{db, b, home}
}

// finds searches as the palette does.
func finds(query string, want int) func(archive) error {
	return func(a archive) error {
		s := recall.Search{Query: query, Limit: 15, Filter: store.Filter{Roles: []chat.Role{chat.User, chat.Assistant}}}
		hits, err := recall.Find(a.b.Context(), a.Store, s, strings.Clone)
		if err == nil && len(hits) != want {
			err = fmt.Errorf("%s: %d hits", query, len(hits))
		}
		return err
	}
}

// ask runs the program from its start to its exit, for one question.
func (a archive) ask() error {
	cmd := exec.CommandContext(a.b.Context(), binary, "-z", "Are you there?")
	cmd.Dir, cmd.Env = a.home, []string{"HOME=" + a.home, "HERMES_HOME=" + a.home, "PATH=" + os.Getenv("PATH")}
	return cmd.Run()
}

// cpuTime is that of this process and its finished children, which other work on the machine hardly changes.
func cpuTime(b *testing.B) (total time.Duration) {
	for _, who := range []int{syscall.RUSAGE_SELF, syscall.RUSAGE_CHILDREN} {
		var usage syscall.Rusage
		must(b, syscall.Getrusage(who, &usage))
		total += time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
	}
	return total
}

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }

func must(b *testing.B, err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}
