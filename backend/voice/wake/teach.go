package wake

import (
	"context"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"slices"

	"hermes/backend/voice/wake/internal/head"
	"hermes/backend/voice/wake/internal/studio"
)

// Recordings is how many Teach takes.
const Recordings = 5

// sure is the log odds at which a taught head wakes by default. It has heard no
// near miss in this voice, so it must be surer than the stock head beside it.
const sure = 1.8

// Teach returns the stock head adapted to the voice in the recordings. It takes
// a few seconds, and the same recordings give the same head.
func (m *Model) Teach(ctx context.Context, clips [][]int16) (*Head, error) {
	if len(clips) != Recordings {
		return nil, fmt.Errorf("teaching takes %d recordings, not %d", Recordings, len(clips))
	}
	phrases := make([][]float32, len(clips))
	for i, clip := range clips {
		var err error
		if phrases[i], err = m.phraseIn(clip); err != nil {
			return nil, fmt.Errorf("recording %d: %w", i+1, err)
		}
	}
	data, err := fs.ReadFile(m.files, head.AnchorsFile)
	if err != nil {
		return nil, err
	}
	anchors, err := head.ParseAnchors(data)
	if err != nil {
		return nil, err
	}
	rng := rand.New(rand.NewPCG(1, 1))
	st := studio.New(m.network, rng, 0.3)
	var examples []head.Example
	for _, phrase := range phrases {
		for range 16 {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			right := studio.Take{Sound: phrase, Earliest: len(phrase), Latest: len(phrase)}
			wrong := studio.Take{Sound: garble(rng, phrase)}
			if rng.IntN(2) == 0 {
				right.After, wrong.After = runOn(rng, phrase), runOn(rng, phrase)
				right.Sound = hurried(rng, phrase)
				right.Earliest, right.Latest = len(right.Sound), len(right.Sound)
			}
			examples = append(examples, st.Record(right), st.Record(wrong))
		}
	}
	taught, err := m.stock.Adapt(ctx, rng, examples, head.Plan{Rounds: 4, Steps: 50, Rate: 3e-4, Blur: 0.3, Floor: 0.05, Anchors: anchors})
	if err != nil {
		return nil, err
	}
	taught.Calibrate(sure)
	return taught, nil
}

// garble makes something else out of the phrase, so that the head learns the
// words in this voice and not the voice or its microphone.
func garble(rng *rand.Rand, phrase []float32) []float32 {
	cut := int(float64(len(phrase)) * studio.Between(rng, 0.35, 0.55))
	backwards := reversed(phrase)
	start, end := phrase[:cut], phrase[cut:]
	return [][]float32{start, end, backwards, slices.Concat(end, start), slices.Concat(start, start), slices.Concat(start, backwards[len(end):])}[rng.IntN(6)]
}

// hurried shortens the end of the phrase, which is drawn out only before a pause.
// Overlapping pieces keep its pitch.
func hurried(rng *rand.Rand, phrase []float32) []float32 {
	piece := studio.Seconds(0.02)
	from, skip := int(float64(len(phrase))*studio.Between(rng, 0.5, 0.65)), int(float64(piece)*studio.Between(rng, 0.2, 3))
	sound := slices.Clone(phrase[:from])
	for at := from; at+skip+piece <= len(phrase); at += skip + piece {
		for i := range piece {
			fade := float32(i) / float32(piece)
			sound = append(sound, (1-fade)*phrase[at+i]+fade*phrase[at+skip+i])
		}
	}
	return sound
}

// runOn stands for a request in the same voice. It is backwards, or after a
// garbled start it could complete the phrase, and teach the head to refuse that.
func runOn(rng *rand.Rand, phrase []float32) []float32 {
	return reversed(phrase[:int(float64(len(phrase))*studio.Between(rng, 0.4, 0.8))])
}

func reversed(sound []float32) []float32 {
	sound = slices.Clone(sound)
	slices.Reverse(sound)
	return sound
}
