package wake

import "slices"

const (
	gateRise  = 2  // times the power of the room's noise, which opens the gate
	gateFaint = 4  // the power under which nothing does
	gateHold  = 12 // steps for which it stays open, since a wake comes after the phrase
)

// gate tells sound that may be speech from silence and steady noise, at a tiny
// share of the network's cost.
type gate struct {
	levels    [38]float32 // of the last three seconds, whose lowest is the room's noise
	steps     int
	low, high float32 // the filter's state
	hold      int
}

// admits takes one step of sound.
func (g *gate) admits(sound []float32) bool {
	// Rumble and hiss would hide a voice, so the level is that of about 400 to 2,500 Hz.
	var level float32
	low, high := g.low, g.high
	for _, v := range sound {
		v += 1e-3 // keeps the state from decaying into the slow, denormal numbers
		low += 0.15 * (v - low)
		high += 0.6 * (v - low - high + 1e-3)
		level += high * high
	}
	g.low, g.high = low, high
	level /= float32(len(sound))

	g.levels[g.steps%len(g.levels)] = level
	g.steps++
	room := slices.Min(g.levels[:min(g.steps, len(g.levels))])
	g.hold = max(g.hold-1, 0)
	if level > gateFaint && (level > gateRise*room || g.steps == 1) {
		g.hold = gateHold
	}
	return g.hold > 0
}
