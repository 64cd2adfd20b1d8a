package nn

import (
	"math"
	"math/rand/v2"
	"slices"
)

// Classifier is rectified layers and then a weighted sum, which is the log odds
// of a yes. It is safe for concurrent use while nothing trains it.
type Classifier struct {
	Widths []int     // of the input and of each layer
	Params []float32 // each layer's weights and then its biases, and last the sum's
}

// NewClassifier returns one whose parameters are all zero.
func NewClassifier(widths ...int) *Classifier {
	size := widths[len(widths)-1] + 1
	for i, n := range widths[1:] {
		size += (widths[i] + 1) * n
	}
	return &Classifier{widths, make([]float32, size)}
}

// Clone returns a copy to train.
func (c *Classifier) Clone() *Classifier { return &Classifier{c.Widths, slices.Clone(c.Params)} }

// Randomize sets the weights to where training starts.
func (c *Classifier) Randomize(rng *rand.Rand) {
	for i, n := range c.Widths {
		weights, _ := c.layer(i)
		for j := range weights {
			weights[j] = float32(rng.NormFloat64() / math.Sqrt(float64(n)))
		}
	}
}

// Rescale turns the output z into scale*z + shift.
func (c *Classifier) Rescale(scale, shift float32) {
	weights, bias := c.layer(len(c.Widths) - 1)
	for i := range weights {
		weights[i] *= scale
	}
	bias[0] = scale*bias[0] + shift
}

// Absorb makes c answer x as it used to answer scale*x + shift, which both repeat along x.
func (c *Classifier) Absorb(scale, shift []float32) {
	weights, biases := c.layer(0)
	for i, w := range weights {
		in := i / len(biases) % len(scale)
		biases[i%len(biases)] += w * shift[in]
		weights[i] = w * scale[in]
	}
}

// layer returns the parameters that follow Widths[i].
func (c *Classifier) layer(i int) (weights, biases []float32) {
	rest := c.Params
	for j := range i {
		rest = rest[(c.Widths[j]+1)*c.Widths[j+1]:]
	}
	in, out := c.Widths[i], 1
	if i+1 < len(c.Widths) {
		out = c.Widths[i+1]
	}
	return rest[:in*out], rest[in*out:][:out]
}

// Pass holds the outputs of each layer, so that classifying allocates nothing.
// Its zero value is ready to use.
type Pass struct {
	layers [][]float32
	odds   []float32
}

// Classify returns the log odds for each row of x, valid until p is used again.
func (c *Classifier) Classify(p *Pass, x Matrix) []float32 {
	last := len(c.Widths) - 1
	p.layers = resize(p.layers, last)
	for i, n := range c.Widths[1:] {
		weights, biases := c.layer(i)
		out := resize(p.layers[i], x.Rows*n)
		Fill(out, biases)
		MulAdd(out, x, weights, n)
		Rectify(out, 0, 0)
		p.layers[i], x = out, Dense(out, n)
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
