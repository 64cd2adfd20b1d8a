package studio

import (
	"math"
	"math/rand/v2"
	"slices"

	"hermes/backend/voice/wake/internal/speech"
)

// Floats widens samples, and keeps their scale.
func Floats(samples []int16) []float32 {
	sound := make([]float32, len(samples))
	for i, v := range samples {
		sound[i] = float32(v)
	}
	return sound
}

// Samples is the reverse of Floats, and clips.
func Samples(sound []float32) []int16 {
	samples := make([]int16, len(sound))
	for i, v := range sound {
		samples[i] = int16(min(max(v, math.MinInt16), math.MaxInt16))
	}
	return samples
}

// Power is the mean square.
func Power(sound []float32) float64 {
	var sum float64
	for _, v := range sound {
		sum += float64(v * v)
	}
	return sum / float64(max(len(sound), 1))
}

// Decibels turns them into a ratio of powers.
func Decibels(db float64) float64 { return math.Pow(10, db/10) }

// Seconds turns them into samples.
func Seconds(s float64) int { return int(s * speech.Rate) }

// Between picks a number evenly.
func Between(rng *rand.Rand, low, high float64) float64 { return low + (high-low)*rng.Float64() }

// Amplify multiplies the power of sound.
func Amplify(sound []float32, by float64) {
	gain := float32(math.Sqrt(by))
	for i := range sound {
		sound[i] *= gain
	}
}

// Mix adds noise, which is as long as sound, at the given power.
func Mix(sound, noise []float32, power float64) {
	gain := float32(math.Sqrt(power / (Power(noise) + 1e-9)))
	for i, v := range noise {
		sound[i] += gain * v
	}
}

// Resample plays sound faster by ratio, which raises its pitch and its formants
// as a shorter throat would. Cubic interpolation is enough, as nothing above
// 3.8 kHz is heard.
func Resample(sound []float32, ratio float64) []float32 {
	out := make([]float32, max(int(float64(len(sound)-3)/ratio), 0))
	for i := range out {
		at := float64(i) * ratio
		p, t := sound[int(at):][:4], float32(at-math.Floor(at))
		out[i] = p[1] + t/2*(p[2]-p[0]+t*(2*p[0]-5*p[1]+4*p[2]-p[3]+t*(3*(p[1]-p[2])+p[3]-p[0])))
	}
	return out
}

// Noise returns n samples of a steady noise, anywhere from a rumble to a hiss.
func Noise(rng *rand.Rand, n int) []float32 {
	pole, white := float32(math.Pow(10, Between(rng, -2, 0))), float32(math.Pow(10, Between(rng, -2.5, -0.5)))
	noise := make([]float32, n)
	var low float32
	for i := range noise {
		v := rng.Float32() - 0.5
		low += pole * (v - low)
		noise[i] = low + white*v
	}
	return noise
}

// Reverberate puts sound in a room of random shape, whose echo falls by 60 dB in
// decay seconds and has wet times the power of the sound. It is Schroeder's
// design: parallel combs, and then all-pass filters.
func Reverberate(rng *rand.Rand, sound []float32, decay, wet float64) {
	echo, line := make([]float32, len(sound)), make([]float32, len(sound))
	for range 6 {
		delay := Between(rng, 0.006, 0.045)
		n, gain := Seconds(delay), float32(math.Pow(10, -3*delay/decay))
		clear(line)
		for i := n; i < len(line); i++ {
			line[i] = gain*(sound[i-n]+line[i-n]) + 1e-6 // not down into the slow, denormal numbers
			echo[i] += line[i]
		}
	}
	for range 2 {
		n, in := Seconds(Between(rng, 0.001, 0.006)), slices.Clone(echo)
		for i := n; i < len(echo); i++ {
			echo[i] = in[i-n] + 0.7*(echo[i-n]-in[i])
		}
	}
	Mix(sound, echo, wet*Power(sound))
}

// Levels returns the power of each 20 ms of sound, less its rumble.
func Levels(sound []float32) []float64 {
	levels := make([]float64, len(sound)/LevelSize)
	var low float64
	for i, v := range sound[:len(levels)*LevelSize] {
		low += 0.05 * (float64(v) - low)
		levels[i/LevelSize] += (float64(v) - low) * (float64(v) - low) / LevelSize
	}
	return levels
}

// LevelSize is the number of samples behind a level.
const LevelSize = speech.Rate / 50

// Span returns where sound rises out of its background and where it sinks back.
func Span(sound []float32) (start, end int) {
	levels := Levels(sound)
	if len(levels) == 0 {
		return 0, 0
	}
	sorted := slices.Sorted(slices.Values(levels))
	peak := sorted[len(sorted)-1]
	least := min(max(4*sorted[len(sorted)/20], peak/Decibels(35)), peak/Decibels(10))
	start, end = 0, len(levels)
	for levels[start] < least {
		start++
	}
	for levels[end-1] < least {
		end--
	}
	return start * LevelSize, end * LevelSize
}
