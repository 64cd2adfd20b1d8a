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
	members = 4
	inputs  = Window * speech.Size
)

// Head scores embeddings by the mean of several classifiers, which have their
// blind spots in different places. It is safe for concurrent use.
type Head struct{ members []*nn.Classifier }

func blank() *Head {
	h := &Head{}
	for range members {
		h.members = append(h.members, nn.NewClassifier(Window, speech.Size, 24, 48))
	}
	return h
}

// Pass is a goroutine's room to score in. Its zero value is ready to use.
type Pass struct {
	member nn.Pass
	odds   []float32
}

// Odds returns the highest log odds of the phrase within at least Reach embeddings.
func (h *Head) Odds(p *Pass, embeddings []float32) float32 {
	_, odds := bestVote(h.classify(p, embeddings))
	return odds
}

// classify returns the log odds of each window.
func (h *Head) classify(p *Pass, embeddings []float32) []float32 {
	n := Example{Embeddings: embeddings}.Windows()
	p.odds = slices.Grow(p.odds[:0], n)[:n]
	clear(p.odds)
	for _, c := range h.members {
		for i, z := range c.Classify(&p.member, embeddings, 1) {
			p.odds[i] += z / float32(len(h.members))
		}
	}
	return p.odds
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
	var params []float32
	for _, c := range h.members {
		params = append(params, c.Params...)
	}
	data, err := binary.Append(append([]byte(magic), version), binary.LittleEndian, params)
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
	params := make([]float32, len(h.members)*len(h.members[0].Params))
	n, err := binary.Decode(body[1:], binary.LittleEndian, params)
	whole := err == nil && len(body) == 1+n+crc32.Size && crc32.ChecksumIEEE(data[:end]) == binary.LittleEndian.Uint32(data[end:])
	if !whole || slices.ContainsFunc(params, func(v float32) bool { return !(math.Abs(float64(v)) < 1e6) }) {
		return nil, errors.New("the wake word's file is damaged: teach it again")
	}
	for _, c := range h.members {
		params = params[copy(c.Params, params):]
	}
	return h, nil
}
