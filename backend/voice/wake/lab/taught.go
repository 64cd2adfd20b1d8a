package main

import (
	"fmt"
	"log"
	"slices"
	"time"

	"hermes/backend/voice/wake"
	"hermes/backend/voice/wake/internal/studio"
)

// measureTeaching teaches each single speaker of a split, and measures the
// head on that speaker's trials and on the human speech.
func (l *lab) measureTeaching(s split) error {
	model, err := loadModel()
	if err != nil {
		return err
	}
	trials, err := l.trials(heyHermes(), s)
	if err != nil {
		return err
	}
	for _, v := range voices(s) {
		if v.engine == "espeak" {
			continue
		}
		var clips [][]int16
		lines := make([]line, wake.Recordings)
		for i := range lines {
			lines[i] = line{Text: "hey hermes" + []string{".", "?"}[i%2], Speed: 0.9 + 0.06*float64(i), Pitch: 0.3 + 0.1*float64(i), Seed: i}
		}
		sounds, err := l.speak(v, lines)
		if err != nil {
			return err
		}
		for _, sound := range sounds {
			pause := make([]float32, studio.Seconds(0.5))
			clip := slices.Concat(pause, sound, pause)
			studio.Mix(clip, studio.Noise(seeded("room"), len(clip)), studio.Power(sound)/studio.Decibels(30))
			clips = append(clips, studio.Samples(clip))
		}
		start := time.Now()
		taught, err := model.Teach(l.ctx, clips)
		if err != nil {
			return fmt.Errorf("%s: %w", v, err)
		}
		log.Println("teaching took", time.Since(start).Round(time.Millisecond))

		fmt.Printf("\nTaught by %s\n", v)
		listen(model, taught, slices.DeleteFunc(slices.Clone(trials), func(t trial) bool { return t.source != v.String() && t.kind != human })).print()
	}
	return nil
}
