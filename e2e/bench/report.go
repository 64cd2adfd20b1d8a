package main

import (
	"errors"
	"fmt"
	"io"
	"runtime"
	"slices"
	"text/tabwriter"
	"time"
)

func ms(d time.Duration) float64 { return float64(d) / float64(time.Millisecond) }

func wall(s sample) float64    { return ms(s.wall) }
func cpu(s sample) float64     { return ms(s.cpu) }
func peak(s sample) float64    { return float64(s.peak) / (1 << 20) }
func request(s sample) float64 { return float64(s.firstRequest) / 1000 }

// percentile is 0 if there are no values.
func percentile(values []float64, p int) float64 {
	if len(values) == 0 {
		return 0
	}
	slices.Sort(values)
	return values[min(len(values)*p/100, len(values)-1)]
}

func over(samples []sample, figure func(sample) float64, p int) float64 {
	var values []float64
	for _, s := range samples {
		values = append(values, figure(s))
	}
	return percentile(values, p)
}

func (a *agent) oneShot() float64 { return over(a.shots, wall, 50) }

func (a *agent) step(p int) float64 {
	var gaps []float64
	for _, s := range a.tasks {
		for _, gap := range s.gaps {
			gaps = append(gaps, ms(gap))
		}
	}
	return percentile(gaps, p)
}

func (a *agent) highestPeak() float64 { return over(slices.Concat(a.shots, a.tasks), peak, 100) }

func printFigures(out io.Writer, agents []*agent, steps int) {
	fmt.Fprintf(out, "%s/%s, %d cores. Medians of %d one-shot runs, and of %d runs of %d steps.\n\n",
		runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), len(agents[0].shots), len(agents[0].tasks), steps)
	table := tabwriter.NewWriter(out, 0, 0, 3, ' ', 0)
	for _, a := range agents {
		fmt.Fprintf(table, "\t%s %s", a.name, a.version)
	}
	row := func(label string, figure func(*agent) float64) {
		fmt.Fprint(table, "\n", label)
		for _, a := range agents {
			fmt.Fprintf(table, "\t%.1f", figure(a))
		}
	}
	row("One-shot time, ms", (*agent).oneShot)
	row("One-shot CPU, ms", func(a *agent) float64 { return over(a.shots, cpu, 50) })
	row("One-shot memory, MiB", func(a *agent) float64 { return over(a.shots, peak, 50) })
	row("Tool step, ms", func(a *agent) float64 { return a.step(50) })
	row("Tool step, 95th percentile, ms", func(a *agent) float64 { return a.step(95) })
	row("All steps, time, ms", func(a *agent) float64 { return over(a.tasks, wall, 50) })
	row("Highest memory of any run, MiB", (*agent).highestPeak)
	row("First request, kB", func(a *agent) float64 { return over(a.shots, request, 50) })
	fmt.Fprint(table, "\n\n")
	_ = table.Flush()
}

// checkTargets skips a target whose figure or peer was not measured.
func checkTargets(out io.Writer, hermes, crush, codex *agent) (err error) {
	for _, t := range []struct {
		name, unit string
		got, limit float64
	}{
		{"One-shot time at most half of Crush's", "ms", hermes.oneShot(), crush.oneShot() / 2},
		{"Tool step at most a quarter of Codex's", "ms", hermes.step(50), codex.step(50) / 4},
		{"Peak memory under 45 MiB", "MiB", hermes.highestPeak(), 45},
	} {
		if t.got == 0 || t.limit == 0 {
			fmt.Fprintf(out, "%s: not measured.\n", t.name)
			continue
		}
		verdict := "met"
		if t.got >= t.limit {
			verdict, err = "MISSED", errors.New("a target was missed")
		}
		fmt.Fprintf(out, "%s: %s, with %.1f %s against a limit of %.1f.\n", t.name, verdict, t.got, t.unit, t.limit)
	}
	return err
}
