package main

import (
	"compress/gzip"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing/fstest"

	"hermes/backend/voice/wake"
	"hermes/backend/voice/wake/internal/head"
	"hermes/backend/voice/wake/internal/speech"
	"hermes/backend/voice/wake/internal/studio"
)

// tryStandIn checks that the recipe carries over from synthesisers to a person.
// We have no recording of one who says "Hey Hermes".
func (l *lab) tryStandIn() error {
	h, _, err := l.train(standIn())
	if err != nil {
		return err
	}
	trials, err := l.standInTrials()
	if err != nil {
		return err
	}
	model, err := modelWith(h)
	if err != nil {
		return err
	}
	listen(model, nil, trials).print()
	return nil
}

// modelWith returns a model whose stock head is h.
func modelWith(h *wake.Head) (*wake.Model, error) {
	onnx, err := os.ReadFile(filepath.Join(assetsDir, speech.File))
	if err != nil {
		return nil, err
	}
	data, err := h.MarshalBinary()
	if err != nil {
		return nil, err
	}
	return wake.Load(fstest.MapFS{speech.File: {Data: onnx}, head.File: {Data: data}})
}

func (l *lab) standInTrials() ([]trial, error) {
	transcript, err := l.transcript()
	if err != nil {
		return nil, err
	}
	paths, err := l.files(recording{pkg: englishPrompts, files: `\.wav$`})
	if err != nil {
		return nil, err
	}
	sounds, err := l.backgrounds(tune)
	if err != nil {
		return nil, err
	}
	rng := seeded("stand-in")
	var trials []trial
	others := trial{kind: human, source: englishPrompts}
	for _, path := range paths {
		pcm, err := l.decode(path)
		if err != nil {
			return nil, err
		}
		_, text, _ := strings.Cut(transcript, "\n"+strings.TrimSuffix(filepath.Base(path), ".wav")+":")
		if text, _, _ = strings.Cut(text, "\n"); !strings.Contains(text, "the pound key") {
			others.sound = append(others.sound, decodePCM(pcm)...)
			continue
		}
		for _, kind := range []string{clean, noisy, noisy, noisy, echoing, echoing, echoing} {
			t := stage(rng, studio.Take{Sound: studio.Floats(decodePCM(pcm))}, kind, sounds)
			trials = append(trials, trial{kind: kind, source: englishPrompts, noise: t.noise, sound: t.sound})
		}
	}
	return append(trials, others), nil
}

// transcript has a line such as "added: Added." for each English prompt.
func (l *lab) transcript() (string, error) {
	paths, err := l.files(recording{pkg: "asterisk-core-sounds-en", files: `\.txt\.gz$`})
	if err != nil {
		return "", err
	}
	file, err := os.Open(paths[0])
	if err != nil {
		return "", err
	}
	defer file.Close()
	unzipped, err := gzip.NewReader(file)
	if err != nil {
		return "", err
	}
	text, err := io.ReadAll(unzipped)
	return strings.ToLower(string(text)), err
}
