package main

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"text/tabwriter"
	"time"

	"hermes/backend/voice/wake"
	"hermes/backend/voice/wake/internal/speech"
	"hermes/backend/voice/wake/internal/studio"
)

// The default of wake_word.sensitivity, and the samples in a microphone's usual delivery.
const sensitivity, delivery = 0.6, 320

func loadModel() (*wake.Model, error) { return wake.Load(os.DirFS(assetsDir)) }

// measure plays a split to the detector as the app runs it.
func (l *lab) measure(s split) error {
	model, err := loadModel()
	if err != nil {
		return err
	}
	trials, err := l.trials(heyHermes(), s)
	if err != nil {
		return err
	}
	r := listen(model, nil, trials)
	r.print()

	hiss := studio.Noise(seeded("room"), studio.Seconds(1800))
	studio.Amplify(hiss, studio.Decibels(40)/studio.Power(hiss))
	room := listen(model, nil, []trial{{kind: "room", sound: studio.Samples(hiss)}}).total("room")
	long := r.total(human, music, reading)
	fmt.Printf("\nFalse wakes: %d in %.1f hours\n", long.wakes, long.hours())
	fmt.Printf("CPU: %.2f%% of a core on speech, %.3f%% in a quiet room\n", r.total(human).load(), room.load())

	return errors.Join(
		target(r.total(clean).share() >= 95, "95% woken when clean"),
		target(r.total(noisy).share() >= 85, "85% woken in noise"),
		target(r.total(missed).share() < 5, "under 5% of near misses"),
		target(float64(long.wakes)/long.hours() <= 0.5, "at most 0.5 false wakes an hour"),
		target(long.hours() >= 4 && r.total(human).hours() >= 1, "four hours of sound, one of them human"),
		target(r.total(human).load() < 2 && room.load() < 0.5, "under 2% of a core on speech and 0.5% in silence"),
	)
}

func target(met bool, name string) error {
	if met {
		return nil
	}
	return fmt.Errorf("missed the target: %s", name)
}

// A tally sums up some trials.
type tally struct {
	trials, woken, wakes, samples int
	took                          time.Duration
}

func (t tally) plus(u tally) tally {
	return tally{t.trials + u.trials, t.woken + u.woken, t.wakes + u.wakes, t.samples + u.samples, t.took + u.took}
}

func (t tally) share() float64 { return 100 * float64(t.woken) / float64(t.trials) }
func (t tally) hours() float64 { return float64(t.samples) / speech.Rate / 3600 }
func (t tally) load() float64  { return 100 * t.took.Hours() / t.hours() }

type results struct {
	tallies  map[string]map[string]tally // by kind and source
	noises   map[string]tally            // of the noisy trials
	lags     []time.Duration
	accepted map[string]int // near misses
}

func listen(model *wake.Model, taught *wake.Head, trials []trial) results {
	r := results{tallies: map[string]map[string]tally{}, noises: map[string]tally{}, accepted: map[string]int{}}
	d := model.NewDetector(taught, sensitivity)
	for _, t := range trials {
		d.Reset()
		one, start := tally{trials: 1}, time.Now()
		for samples := range slices.Chunk(t.sound, delivery) {
			one.samples += len(samples)
			if _, woke := d.Feed(samples); !woke {
				continue
			}
			one.woken, one.wakes = 1, one.wakes+1
			if t.kind == missed {
				r.accepted[t.text]++
			} else if t.end > 0 {
				r.lags = append(r.lags, time.Duration(one.samples-t.end)*time.Second/speech.Rate)
			}
		}
		one.took = time.Since(start)
		if r.tallies[t.kind] == nil {
			r.tallies[t.kind] = map[string]tally{}
		}
		r.tallies[t.kind][t.source] = r.tallies[t.kind][t.source].plus(one)
		if t.kind == noisy {
			r.noises[t.noise] = r.noises[t.noise].plus(one)
		}
	}
	return r
}

func (r results) total(kinds ...string) (sum tally) {
	for _, kind := range kinds {
		for _, t := range r.tallies[kind] {
			sum = sum.plus(t)
		}
	}
	return sum
}

func (r results) print() {
	w := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	for _, kind := range []string{clean, noisy, echoing, french, missed, human, music, reading} {
		row := func(name string, t tally) {
			if kind == human || kind == music || kind == reading {
				fmt.Fprintf(w, "%s\t%d in %.2f h\n", name, t.wakes, t.hours())
			} else {
				fmt.Fprintf(w, "%s\t%d of %d\t%.1f%%\n", name, t.woken, t.trials, t.share())
			}
		}
		if len(r.tallies[kind]) > 1 {
			row(kind, r.total(kind))
			for _, source := range slices.Sorted(maps.Keys(r.tallies[kind])) {
				row("  "+source, r.tallies[kind][source])
			}
		} else if len(r.tallies[kind]) == 1 {
			row(kind, r.total(kind))
		}
		if kind == noisy {
			for _, noise := range slices.Sorted(maps.Keys(r.noises)) {
				row("  in "+noise, r.noises[noise])
			}
		}
	}
	w.Flush()
	if n := len(r.lags); n > 0 {
		slices.Sort(r.lags)
		fmt.Printf("Lag: %v, and from %v to %v nine times in ten\n", r.lags[n/2], r.lags[n/20], r.lags[n-1-n/20])
		fmt.Println("Accepted:", r.accepted)
	}
}
