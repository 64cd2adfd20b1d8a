package nn

import "math"

// Trainer improves a classifier by Adam on the cross-entropy.
type Trainer struct {
	c, gradient    *Classifier
	mean, variance []float32
	steps          float64
	pass           Pass
	blame, earlier []float32
	transposed     []float32
}

// NewTrainer returns a trainer that changes c.
func NewTrainer(c *Classifier) *Trainer {
	n := len(c.Params)
	return &Trainer{c: c, gradient: NewClassifier(c.Window, c.Widths...), mean: make([]float32, n), variance: make([]float32, n)}
}

// Step moves the probability of each of the windows, which are end to end, towards
// its target. The weights also shrink, by the share rate*decay.
func (t *Trainer) Step(windows, targets []float32, rate, decay float32) {
	t.differentiate(windows, targets)
	t.steps++
	pace := rate * float32(math.Sqrt(1-math.Pow(0.99, t.steps))/(1-math.Pow(0.9, t.steps)))
	for i, g := range t.gradient.Params {
		g += 1e-15 // or an idle unit's averages decay into the slow, denormal numbers
		t.mean[i] += 0.1 * (g - t.mean[i])
		t.variance[i] += 0.01 * (g*g - t.variance[i])
		t.c.Params[i] -= pace*t.mean[i]/(float32(math.Sqrt(float64(t.variance[i])))+1e-7) + rate*decay*t.c.Params[i]
	}
}

func (t *Trainer) differentiate(windows, targets []float32) {
	odds := t.c.Classify(&t.pass, windows, t.c.Window)
	clear(t.gradient.Params)

	last := len(t.c.Widths) - 1
	weights, _ := t.c.layer(last)
	dWeights, dBias := t.gradient.layer(last)
	t.blame = resize(t.blame, len(odds)*len(weights))
	for r, z := range odds {
		miss := (float32(Sigmoid(z)) - targets[r]) / float32(len(odds))
		dBias[0] += miss
		for i, w := range weights {
			dWeights[i] += miss * t.pass.layers[last-1][r*len(weights)+i]
			t.blame[r*len(weights)+i] = miss * w
		}
	}

	for i := last - 1; i >= 0; i-- {
		in, out := t.c.shape(i)
		dWeights, dBiases := t.gradient.layer(i)
		for at := 0; at < len(t.blame); at += out {
			blame := t.blame[at:][:out]
			for j, v := range t.pass.layers[i][at:][:out] {
				blame[j] *= float32(min(math.Float32bits(v)<<1, 1)) // 0 if the unit was off, with no branch to mispredict
				dBiases[j] += blame[j]
			}
		}
		if i == 0 {
			MulAdd(dWeights, Dense(windows, in).T(), t.blame, out)
		} else {
			MulAdd(dWeights, Dense(t.pass.layers[i-1], in).T(), t.blame, out)
			t.passBack(i)
		}
	}
}

// passBack moves the blame from the outputs of layer i to its inputs.
func (t *Trainer) passBack(i int) {
	weights, _ := t.c.layer(i)
	in, out := t.c.shape(i)
	t.transposed = resize(t.transposed, len(weights))
	for j, w := range weights {
		t.transposed[j%out*in+j/out] = w
	}
	t.earlier = resize(t.earlier, len(t.blame)/out*in)
	clear(t.earlier)
	MulAdd(t.earlier, Dense(t.blame, out), t.transposed, in)
	t.blame, t.earlier = t.earlier, t.blame
}
