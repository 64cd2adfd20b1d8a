// Package head is the part of the wake word that is ours: a small classifier
// over the speech network's embeddings, its file and its training.
package head

import (
	"bytes"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"math"
	"slices"

	"hermes/backend/voice/wake/internal/nn"
	"hermes/backend/voice/wake/internal/speech"
)

const (
	// Window is how many embeddings the classifier sees at once: 1.64 s of sound.
	Window = 12
	// Votes is how many windows in a row make one score, so that a single odd one wakes nothing.
	Votes = 2
	// Reach is how many embeddings are behind a score.
	Reach = Window + Votes - 1

	// File is the name of the stock head among the assets.
	File = "head.bin"

	magic   = "hermes-wake\n"
	version = 1
	inputs  = Window * speech.Size
)

// Head scores embeddings. It is safe for concurrent use.
type Head struct{ classifier *nn.Classifier }

func blank() *Head { return &Head{nn.NewClassifier(inputs, 48, 24)} }

// windows views every run of Window embeddings.
func windows(embeddings []float32) nn.Matrix {
	rows := max(len(embeddings)/speech.Size-Window+1, 0)
	return nn.Matrix{Data: embeddings, Rows: rows, Cols: inputs, RowStep: speech.Size, ColStep: 1}
}

// Odds returns the highest log odds of the phrase within at least Reach embeddings.
func (h *Head) Odds(p *nn.Pass, embeddings []float32) float32 {
	_, odds := bestVote(h.classifier.Classify(p, windows(embeddings)))
	return odds
}

// bestVote finds the Votes windows in a row with the highest mean.
func bestVote(odds []float32) (first int, mean float32) {
	mean = -math.MaxFloat32
	for i := range len(odds) - Votes + 1 {
		var sum float32
		for _, z := range odds[i:][:Votes] {
			sum += z
		}
		if sum/Votes > mean {
			first, mean = i, sum/Votes
		}
	}
	return first, mean
}

// MarshalBinary writes the magic line, the version as a byte, the parameters as
// float32 and a CRC-32 of all that. Numbers are little-endian.
func (h *Head) MarshalBinary() ([]byte, error) {
	data, err := binary.Append(append([]byte(magic), version), binary.LittleEndian, h.classifier.Params)
	return binary.LittleEndian.AppendUint32(data, crc32.ChecksumIEEE(data)), err
}

// Parse reads what MarshalBinary wrote.
func Parse(data []byte) (*Head, error) {
	body, ok := bytes.CutPrefix(data, []byte(magic))
	if !ok || len(body) == 0 {
		return nil, errors.New("not a wake word that Hermes was taught")
	}
	if body[0] != version {
		return nil, errors.New("the wake word was taught to another version of Hermes: teach it again")
	}
	h, end := blank(), len(data)-crc32.Size
	n, err := binary.Decode(body[1:], binary.LittleEndian, h.classifier.Params)
	whole := err == nil && len(body) == 1+n+crc32.Size && crc32.ChecksumIEEE(data[:end]) == binary.LittleEndian.Uint32(data[end:])
	if !whole || slices.ContainsFunc(h.classifier.Params, func(v float32) bool { return !(math.Abs(float64(v)) < 1e6) }) {
		return nil, errors.New("the wake word's file is damaged: teach it again")
	}
	return h, nil
}
