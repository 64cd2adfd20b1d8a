package wake

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"math/rand/v2"
	"slices"

	"hermes/backend/voice/wake/internal/head"
	"hermes/backend/voice/wake/internal/studio"
)

// Recordings is how many Teach takes.
const Recordings = 5

// CheckRecording tells the user what is wrong with a recording of the phrase, if
// anything. It should have a little silence at both ends.
func (m *Model) CheckRecording(clip []int16) error {
	_, err := m.phraseIn(clip)
	return err
}

// phraseIn returns the part of a good recording in which the user speaks.
func (m *Model) phraseIn(clip []int16) ([]float32, error) {
	if len(clip) < studio.Seconds(0.5) || len(clip) > studio.Seconds(10) {
		return nil, errors.New("a recording must last from half a second to ten seconds")
	}
	sound := studio.Floats(clip)
	levels := slices.Sorted(slices.Values(studio.Levels(sound)))
	background, peak := levels[len(levels)/10], levels[len(levels)-3]
	start, end := studio.Span(sound)
	clipped := 0
	for _, v := range clip[start:end] {
		if v >= math.MaxInt16-1 || v <= math.MinInt16+1 {
			clipped++
		}
	}
	switch {
	case peak < studio.Decibels(30):
		return nil, errors.New("the recording is silent: check the microphone and its volume")
	case peak < background*studio.Decibels(12):
		return nil, errors.New("no voice stands out from the noise: come closer, or try somewhere quieter")
	case clipped > (end-start)/20:
		return nil, errors.New("the recording is distorted: move back, or turn the microphone down")
	case end-start < studio.Seconds(0.35):
		return nil, errors.New(`that was too short to be "Hey Hermes"`)
	case end-start > studio.Seconds(1.8):
		return nil, errors.New(`that was too long: say only "Hey Hermes", at your usual pace`)
	}
	return sound[start:end], nil
}

// Teach returns the stock head adapted to the voice in the recordings. It takes
// a few seconds, and the same recordings give the same head.
func (m *Model) Teach(ctx context.Context, clips [][]int16) (*Head, error) {
	if len(clips) != Recordings {
		return nil, fmt.Errorf("teaching takes %d recordings, not %d", Recordings, len(clips))
	}
	anchors, err := fs.ReadFile(m.files, head.AnchorsFile)
	if err != nil {
		return nil, err
	}
	rng := rand.New(rand.NewPCG(1, 1))
	st := studio.New(m.network, rng, 0.3)
	var examples []head.Example
	for i, clip := range clips {
		phrase, err := m.phraseIn(clip)
		if err != nil {
			return nil, fmt.Errorf("recording %d: %w", i+1, err)
		}
		for range 24 {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			right := studio.Take{Sound: phrase, Earliest: len(phrase), Latest: len(phrase)}
			wrong := studio.Take{Sound: garble(rng, phrase)}
			if rng.IntN(2) == 0 {
				right.After, wrong.After = garble(rng, phrase), garble(rng, phrase)
			}
			examples = append(examples, st.Record(right), st.Record(wrong))
		}
	}
	return m.stock.Adapt(ctx, rng, examples, head.Plan{Rounds: 4, Steps: 50, Rate: 3e-4, Blur: 0.3, Hard: 0.05, Anchors: head.ParseAnchors(anchors)})
}

// garble makes something else out of the phrase, so that the head learns the
// words in this voice and not the voice or its microphone.
func garble(rng *rand.Rand, phrase []float32) []float32 {
	cut := int(float64(len(phrase)) * studio.Between(rng, 0.35, 0.55))
	backwards := slices.Clone(phrase)
	slices.Reverse(backwards)
	start, end := phrase[:cut], phrase[cut:]
	return [][]float32{start, end, backwards, slices.Concat(end, start), slices.Concat(start, start), slices.Concat(start, backwards[len(end):])}[rng.IntN(6)]
}
