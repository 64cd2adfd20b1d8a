package nn

import (
	"math"
	"math/rand/v2"
	"slices"
)

// Classifier judges windows of a sequence of frames. Its first rectified layer
// sees one frame, its second a window of those, and after the last a weighted
// sum gives the log odds of a yes. It is safe for concurrent use while nothing
// trains it.
type Classifier struct {
	Window int       // in frames
	Widths []int     // of a frame and of each layer
	Params []float32 // each layer's weights and then its biases, and last the sum's
}

// NewClassifier returns one whose parameters are all zero.
func NewClassifier(window int, widths ...int) *Classifier {
	c, size := &Classifier{Window: window, Widths: widths}, 0
	for i := range widths {
		in, out := c.shape(i)
		size += (in + 1) * out
	}
	c.Params = make([]float32, size)
	return c
}

// Clone returns a copy to train.
func (c *Classifier) Clone() *Classifier {
	return &Classifier{c.Window, c.Widths, slices.Clone(c.Params)}
}

// Randomize sets the weights to where training starts.
func (c *Classifier) Randomize(rng *rand.Rand) {
	for i := range c.Widths {
		in, _ := c.shape(i)
		weights, _ := c.layer(i)
		for j := range weights {
			weights[j] = float32(rng.NormFloat64() / math.Sqrt(float64(in)))
		}
	}
}

// Shift adds to the log odds of every window.
func (c *Classifier) Shift(by float32) {
	_, bias := c.layer(len(c.Widths) - 1)
	bias[0] += by
}

// Absorb makes c take a frame x as it used to take scale*x + shift.
func (c *Classifier) Absorb(scale, shift []float32) {
	weights, biases := c.layer(0)
	for i, w := range weights {
		in := i / len(biases)
		biases[i%len(biases)] += w * shift[in]
		weights[i] = w * scale[in]
	}
}

// shape counts the inputs and outputs of the layer that follows Widths[i].
func (c *Classifier) shape(i int) (in, out int) {
	in, out = c.Widths[i], 1
	if i == 1 {
		in *= c.Window
	}
	if i+1 < len(c.Widths) {
		out = c.Widths[i+1]
	}
	return in, out
}

func (c *Classifier) layer(i int) (weights, biases []float32) {
	rest := c.Params
	for j := range i {
		in, out := c.shape(j)
		rest = rest[(in+1)*out:]
	}
	in, out := c.shape(i)
	return rest[:in*out], rest[in*out:][:out]
}

// Pass holds the outputs of each layer, so that classifying allocates nothing.
// Its zero value is ready to use.
type Pass struct {
	layers [][]float32
	odds   []float32
}

// Classify returns the log odds for the windows that start every stride frames.
// They are valid until p is used again.
func (c *Classifier) Classify(p *Pass, frames []float32, stride int) []float32 {
	x, last := Dense(frames, c.Widths[0]), len(c.Widths)-1
	p.layers = resize(p.layers, last)
	for i, n := range c.Widths[1:] {
		weights, biases := c.layer(i)
		out := resize(p.layers[i], x.Rows*n)
		Fill(out, biases)
		MulAdd(out, x, weights, n)
		Rectify(out, 0, 0)
		p.layers[i], x = out, Dense(out, n)
		if i == 0 {
			x = Matrix{out, max(x.Rows-c.Window+stride, 0) / stride, c.Window * n, stride * n, 1}
		}
	}
	weights, bias := c.layer(last)
	p.odds = resize(p.odds, x.Rows)
	for r := range p.odds {
		sum := bias[0]
		for i, v := range x.Data[r*x.Cols:][:x.Cols] {
			sum += v * weights[i]
		}
		p.odds[r] = sum
	}
	return p.odds
}

// Sigmoid turns log odds into a probability.
func Sigmoid(odds float32) float64 { return 1 / (1 + math.Exp(-float64(odds))) }

func resize[T any](s []T, n int) []T { return slices.Grow(s[:0], n)[:n] }
