package head

import (
	"cmp"
	"encoding/binary"
	"math"
	"slices"

	"hermes/backend/voice/wake/internal/speech"
)

// AnchorsFile is the name of the stock head's anchors among the assets. It has a
// float32 unit for each number of an embedding, and then windows in those units,
// as signed bytes.
const AnchorsFile = "anchors.bin"

// Anchors returns what keeps h strict while it adapts to one voice: n windows
// without the phrase, spread over the examples that come nearest to waking it.
func (h *Head) Anchors(examples []Example, n int) ([]byte, error) {
	type candidate struct {
		window []float32
		odds   float32
	}
	var candidates []candidate
	var pass Pass
	for _, e := range examples {
		if e.To == 0 {
			odds := h.classify(&pass, e.Embeddings)
			highest := slices.Max(odds)
			candidates = append(candidates, candidate{e.window(slices.Index(odds, highest)), highest})
		}
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Compare(b.odds, a.odds) })
	var windows []float32
	for i := range n {
		windows = append(windows, candidates[i*len(candidates)/10/n].window...)
	}

	var units [speech.Size]float32
	for i, v := range windows {
		units[i%speech.Size] = max(units[i%speech.Size], max(v, -v, 1e-3)/math.MaxInt8)
	}
	data, err := binary.Append(nil, binary.LittleEndian, units[:])
	for i, v := range windows {
		data = append(data, byte(int8(math.Round(float64(v/units[i%speech.Size])))))
	}
	return data, err
}

// ParseAnchors returns a Plan's Anchors.
func ParseAnchors(data []byte) ([]float32, error) {
	var units [speech.Size]float32
	n, err := binary.Decode(data, binary.LittleEndian, units[:])
	windows := make([]float32, len(data)-n)
	for i, b := range data[n:] {
		windows[i] = float32(int8(b)) * units[i%speech.Size]
	}
	return windows, err
}
