//go:build linux

package window

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"
)

// BenchmarkWindow compares the window with the empty one that EMPTY_APP names. The two take turns.
func BenchmarkWindow(b *testing.B) {
	d := newDesk(b)
	d.configure(".hermes", "")
	pixel := d.screen()
	open := func(program string) (took time.Duration, group int, quit func()) {
		d.until("the screen is clear", func() bool { return pixel(900, 200) == 0 })
		time.Sleep(time.Second) // for the last one's processes to end
		cmd, start := d.command("dbus-run-session", program, "desktop"), time.Now()
		for quit = d.start(cmd); !showsNewChat(pixel); time.Sleep(2 * time.Millisecond) {
			if time.Since(start) > time.Minute {
				b.Fatal(program, "showed no text field")
			}
		}
		return time.Since(start), cmd.Process.Pid, quit
	}
	d.run("xdotool", "mousemove", "0", "0")
	programs := [2]string{os.Getenv("HERMES_APP"), os.Getenv("EMPTY_APP")}
	for _, program := range programs {
		d.forget(program)
		_, _, quit := open(program)
		quit()
	}
	var starts [2][]time.Duration
	for b.Loop() {
		for i, program := range programs {
			took, _, quit := open(program)
			starts[i] = append(starts[i], took)
			quit()
		}
	}

	var memory, cpu, caret [2]float64
	for i, program := range programs {
		_, group, quit := open(program)
		time.Sleep(20 * time.Second)
		memory[i], caret[i] = idle(group)
		d.run("xdotool", "mousemove", "900", "200", "click", "1") // beside the text field
		time.Sleep(10 * time.Second)
		_, cpu[i] = idle(group)
		quit()
		d.run("xdotool", "mousemove", "0", "0")
	}
	b.ReportMetric(0, "ns/op")
	for unit, both := range map[string][2]float64{"start-ms": {median(starts[0]), median(starts[1])}, "idle-MiB": memory, "idle-%cpu": cpu, "caret-%cpu": caret} {
		b.ReportMetric(both[0], unit)
		b.ReportMetric(both[1], unit+"-empty")
	}
	b.ReportMetric(median(starts[0])/median(starts[1]), "start-ratio")
	b.ReportMetric(memory[0]/memory[1], "memory-ratio")
}

// forget drops a program from the page cache. As the linker leaves it there, the
// kernel maps all of it into each process, used or not.
func (d *desk) forget(program string) {
	d.run("sync", program)
	d.run("dd", "if="+program, "iflag=nocache", "count=0")
}

// idle waits, and returns a process group's memory and its share of a core meanwhile.
func idle(group int) (mib, percent float64) {
	const period = 20 * time.Second
	_, before := usage(group)
	time.Sleep(period)
	mib, after := usage(group)
	return mib, 100 * float64(after-before) / float64(period)
}

// median is in milliseconds.
func median(times []time.Duration) float64 {
	return slices.Sorted(slices.Values(times))[len(times)/2].Seconds() * 1000
}

// usage adds up a process group's proportional set size, in MiB, and its time on the processor.
func usage(group int) (pss float64, cpu time.Duration) {
	const tick = 10 * time.Millisecond
	processes, _ := filepath.Glob("/proc/[0-9]*")
	for _, dir := range processes {
		stat, _ := os.ReadFile(dir + "/stat")
		_, rest, _ := strings.Cut(string(stat), ") ")
		fields := strings.Fields(rest)
		if len(fields) < 13 || fields[2] != strconv.Itoa(group) {
			continue
		}
		var user, system time.Duration
		var kib float64
		maps, _ := os.ReadFile(dir + "/smaps_rollup")
		_, size, _ := strings.Cut(string(maps), "Pss:")
		_, _ = fmt.Sscan(fields[11]+" "+fields[12]+" "+size, &user, &system, &kib)
		pss, cpu = pss+kib/1024, cpu+(user+system)*tick
	}
	return pss, cpu
}
