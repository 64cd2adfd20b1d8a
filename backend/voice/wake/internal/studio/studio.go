// Package studio makes many examples from one recording, as other throats, rooms
// and microphones would give it.
package studio

import (
	"math"
	"math/rand/v2"
	"slices"

	"hermes/backend/voice/wake/internal/head"
	"hermes/backend/voice/wake/internal/speech"
)

// A Take is something said, with no silence at its ends.
type Take struct {
	Sound []float32
	// If it is the phrase, that ends between Earliest and Latest samples into it.
	Earliest, Latest int
	// Before is other speech that leads up to it, and After follows it.
	Before, After []float32
}

// Studio records examples. It is for one goroutine.
type Studio struct {
	// Variety is how far voices are changed: 1 for other people, less for the same one.
	Variety float64
	// Backgrounds are long sounds, such as talk and music, that are heard at times.
	Backgrounds [][]float32

	rng    *rand.Rand
	mel    *speech.Mel
	stream *speech.Stream
}

// New returns a studio with no backgrounds.
func New(network *speech.Network, rng *rand.Rand, variety float64) *Studio {
	return &Studio{Variety: variety, rng: rng, mel: speech.NewMel(), stream: network.NewStream()}
}

// Where the windows of a wake end, in rows after the end of the phrase. Windows
// that end before unfinished have not heard enough to wake.
const unfinished, soonest, latest = -20, 8, 36

// Record returns a new variation of t.
func (s *Studio) Record(t Take) head.Example {
	throat := math.Exp(s.Variety * s.between(-0.16, 0.24))
	pace := math.Exp(s.Variety*s.between(-0.28, 0.06)+s.between(-0.1, 0.1)) / throat

	// The first window ends 0.4 s into the take, and the last 0.7 s after it.
	lead := Seconds(((speech.Warmup+head.Window)*0.08 - 0.4) * pace * throat)
	sound := make([]float32, lead+len(t.Sound)+Seconds(0.7*pace*throat))
	before := t.Before[max(len(t.Before)-lead, 0):]
	copy(sound[lead-len(before):], before)
	copy(sound[lead:], t.Sound)
	copy(sound[lead+len(t.Sound):], t.After)
	sound = Resample(sound, throat)
	s.place(sound, Power(t.Sound))

	// Stepping unevenly through the sound changes its rhythm and not its pitch.
	var rows []float32
	var earliestRow, latestRow int
	rhythm := s.wave(0.1+0.2*s.Variety, 0.05, 0.25)
	const run = 4 // rows at one pace
	for at, r := 0, 0; ; r += run {
		hop := int(speech.Hop * pace * (1 + rhythm(r)))
		if at+run*hop+speech.Frame > len(sound) {
			break
		}
		rows = s.mel.Append(rows, sound[at:], run, hop)
		heard := int(float64(at+speech.Frame/2)*throat) - lead
		if heard <= t.Earliest {
			earliestRow = r + run/2
		}
		if heard <= t.Latest {
			latestRow = r + run/2
		}
		at += run * hop
	}
	s.colour(rows)

	e := head.Example{Embeddings: slices.Clone(s.stream.Append(nil, rows)[speech.Warmup*speech.Size:])}
	e.No = e.Windows()
	if t.Latest > 0 {
		ending := func(row int) int { // counts the windows that end before row
			return min(max(row/speech.Rows-speech.Warmup-head.Window+1, 0), e.Windows())
		}
		e.No, e.To = ending(earliestRow+unfinished), ending(latestRow+latest)
		e.From = max(min(ending(earliestRow+soonest), e.To-head.Votes), 0)
	}
	return e
}

// place puts a voice of the given power in a room, at some distance from the microphone.
func (s *Studio) place(sound []float32, voice float64) {
	if s.rng.Float64() < 0.5 {
		Reverberate(s.rng, sound, s.between(0.15, 0.7), Decibels(s.between(-15, 1)))
	}
	if len(s.Backgrounds) > 0 && s.rng.Float64() < 0.4 {
		Mix(sound, Excerpt(s.rng, s.Backgrounds, len(sound)), voice/Decibels(s.between(7, 25)))
	}
	switch chance := s.rng.Float64(); {
	case chance < 0.35:
		Mix(sound, Noise(s.rng, len(sound)), voice/Decibels(s.between(6, 20)))
	case chance < 0.85:
		Mix(sound, Noise(s.rng, len(sound)), voice/Decibels(s.between(20, 50)))
	}
	Amplify(sound, Decibels(s.between(42, 78))/(voice+1))
}

// colour changes the spectrogram as a microphone does, and lets its formants and
// their strengths wander as no synthesiser's do.
func (s *Studio) colour(rows []float32) {
	var response, shifts, gains [speech.Bands]float64
	tilt, ripple, bass := s.between(-0.6, 0.6), s.wave(0.4, 0.15, 0.8), max(s.between(-1.5, 1.5), 0)
	shift, gain := s.wave(s.Variety, 0.1, 0.4), s.wave(0.4*s.Variety, 0.1, 0.6)
	for b := range response {
		response[b] = tilt*(float64(b)/speech.Bands*2-1) + ripple(b) - bass*math.Exp(-float64(b)/2)
		shifts[b], gains[b] = shift(b), gain(b)
	}
	shifting, swelling, stress := s.wave(1.2, 0.02, 0.2), s.wave(1.2, 0.05, 0.3), s.wave(0.5*s.Variety, 0.05, 0.25)
	for r := range len(rows) / speech.Bands {
		row := rows[r*speech.Bands:][:speech.Bands]
		old, shifted, swollen, stressed := [speech.Bands]float32(row), shifting(r), swelling(r), stress(r)
		for b := range row {
			from, part := math.Modf(min(max(float64(b)+shifts[b]*shifted, 0), speech.Bands-1.001))
			v := old[int(from)] + float32(part)*(old[int(from)+1]-old[int(from)])
			// Changes fade out towards silence, which is the same everywhere.
			row[b] = v + float32(response[b]+gains[b]*swollen+stressed)*min(max(v-speech.Silence, 0)/2, 1)
		}
	}
}

// wave returns a random sine of at most the given height, whose pace is in radians a step.
func (s *Studio) wave(height, slowest, fastest float64) func(int) float64 {
	height, pace, phase := s.between(0, height), s.between(slowest, fastest), s.between(0, 2*math.Pi)
	return func(i int) float64 { return height * math.Sin(pace*float64(i)+phase) }
}

func (s *Studio) between(low, high float64) float64 { return Between(s.rng, low, high) }

// Excerpt returns n samples from somewhere in one of the sounds, which are all longer.
func Excerpt(rng *rand.Rand, sounds [][]float32, n int) []float32 {
	sound := sounds[rng.IntN(len(sounds))]
	return sound[rng.IntN(len(sound)-n):][:n]
}
