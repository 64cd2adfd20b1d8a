// Package speech turns sound into embeddings: 192 numbers for each 80 ms, which
// describe what was said in the last 760 ms.
package speech

import (
	"math"

	"hermes/backend/voice/wake/internal/nn"
)

// The sizes that the network was trained with.
const (
	Rate  = 16000 // samples a second
	Frame = 400   // samples behind a row of the spectrogram
	Hop   = 160   // samples from one row to the next
	Bands = 32    // numbers in a row
	Rows  = 8     // rows for each embedding
	Size  = 192   // numbers in an embedding

	Step = Rows * Hop // samples for each embedding

	// The bands cover these bins of a Fourier transform.
	points, firstBin, bins = 512, 2, 120
	// hiss is the power of a very quiet microphone. It is added to every band,
	// since the network has never met digital silence.
	hiss = 20
	// Silence is the value of a band that has only hiss.
	Silence = 3.30103
)

// Mel computes rows of a mel spectrogram, from 60 to 3,800 Hz. It needs so few
// bins that a matrix product gives them sooner than a fast Fourier transform.
type Mel struct {
	waves   [Frame * 2 * bins]float32 // a windowed cosine and sine for each bin
	bands   [Bands]band
	spectra [Rows * 2 * bins]float32
}

// A band weighs the bins from first on.
type band struct {
	first   int
	weights []float32
}

// NewMel returns a Mel, which is for one goroutine.
func NewMel() *Mel {
	m := &Mel{}
	for i := range Frame {
		hann := 0.5 - 0.5*math.Cos(2*math.Pi*float64(i)/Frame)
		for k := range bins {
			sin, cos := math.Sincos(2 * math.Pi * float64(i*(firstBin+k)) / points)
			m.waves[2*(i*bins+k)], m.waves[2*(i*bins+k)+1] = float32(hann*cos), float32(hann*sin)
		}
	}
	for i := range m.bands {
		const width = float64(Rate) / points
		b, low, peak, high := &m.bands[i], edge(i), edge(i+1), edge(i+2)
		b.first = int(low/width) + 1 - firstBin
		for hz := float64(firstBin+b.first) * width; hz < high; hz += width {
			b.weights = append(b.weights, float32(min((hz-low)/(peak-low), (high-hz)/(high-peak))*2/(high-low)))
		}
	}
	return m
}

// edge is where band i starts, in Hz, on Slaney's scale: linear up to 1 kHz and
// logarithmic above.
func edge(i int) float64 {
	perMel := math.Log(6.4) / 27
	low, high := 60*0.015, 15+math.Log(3.8)/perMel
	mel := low + (high-low)*float64(i)/(Bands+1)
	if mel < 15 {
		return mel / 0.015
	}
	return 1000 * math.Exp((mel-15)*perMel)
}

// Append adds n rows, at most Rows, whose frames start hop samples apart. The
// samples have the scale of int16.
func (m *Mel) Append(rows, samples []float32, n, hop int) []float32 {
	spectra := m.spectra[:n*2*bins]
	clear(spectra)
	nn.MulAdd(spectra, nn.Matrix{Data: samples, Rows: n, Cols: Frame, RowStep: hop, ColStep: 1}, m.waves[:], 2*bins)
	for ; len(spectra) > 0; spectra = spectra[2*bins:] {
		for _, b := range &m.bands {
			power := float32(hiss)
			for i, w := range b.weights {
				re, im := spectra[2*(b.first+i)], spectra[2*(b.first+i)+1]
				power += w * (re*re + im*im)
			}
			rows = append(rows, float32(math.Log(float64(power))*math.Log10E+2))
		}
	}
	return rows
}

// Spectrogram returns the rows for every whole Step of samples.
func (m *Mel) Spectrogram(samples []float32) []float32 {
	rows := make([]float32, 0, len(samples)/Hop*Bands)
	for ; len(samples) >= Step-Hop+Frame; samples = samples[Step:] {
		rows = m.Append(rows, samples, Rows, Hop)
	}
	return rows
}
