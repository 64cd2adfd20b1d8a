package head

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"hermes/backend/voice/wake/internal/nn"
	"hermes/backend/voice/wake/internal/speech"
)

// An Example is a sound to learn from. Its first No windows must not wake. If it
// holds the phrase, some windows in From:To must, and training picks which.
type Example struct {
	Embeddings   []float32
	No, From, To int
}

// Windows counts them.
func (e Example) Windows() int { return len(e.Embeddings)/speech.Size - Window + 1 }

func (e Example) window(i int) []float32 { return e.Embeddings[i*speech.Size:][:inputs] }

// A Plan says how to train. Each round first looks for the head's mistakes.
type Plan struct {
	Rounds, Steps int
	Rate, Decay   float32
	// Noise is added to embeddings, as a share of their spread: Blur to each by
	// itself, and Drift to a whole window, as another voice would shift it.
	Blur, Drift float32
	// Floor is how often an easy window is shown, against a mistaken one.
	Floor float64
	// Anchors are windows, end to end, whose scores should stay as they are.
	Anchors []float32
}

// Windows of each kind in a step.
const yeses, noes, anchors = 32, 96, 64

// Train returns a new head.
func Train(ctx context.Context, rng *rand.Rand, examples []Example, plan Plan) (*Head, error) {
	h, f := blank(), newFit(rng, examples, plan)
	for _, c := range h.members {
		c.Randomize(rng)
		if err := f.run(ctx, c, false); err != nil {
			return nil, err
		}
	}
	return h, nil
}

// Adapt returns a copy of h that has had further training.
func (h *Head) Adapt(ctx context.Context, rng *rand.Rand, examples []Example, plan Plan) (*Head, error) {
	adapted, f := &Head{}, newFit(rng, examples, plan)
	for _, c := range h.members {
		f.anchored = f.anchored[:0]
		for _, z := range c.Classify(&nn.Pass{}, plan.Anchors, Window) {
			f.anchored = append(f.anchored, float32(nn.Sigmoid(z)))
		}
		c = c.Clone()
		c.Absorb(f.spread[:], f.centre[:])
		if err := f.run(ctx, c, true); err != nil {
			return nil, err
		}
		adapted.members = append(adapted.members, c)
	}
	return adapted, nil
}

// Calibrate moves the scores so that what had the log odds at now scores 0.6.
func (h *Head) Calibrate(at float32) {
	for _, c := range h.members {
		c.Shift(float32(math.Log(0.6/0.4)) - at)
	}
}

// fit trains classifiers on standardised embeddings.
type fit struct {
	Plan
	rng      *rand.Rand
	examples []Example

	centre, spread [speech.Size]float32
	scale, shift   [speech.Size]float32 // the reverse of those
	noise          []float32
	anchored       []float32 // the scores of the anchors

	yes, no  [][]float32
	hardness []float64 // the running total of the weights of no
}

func newFit(rng *rand.Rand, examples []Example, plan Plan) *fit {
	f := &fit{Plan: plan, rng: rng, examples: examples, noise: make([]float32, 1<<16)}
	var sums, squares [speech.Size]float64
	for _, e := range examples {
		for i, v := range e.window(0) {
			sums[i%speech.Size] += float64(v)
			squares[i%speech.Size] += float64(v * v)
		}
	}
	n := float64(len(examples) * Window)
	for i, sum := range sums {
		f.centre[i], f.spread[i] = float32(sum/n), float32(math.Sqrt(squares[i]/n-sum*sum/n/n+1e-3))
		f.scale[i], f.shift[i] = 1/f.spread[i], -f.centre[i]/f.spread[i]
	}
	for i := range f.noise {
		f.noise[i] = float32(rng.NormFloat64())
	}
	return f
}

// run trains c, and leaves it taking embeddings as they come.
func (f *fit) run(ctx context.Context, c *nn.Classifier, informed bool) error {
	trainer := nn.NewTrainer(c)
	var batch, targets []float32
	add := func(window []float32, target float32) {
		batch, targets = f.appendBlurred(batch, window), append(targets, target)
	}
	for step := range f.Rounds * f.Steps {
		if err := ctx.Err(); err != nil {
			return err
		}
		if step%f.Steps == 0 {
			f.mine(c.Clone(), informed || step > 0)
		}
		batch, targets = batch[:0], targets[:0]
		for range yeses {
			add(f.yes[f.rng.IntN(len(f.yes))], 1)
		}
		for range noes {
			i, _ := slices.BinarySearch(f.hardness, f.rng.Float64()*f.hardness[len(f.no)-1])
			add(f.no[i], 0)
		}
		for range min(anchors, len(f.anchored)) {
			i := f.rng.IntN(len(f.anchored))
			add(f.Anchors[i*inputs:][:inputs], f.anchored[i])
		}
		left := 1 - float32(step)/float32(f.Rounds*f.Steps)
		trainer.Step(batch, targets, f.Rate*left, f.Decay)
	}
	c.Absorb(f.scale[:], f.shift[:])
	return nil
}

// mine picks the best windows of each phrase, and weighs the windows that must
// not wake by how near they come.
func (f *fit) mine(c *nn.Classifier, informed bool) {
	c.Absorb(f.scale[:], f.shift[:])
	pass := &nn.Pass{}
	f.yes, f.no, f.hardness = f.yes[:0], f.no[:0], f.hardness[:0]
	total := 0.0
	for _, e := range f.examples {
		odds := c.Classify(pass, e.Embeddings, 1)
		for i, z := range odds[:e.No] {
			total += f.Floor + nn.Sigmoid(z)
			f.no, f.hardness = append(f.no, e.window(i)), append(f.hardness, total)
		}
		if e.To == 0 {
			continue
		}
		first := (e.To - e.From - Votes + 1) / 2
		if informed {
			first, _ = bestVote(odds[e.From:e.To])
		}
		for i := range Votes {
			f.yes = append(f.yes, e.window(e.From+first+i))
		}
	}
}

func (f *fit) appendBlurred(batch, window []float32) []float32 {
	batch = append(batch, window...)
	added, noise := batch[len(batch)-inputs:], f.noise[f.rng.IntN(len(f.noise)-inputs):]
	shift := f.shift
	for i, v := range f.noise[f.rng.IntN(len(f.noise)-inputs):][:speech.Size] {
		shift[i] += f.Drift * v
	}
	scale, blur := &f.scale, f.Blur
	for at := 0; at < inputs; at += speech.Size {
		embedding, noise := (*[speech.Size]float32)(added[at:]), (*[speech.Size]float32)(noise[at:])
		for i := range embedding {
			embedding[i] = embedding[i]*scale[i] + shift[i] + blur*noise[i]
		}
	}
	return batch
}
