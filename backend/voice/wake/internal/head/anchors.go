package head

import (
	"cmp"
	"math"
	"slices"

	"hermes/backend/voice/wake/internal/nn"
)

// AnchorsFile is the name of the stock head's anchors among the assets. It is
// windows end to end, with each number rounded to a signed byte.
const AnchorsFile = "anchors.bin"

// Anchors returns what keeps h strict while it adapts to one voice: n windows
// without the phrase, spread over the examples that come nearest to waking it.
func (h *Head) Anchors(examples []Example, n int) []byte {
	type candidate struct {
		window []float32
		odds   float32
	}
	var candidates []candidate
	var pass nn.Pass
	for _, e := range examples {
		if e.To == 0 {
			odds := h.classifier.Classify(&pass, windows(e.Embeddings))
			highest := slices.Max(odds)
			candidates = append(candidates, candidate{e.window(slices.Index(odds, highest)), highest})
		}
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Compare(b.odds, a.odds) })
	var data []byte
	for i := range n {
		for _, v := range candidates[i*len(candidates)/4/n].window {
			data = append(data, byte(int8(min(max(math.Round(float64(v)), math.MinInt8), math.MaxInt8))))
		}
	}
	return data
}

// ParseAnchors returns a Plan's Anchors.
func ParseAnchors(data []byte) []float32 {
	anchors := make([]float32, len(data))
	for i, b := range data {
		anchors[i] = float32(int8(b))
	}
	return anchors
}
