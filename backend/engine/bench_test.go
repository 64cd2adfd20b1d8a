package engine

import (
	"testing"
	"time"

	"hermes/backend/chat"
)

// BenchmarkInterrupt measures the time from Stop until a watcher sees the chat
// idle. The aim is 200 ms at worst.
func BenchmarkInterrupt(b *testing.B) {
	command := func(text string) func(*user) { return func(u *user) { u.block(run(text)) } }
	for _, c := range []struct {
		name  string
		begin func(*user)
	}{
		{"reply", func(u *user) { u.hold("go", step{}) }},
		{"retry-wait", func(u *user) {
			u.start("go", step{Status: 429, Error: "slow down", Header: map[string]string{"Retry-After": "30"}})
			u.until("it waits", func(s chat.State) bool { return s.Activity.Wait != nil })
		}},
		{"approval", func(u *user) { u.start("go", flagged()); u.question() }},
		{"command", command("echo running; sleep 600")},
		{"command-ignoring-signals", command("trap '' INT TERM HUP; echo running; sleep 600")},
		{"command-flooding", command("yes")},
	} {
		b.Run(c.name, func(b *testing.B) {
			u := newUser(b, manual)
			var total, worst time.Duration
			for b.Loop() {
				u.use(u.engine.NewChat(u.dir))
				c.begin(u)
				start := time.Now()
				u.must(u.chat.Stop())
				u.idle()
				took := time.Since(start)
				total, worst = total+took, max(worst, took)
			}
			b.ReportMetric(0, "ns/op") // it would include starting the turn
			b.ReportMetric(total.Seconds()*1000/float64(b.N), "mean-ms")
			b.ReportMetric(worst.Seconds()*1000, "worst-ms")
		})
	}
}
