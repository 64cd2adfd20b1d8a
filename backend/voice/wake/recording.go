package wake

import (
	"errors"
	"math"
	"slices"

	"hermes/backend/voice/wake/internal/studio"
)

// unlike is the stock head's score under which a recording is of something else.
// It is far below a wake, since teaching is for voices that fail to wake.
const unlike = 0.01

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
	levels := studio.Levels(sound)
	sorted := slices.Sorted(slices.Values(levels))
	background, voice := sorted[len(sorted)/10], sorted[len(sorted)-5] // a click is shorter than five levels
	if voice < studio.Decibels(28) {
		return nil, errors.New("the recording is silent: check the microphone and its volume")
	}
	if voice < background*studio.Decibels(10) {
		return nil, errors.New("no voice stands out from the noise: come closer, or try somewhere quieter")
	}

	start, end := loudestStretch(levels, max(4*background, voice/studio.Decibels(30)))
	phrase := sound[start*studio.LevelSize : end*studio.LevelSize]
	clipped := 0
	for _, v := range phrase {
		if math.Abs(float64(v)) >= math.MaxInt16 {
			clipped++
		}
	}
	switch {
	case clipped > len(phrase)/20:
		return nil, errors.New("the recording is distorted: move back, or turn the microphone down")
	case len(phrase) < studio.Seconds(0.35):
		return nil, errors.New(`that was too short to be "Hey Hermes"`)
	case len(phrase) > studio.Seconds(1.8):
		return nil, errors.New(`that was too long: say only "Hey Hermes", at your usual pace`)
	case max(levels[0], levels[len(levels)-1]) > voice/studio.Decibels(10) && (start == 0 || end == len(levels)):
		return nil, errors.New("the words were cut off: leave a moment before and after them")
	}
	if score, _ := m.NewDetector(nil, 1).Feed(slices.Concat(clip, make([]int16, studio.Seconds(0.5)))); score < unlike {
		return nil, errors.New(`that did not sound like "Hey Hermes"`)
	}
	return phrase, nil
}

// loudestStretch finds the run of levels above least that has the most energy.
// A run goes on over a pause between words, but not to a click or a breath further off.
func loudestStretch(levels []float64, least float64) (start, end int) {
	const pause = 20 // 0.4 s
	var from, last int
	var energy, most float64
	for i, level := range levels {
		if level < least {
			continue
		}
		if energy == 0 || i-last > pause {
			from, energy = i, 0
		}
		if last, energy = i, energy+math.Sqrt(level); energy > most {
			start, end, most = from, i+1, energy
		}
	}
	return start, end
}
