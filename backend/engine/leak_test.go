//go:build linux

package engine

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"hermes/backend/chat"
	"hermes/e2e/modelserver"
)

// holdings are what a process can leak.
type holdings struct{ goroutines, descriptors, children int }

func hold() (h holdings) {
	files, _ := os.ReadDir("/proc/self/fd")
	threads, _ := filepath.Glob("/proc/self/task/*/children")
	for _, thread := range threads {
		ids, _ := os.ReadFile(thread)
		h.children += len(strings.Fields(string(ids)))
	}
	h.goroutines, h.descriptors = runtime.NumGoroutine(), len(files)
	return h
}

// alone hides that a test is a *testing.T, so that it does not run beside others, whose holdings it would count.
type alone struct{ testing.TB }

func TestTurnsLeakNothing(t *testing.T) { soak(t, 150) }

// soak runs turns of every kind, in a new chat for each ten, and never closes one: nor does a person.
func soak(t *testing.T, turns int) {
	const perChat, slack = 10, 12 // for connections that are kept alive, and what starts once
	u := newUser(alone{t}, "")
	work := []step{
		say("Hello."), run("echo one | cat"), call("read_file", args{"path": "notes.txt"}), call("search_files", args{"pattern": "red"}),
		call("write_file", args{"path": "new.txt", "content": "text"}), call("terminal", args{"command": "true", "background": true}),
		call("delegate_task", args{"goal": "turn 1"}), {Status: 400, Error: "refused"}, {Text: "Half ", Hold: true}, run("sleep 600"),
	}
	u.model.Respond(func(r modelserver.Request) step {
		var n int
		if _, err := fmt.Sscanf(r.Last().Text, "turn %d", &n); err != nil || len(r.Tools) == 0 {
			return say("Done.")
		}
		return work[n%len(work)]
	})
	// settled waits for what ends by itself.
	settled := func(within holdings) holdings {
		for start := time.Now(); ; time.Sleep(10 * time.Millisecond) {
			now := hold()
			if now.goroutines <= within.goroutines && now.descriptors <= within.descriptors && now.children <= within.children {
				return now
			} else if time.Since(start) > patience {
				t.Fatalf("the process holds %+v, and should hold at most %+v", now, within)
			}
		}
	}
	before := hold()
	for first := 0; first < turns; first += perChat {
		s := u.engine.NewChat(u.dir)
		for n := first; n < first+perChat; n++ {
			u.must(s.Send(chat.Input{Text: fmt.Sprint("turn ", n)}, "queue"))
			for range s.Watch(t.Context()) {
				state := s.State()
				if open := chat.OpenCalls(state.Messages); state.Draft.Text == "Half " || len(open) > 0 && strings.Contains(open[0].Args, "sleep") {
					u.must(s.Stop())
				} else if state.Activity.Status == chat.Idle && len(state.Activity.Agents) == 0 {
					break
				}
			}
		}
		s.Release()
		u.model.Reset()
	}
	after := settled(holdings{before.goroutines + slack, before.descriptors + slack, before.children})
	var heap runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&heap)
	t.Logf("before: %+v; after %d turns: %+v, and %d MiB of heap", before, turns, after, heap.HeapAlloc>>20)
}
