package main

import (
	"log"
	"os"
	"path/filepath"
	"slices"

	"hermes/backend/voice/wake/internal/head"
	"hermes/backend/voice/wake/internal/speech"
	"hermes/backend/voice/wake/internal/studio"
)

func plan() head.Plan {
	return head.Plan{Rounds: 6, Steps: 450, Rate: 1e-3, Decay: 0.1, Blur: 0.6, Drift: 0.6, Floor: 0.01}
}

func (l *lab) trainStock() error {
	h, examples, err := l.train(heyHermes())
	if err != nil {
		return err
	}
	data, err := h.MarshalBinary()
	if err != nil {
		return err
	}
	if err := os.WriteFile(filepath.Join(assetsDir, head.File), data, 0o644); err != nil {
		return err
	}
	if data, err = h.Anchors(examples, 200); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(assetsDir, head.AnchorsFile), data, 0o644)
}

// train returns a calibrated head, and what it learned from.
func (l *lab) train(p phrase) (*head.Head, []head.Example, error) {
	examples, err := l.examples(p)
	if err != nil {
		return nil, nil, err
	}
	trials, err := l.tuning(p)
	if err != nil {
		return nil, nil, err
	}
	log.Println("training on", len(examples), "examples")
	h, err := head.Train(l.ctx, seeded("head"), examples, plan())
	if err != nil {
		return nil, nil, err
	}
	h.Calibrate(threshold(h, trials))
	return h, examples, nil
}

// A heard trial has been through the speech network.
type heard struct {
	Kind, Source, Text string
	Embeddings         []float32
}

func (l *lab) tuning(p phrase) ([]heard, error) {
	all, err := cached(l, "tuning", []any{recipe, p, voices(tune), recordings(tune)}, func() ([]heard, error) {
		trials, err := l.trials(p, tune)
		if err != nil {
			return nil, err
		}
		return gather(slices.Collect(slices.Chunk(trials, 100)), func(some []trial) ([]heard, error) { return l.hear(some), nil })
	})
	return slices.DeleteFunc(all, func(t heard) bool { return p.name == standIn().name && t.Source == englishPrompts }), err
}

func (l *lab) hear(trials []trial) (all []heard) {
	mel, stream := speech.NewMel(), l.network.NewStream()
	for _, t := range trials {
		embeddings := stream.Append(nil, mel.Spectrogram(studio.Floats(t.sound)))
		all = append(all, heard{t.kind, t.source, t.text, embeddings[speech.Warmup*speech.Size:]})
	}
	return all
}

// threshold returns the lowest log odds at which h keeps within the targets for near misses and false wakes.
func threshold(h *head.Head, trials []heard) float32 {
	const stretch = 50 // embeddings, within which false wakes count as one
	var misses, others []float32
	var pass head.Pass
	for _, t := range trials {
		switch t.Kind {
		case missed:
			misses = append(misses, h.Odds(&pass, t.Embeddings))
		case human, music, reading:
			for rest := t.Embeddings; len(rest) >= (stretch+head.Reach)*speech.Size; rest = rest[stretch*speech.Size:] {
				others = append(others, h.Odds(&pass, rest[:(stretch+head.Reach-1)*speech.Size]))
			}
		}
	}
	slices.Sort(misses)
	slices.Sort(others)
	hours := float64(len(others)*stretch*speech.Step) / speech.Rate / 3600
	return max(misses[len(misses)*96/100], others[len(others)-1-int(0.25*hours)]) + 0.01
}
