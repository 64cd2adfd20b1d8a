// Package pcm holds sound as samples.
package pcm

import (
	"math"
	"time"
)

// Rate is that of all that a microphone delivers, in samples a second.
const Rate = 16000

// Clip is mono sound.
type Clip struct {
	Rate    int
	Samples []int16
}

// Count returns how many of a microphone's samples last so long.
func Count(d time.Duration) int { return int(d.Seconds() * Rate) }

// Duration is how long the clip lasts.
func (c Clip) Duration() time.Duration {
	return time.Duration(len(c.Samples)) * time.Second / time.Duration(c.Rate)
}

// Heard returns the samples at a microphone's rate. It interpolates, which will do for a detector but not for ears.
func (c Clip) Heard() []int16 {
	out := make([]int16, len(c.Samples)*Rate/c.Rate)
	for i := range out {
		at, part := i*c.Rate/Rate, float64(i*c.Rate%Rate)/Rate
		next := min(at+1, len(c.Samples)-1)
		out[i] = int16(float64(c.Samples[at])*(1-part) + float64(c.Samples[next])*part)
	}
	return out
}

// Peak returns the size of the largest sample, from 0 to 1.
func Peak(samples []int16) (peak float64) {
	for _, s := range samples {
		peak = max(peak, math.Abs(float64(s)))
	}
	return peak / -math.MinInt16
}
