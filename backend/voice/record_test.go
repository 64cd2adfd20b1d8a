package voice

import (
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"hermes/backend/voice/pcm"
)

// vowel is a buzz at a man's pitch.
func vowel(d time.Duration, size int) []int16 {
	samples := quiet(d)
	for i := range samples {
		samples[i] = int16(size * (i%128 - 64) / 64)
	}
	return samples
}

func quiet(d time.Duration) []int16 { return make([]int16, pcm.Count(d)) }

// gather returns how long the speech is that a recording finds in a sound, under noise.
func gather(t *testing.T, noise float64, parts ...[]int16) time.Duration {
	random, band := rand.New(rand.NewPCG(1, 2)), newVoiceBand()
	c := capture{arrived: make(chan struct{})}
	var u utterance
	for samples := range slices.Chunk(slices.Concat(quiet(time.Second), slices.Concat(parts...), quiet(7*time.Second)), 1280) {
		for i := range samples {
			samples[i] += int16(noise * random.NormFloat64())
		}
		c.add(frame{samples: samples, end: len(u.samples) + len(samples), voice: band.loudness(samples)})
		if u.add(c.recent[len(c.recent)-1], true); u.over(time.Second) {
			return u.speech(false).Duration()
		}
	}
	t.Fatal("the recording never ended")
	return 0
}

func TestDictationKeepsWordsThatPassForNoise(t *testing.T) {
	var u utterance
	floor := 900.0
	for _, loudness := range []float64{900, 900, 900, 20, 900, 100, 100, 100} { // it begins at once, and trails off
		floor = min(floor, loudness)
		u.add(frame{samples: quiet(margin), voice: loudness, floor: floor}, true)
	}
	if got := u.speech(true).Duration(); got != 8*margin {
		t.Error(got)
	}
}

func TestTheRequestIsToldFromTheWakeWord(t *testing.T) {
	// Each frame is its loudness, and the wake comes after the fifth.
	for name, c := range map[string]struct {
		frames []float64
		// first is the loudness that the recording starts with, or 0 if no request has begun.
		first int16
	}{
		"the phrase alone":         {[]float64{3000, 3500, 3000, 20, 150, 90, 10}, 0},
		"noticed before its end":   {[]float64{3000, 3500, 3000, 3000, 3000, 2500, 2000, 10}, 0},
		"a word of one frame":      {[]float64{3000, 3700, 260, 1, 20, 1600, 25}, 260},
		"a word before the wake":   {[]float64{1400, 21, 2100, 2400, 62, 2700, 3400}, 21},
		"no gap between the words": {[]float64{3001, 3002, 3003, 3003, 3003, 3000, 3000, 3000, 3000, 3000, 3000, 3000}, 3003},
	} {
		u, wakeWord := utterance{}, tail{wake: 5 * 1280}
		for i, loudness := range c.frames {
			wakeWord.pass(frame{samples: slices.Repeat([]int16{int16(loudness)}, 1280), end: (i + 1) * 1280, voice: loudness}, &u)
		}
		if got := append(u.speech(false).Samples, 0)[0]; got != c.first {
			t.Errorf("%s: it starts with %d", name, got)
		}
	}
}

func TestOnlyTheWakeWordIsTakenOffARequest(t *testing.T) {
	for heard, want := range map[string]string{
		"Hey, Hermès! Go.": "Go.", "...ermes": "", "Hermes, -5 plus 3": "-5 plus 3", "重启 Hermes 吧": "重启 Hermes 吧", "Hermes's log": "Hermes's log",
	} {
		if got := address.ReplaceAllString(heard, ""); got != want {
			t.Errorf("%q became %q", heard, got)
		}
	}
}

func TestWhereSpeechBeginsAndEnds(t *testing.T) {
	const ms = time.Millisecond
	loud := chime(true).Samples
	for i := range loud {
		loud[i] *= 3
	}
	for _, noise := range []float64{0, 20, 1000} {
		for name, c := range map[string]struct {
			sound [][]int16
			want  time.Duration
		}{
			"nothing":           {nil, 0},
			"the chime":         {[][]int16{loud}, 0},
			"a short word":      {[][]int16{vowel(200*ms, 4000)}, 200 * ms},
			"a pause for words": {[][]int16{vowel(600*ms, 4000), quiet(700 * ms), vowel(600*ms, 3000)}, 1900 * ms},
			"a second speech":   {[][]int16{vowel(600*ms, 4000), quiet(1300 * ms), vowel(600*ms, 4000)}, 600 * ms},
			"a distant voice":   {[][]int16{vowel(600*ms, 9000), vowel(3000*ms, 500)}, 600 * ms},
		} {
			got := gather(t, noise, c.sound...)
			if c.want == 0 && got != 0 || c.want > 0 && (got < c.want+margin || got > c.want+3*margin) {
				t.Errorf("%s, under noise of %v: %v", name, noise, got)
			}
		}
	}
}
