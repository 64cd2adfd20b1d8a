package speech

import "hermes/backend/voice/wake/internal/nn"

// Warmup is how many embeddings of a stream still depend on what came before.
const Warmup = 9

// Network is Google's speech embedding: twenty convolutions over the spectrogram.
type Network struct{ layers []layer }

type layer struct {
	in, out    int // channels
	tall, wide int // the kernel's rows and bands
	weights    []float32
	biases     []float32 // the last layer has none, and no activation
	pool       int       // if not 0, the maximum is taken over so many rows and two bands
}

// Stream runs the network over endless sound. Each layer keeps its last rows of
// input, so no row is computed twice.
type Stream struct {
	stages  []stage
	patches []float32
}

type stage struct {
	layer
	rows, bands int
	input       []float32 // the kept rows and then the new, with zeros at both sides
	output      []float32
}

// NewStream returns a Stream, which is for one goroutine.
func (n *Network) NewStream() *Stream {
	s := &Stream{}
	rows, bands, most := Rows, Bands, 0
	for _, l := range n.layers {
		input := make([]float32, (rows+l.tall-1)*(bands+l.wide-1)*l.in)
		s.stages = append(s.stages, stage{l, rows, bands, input, make([]float32, rows*bands*l.out)})
		most = max(most, rows*bands*l.tall*l.wide*l.in)
		if l.pool > 0 {
			rows, bands = rows/l.pool, bands/2
		}
	}
	s.patches = make([]float32, most)
	return s
}

// Append adds to embeddings one for every Rows rows of the spectrogram. It is
// the output of the last two layers.
func (s *Stream) Append(embeddings, rows []float32) []float32 {
	for ; len(rows) >= Rows*Bands; rows = rows[Rows*Bands:] {
		x := rows
		for i := range s.stages {
			x = s.stages[i].run(x, s.patches[:0])
			if i >= len(s.stages)-2 {
				embeddings = append(embeddings, x...)
			}
		}
	}
	return embeddings
}

func (s *stage) run(x, patches []float32) []float32 {
	row, padded := s.bands*s.in, (s.bands+s.wide-1)*s.in
	copy(s.input, s.input[s.rows*padded:])
	for r := range s.rows {
		copy(s.input[(r+s.tall-1)*padded+s.wide/2*s.in:], x[r*row:][:row])
	}
	for r := range s.rows {
		for b := range s.bands {
			for t := range s.tall {
				patches = append(patches, s.input[(r+t)*padded+b*s.in:][:s.wide*s.in]...)
			}
		}
	}

	if s.biases == nil {
		clear(s.output)
	} else {
		nn.Fill(s.output, s.biases)
	}
	nn.MulAdd(s.output, nn.Dense(patches, s.tall*s.wide*s.in), s.weights, s.out)
	if s.biases != nil {
		nn.Rectify(s.output, 0.2, -0.4)
	}
	if s.pool > 0 {
		return s.shrink()
	}
	return s.output
}

// shrink pools the output in place.
func (s *stage) shrink() []float32 {
	pooled, row := s.output[:0], s.bands*s.out
	for r := 0; r < s.rows; r += s.pool {
		top, bottom := s.output[r*row:][:row], s.output[(r+s.pool-1)*row:][:row]
		nn.Max(top, bottom)
		for ; len(top) > 0; top = top[2*s.out:] {
			nn.Max(top[:s.out], top[s.out:2*s.out])
			pooled = append(pooled, top[:s.out]...)
		}
	}
	return pooled
}
