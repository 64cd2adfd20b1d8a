package main

import (
	"log"
	"math/rand/v2"
	"slices"

	"hermes/backend/voice/wake/internal/studio"
)

// The kinds of trial.
const (
	clean   = "Woke, clean"
	noisy   = "Woke, 10 dB noise"
	echoing = "Woke, 10 dB noise and echo"
	french  = "Woke, said as in French"
	missed  = "Near misses accepted"
	human   = "Human speech"
	music   = "Music"
	reading = "Synthetic readings"
)

// A trial is a sound to play to a head.
type trial struct {
	kind, source string
	text         string // of a near miss
	noise        string // behind it, if any
	sound        []int16
	end          int // of the phrase, if nothing follows it
}

// trials returns a split's, which are the same each time.
func (l *lab) trials(p phrase, sp split) ([]trial, error) {
	s, err := l.script(p, sp)
	if err != nil {
		return nil, err
	}
	sounds, err := l.backgrounds(sp)
	if err != nil {
		return nil, err
	}
	trials, err := gather(voices(sp), func(v voice) ([]trial, error) { return l.voiceTrials(s, v, sounds) })
	if err != nil {
		return nil, err
	}
	for _, r := range recordings(sp) {
		sound, err := l.play(r)
		if err != nil {
			return nil, err
		}
		trials = append(trials, trial{kind: r.kind, source: r.pkg, sound: studio.Samples(sound)})
	}
	return trials, nil
}

func (l *lab) voiceTrials(s script, v voice, sounds backgrounds) ([]trial, error) {
	log.Println("preparing", v)
	rng := seeded(v.String() + "trials")
	wakes, rare, err := l.wakes(&s, v, 120)
	if err != nil {
		return nil, err
	}
	var trials []trial
	for _, take := range wakes {
		for _, kind := range []string{clean, noisy, echoing} {
			t := stage(rng, take, kind, sounds)
			t.source = v.String()
			trials = append(trials, t)
		}
	}
	for _, take := range rare {
		trials = append(trials, trial{kind: french, source: v.String(), sound: stage(rng, take, clean, sounds).sound})
	}

	misses, err := l.misses(&s, v, "listed", 4*len(s.misses), s.miss)
	if err != nil {
		return nil, err
	}
	for i, take := range misses {
		t := stage(rng, take, pick(rng, []string{clean, noisy}), sounds)
		t.kind, t.source, t.text = missed, v.String(), s.misses[i%len(s.misses)]
		trials = append(trials, t)
	}

	sentences, err := l.speak(v, s.times(v, "readings", 700, func(int) line { return s.sentence() }))
	var text []float32
	for _, sound := range sentences {
		text = append(append(text, sound...), make([]float32, studio.Seconds(0.3))...)
	}
	return append(trials, trial{kind: reading, source: v.String(), sound: studio.Samples(text)}), err
}

// stage puts a take between silences, at a usual loudness, in the conditions of a kind of trial.
func stage(rng *rand.Rand, take studio.Take, kind string, sounds backgrounds) trial {
	lead := studio.Seconds(studio.Between(rng, 1.8, 2))
	sound := slices.Concat(make([]float32, lead), take.Sound, take.After, make([]float32, studio.Seconds(0.8)))
	if kind == echoing {
		studio.Reverberate(rng, sound, 0.4, studio.Decibels(-3))
	}
	voice := studio.Power(sound[lead:][:len(take.Sound)])
	t := trial{kind: kind}
	if kind != clean {
		t.noise = addNoise(rng, sound, voice, sounds)
	}
	studio.Amplify(sound, studio.Decibels(studio.Between(rng, 50, 72))/voice)
	t.sound = studio.Samples(sound)
	if len(take.After) == 0 {
		t.end = lead + len(take.Sound)
	}
	return t
}

// addNoise mixes in a noise 10 dB under the power of a voice, and returns its name.
func addNoise(rng *rand.Rand, sound []float32, voice float64, sounds backgrounds) string {
	noises := [][]float32{studio.Noise(rng, len(sound)+1), sounds.babble, sounds.music}
	i := rng.IntN(len(noises))
	studio.Mix(sound, noises[i][rng.IntN(len(noises[i])-len(sound)):][:len(sound)], voice/studio.Decibels(10))
	return []string{"steady noise", "babble", "music"}[i]
}
