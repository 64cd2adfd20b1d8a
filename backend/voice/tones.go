package voice

import (
	"math"
	"time"

	"hermes/backend/voice/pcm"
)

// chime plays two notes. They lie far above the voice band, so the microphone does not take them for speech.
func chime(rising bool) pcm.Clip {
	notes := []float64{2349, 1760}
	if rising {
		notes[0], notes[1] = notes[1], notes[0]
	}
	clip, length := pcm.Clip{Rate: pcm.Rate}, pcm.Count(90*time.Millisecond)
	for _, hertz := range notes {
		for i := range length {
			swell := math.Sin(math.Pi * float64(i) / float64(length))
			clip.Samples = append(clip.Samples, int16(5000*swell*math.Sin(2*math.Pi*hertz*float64(i)/pcm.Rate)))
		}
	}
	return clip
}

// A voiceBand lets through about 150 to 800 Hz, where vowels are strong and hum, hiss and clatter are not.
type voiceBand [4]biquad

func newVoiceBand() *voiceBand {
	low := butterworth(800, 1)
	return &voiceBand{butterworth(150, -1), low, low, low}
}

// loudness is the root mean square of what it lets through, less what may have leaked in from outside.
func (b *voiceBand) loudness(samples []int16) float64 {
	var sum, all float64
	for _, s := range samples {
		x := float64(s)
		all += x * x
		for i := range b {
			x = b[i].step(x + 1e-9) // in silence it would decay to denormal numbers, which are very slow
		}
		sum += x * x
	}
	return max(0, math.Sqrt(sum)-math.Sqrt(all)/50) / math.Sqrt(float64(max(1, len(samples))))
}

type biquad struct{ b0, b1, a1, a2, z1, z2 float64 }

// butterworth passes what is below the cutoff if side is 1, and what is above if it is -1.
func butterworth(cutoff, side float64) biquad {
	sin, cos := math.Sincos(2 * math.Pi * cutoff / pcm.Rate)
	alpha := sin / math.Sqrt2
	b0 := (1 - side*cos) / 2 / (1 + alpha)
	return biquad{b0: b0, b1: 2 * side * b0, a1: -2 * cos / (1 + alpha), a2: (1 - alpha) / (1 + alpha)}
}

func (f *biquad) step(x float64) float64 {
	y := f.b0*x + f.z1
	f.z1, f.z2 = f.b1*x-f.a1*y+f.z2, f.b0*x-f.a2*y
	return y
}
