package checkpoint

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"
)

// BenchmarkStep measures all that a checkpoint adds to a step which changes one file, among files of 4 kB.
func BenchmarkStep(b *testing.B) {
	for _, files := range []int{1000, 10_000} {
		r, n := newRig(b), 0
		for i := range files {
			r.write(fmt.Sprintf("%d/%d", i/20, i), fmt.Sprint(i, strings.Repeat("x", 4000)))
		}
		time.Sleep(100 * time.Millisecond) // files this new would be read again
		text := func() string { n++; return fmt.Sprint(n) }
		command := func() { r.command(func() { r.write("changed", text()) }) }

		b.Run(fmt.Sprint("first-command/", files), func(b *testing.B) {
			for b.Loop() {
				b.StopTimer()
				r.must(os.RemoveAll(r.keeper.Dir))
				b.StartTimer()
				command()
			}
		})
		b.Run(fmt.Sprint("command/", files), func(b *testing.B) {
			command()
			for b.Loop() {
				command()
			}
		})
		b.Run(fmt.Sprint("file-tool/", files), func(b *testing.B) {
			for b.Loop() {
				r.edit("chat", "changed", text())
			}
		})
	}
}
