package wake

import (
	"hermes/backend/voice/wake/internal/head"
	"hermes/backend/voice/wake/internal/nn"
	"hermes/backend/voice/wake/internal/speech"
)

// In steps of 80 ms.
const (
	cooldown = 25 // after a wake, in which there is no other
	leadIn   = 3  // of the sound that the gate shut out, heard after all when it opens
)

// overlap is how far a step's last row of the spectrogram reaches into the next step.
const overlap = speech.Frame - speech.Hop

// Detector listens to one stream of sound. It is for one goroutine.
type Detector struct {
	stock     *Head
	taught    *Head // or nil
	threshold float64
	gate      gate
	mel       *speech.Mel
	stream    *speech.Stream
	pass      head.Pass

	sound   []float32 // what the network has not heard yet
	gated   int       // how much of it the gate has seen
	rows    []float32
	recent  []float32 // the last head.Reach embeddings
	score   float64
	resting int
}

// NewDetector listens with the stock head and, unless it is nil, a taught one. The
// higher score counts, so teaching loses no wake. It wakes when the score reaches
// sensitivity, which is kept within 0.05 and 0.99.
func (m *Model) NewDetector(taught *Head, sensitivity float64) *Detector {
	d := &Detector{
		stock: m.stock, taught: taught, threshold: min(max(sensitivity, 0.05), 0.99),
		mel: speech.NewMel(), stream: m.network.NewStream(),
	}
	d.Reset()
	return d
}

// Reset forgets all sound, as though there had been a long silence.
func (d *Detector) Reset() {
	d.recent = make([]float32, head.Reach*speech.Size, (head.Reach+1)*speech.Size)
	silence := make([]float32, speech.Step+overlap)
	for range speech.Warmup + head.Reach {
		d.embed(silence)
	}
	d.sound, d.gated = silence[:overlap], overlap
	d.gate, d.score, d.resting = gate{}, 0, 0
}

// Feed takes any number of samples. The score, from 0 to 1, is the highest
// within them, or the latest if they are too few to bring a new one.
func (d *Detector) Feed(samples []int16) (score float64, woke bool) {
	for len(samples) > 0 {
		n := min(len(samples), d.gated+speech.Step-len(d.sound))
		for _, v := range samples[:n] {
			d.sound = append(d.sound, float32(v))
		}
		if samples = samples[n:]; len(d.sound) < d.gated+speech.Step {
			break
		}
		d.step()
		score = max(score, d.score)
		if d.resting = max(d.resting-1, 0); d.resting == 0 && d.score >= d.threshold {
			woke, d.resting = true, cooldown
		}
	}
	return max(score, d.score), woke
}

// step handles the newest 80 ms. While the gate is shut the network stands
// still, so to it a long silence is a short one.
func (d *Detector) step() {
	rest := d.sound
	if d.gate.admits(d.sound[d.gated:]) {
		for ; len(rest) > overlap; rest = rest[speech.Step:] {
			d.embed(rest)
		}
		odds := d.stock.Odds(&d.pass, d.recent)
		if d.taught != nil {
			odds = max(odds, d.taught.Odds(&d.pass, d.recent))
		}
		d.score = nn.Sigmoid(odds)
	} else {
		rest, d.score = rest[max(len(rest)-leadIn*speech.Step-overlap, 0):], 0
	}
	d.sound = append(d.sound[:0], rest...)
	d.gated = len(d.sound)
}

func (d *Detector) embed(sound []float32) {
	d.rows = d.mel.Append(d.rows[:0], sound, speech.Rows, speech.Hop)
	d.recent = d.stream.Append(append(d.recent[:0], d.recent[speech.Size:]...), d.rows)
}
