package nn

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func random(rng *rand.Rand, n int) []float32 {
	v := make([]float32, n)
	for i := range v {
		v[i] = float32(rng.NormFloat64())
	}
	return v
}

func near(a, b []float32) bool {
	return slices.EqualFunc(a, b, func(x, y float32) bool { return math.Abs(float64(x-y)) < 1e-3 })
}

func TestMulAdd(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for range 200 {
		x := Matrix{Rows: 1 + rng.IntN(10), Cols: 1 + rng.IntN(40), RowStep: 1 + rng.IntN(50), ColStep: 1 + rng.IntN(3)}
		x.Data = random(rng, (x.Rows-1)*x.RowStep+(x.Cols-1)*x.ColStep+1)
		n := Lanes * (1 + rng.IntN(3))
		w, before := random(rng, x.Cols*n), random(rng, (x.Rows+1)*n) // a spare row, which must not change
		want := slices.Clone(before)
		for i := range x.Rows * n {
			for k := range x.Cols {
				want[i] += x.Data[i/n*x.RowStep+k*x.ColStep] * w[k*n+i%n]
			}
		}
		for name, mul := range map[string]func([]float32, Matrix, []float32, int){"fast": MulAdd, "portable": mulAddPortable} {
			got := slices.Clone(before)
			if mul(got, x, w, n); !near(got, want) {
				t.Fatalf("the %s product of %d by %d by %d is wrong", name, x.Rows, x.Cols, n)
			}
		}
	}
}

func TestRectifyAndMax(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	got, other := random(rng, 4*Lanes), random(rng, 4*Lanes)
	want := slices.Clone(got)
	Rectify(got, 0.2, -0.2)
	if rectifyPortable(want, 0.2, -0.2); !slices.Equal(got, want) {
		t.Errorf("Rectify gave %v, want %v", got, want)
	}
	Max(got, other)
	if maximumPortable(want, other); !slices.Equal(got, want) {
		t.Errorf("Max gave %v, want %v", got, want)
	}
}

func TestGradientIsTheSlopeOfTheLoss(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	c, x, targets := NewClassifier(2, 3, Lanes, 2*Lanes, Lanes), random(rng, 3*2*3), []float32{0, 1, 0.3}
	c.Randomize(rng)
	loss := func() (sum float64) {
		for r, z := range c.Classify(&Pass{}, x, 2) {
			sum += math.Log1p(math.Exp(float64(z))) - float64(targets[r]*z)
		}
		return sum / 3
	}
	trainer := NewTrainer(c)
	trainer.differentiate(x, targets)
	for i, was := range c.Params {
		const step = 2e-4
		c.Params[i] = was + step
		above := loss()
		c.Params[i] = was - step
		slope := float32((above - loss()) / step / 2)
		c.Params[i] = was
		if got := trainer.gradient.Params[i]; !near([]float32{got}, []float32{slope}) {
			t.Errorf("parameter %d has the gradient %v, want %v", i, got, slope)
		}
	}
}

func TestAbsorb(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	c, x, scale, shift := NewClassifier(2, 3, Lanes, Lanes), random(rng, 12), random(rng, 3), random(rng, 3)
	c.Randomize(rng)
	scaled := slices.Clone(x)
	for i, v := range x {
		scaled[i] = scale[i%3]*v + shift[i%3]
	}
	want := c.Classify(&Pass{}, scaled, 1)
	c.Absorb(scale, shift)
	if got := c.Classify(&Pass{}, x, 1); !near(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
