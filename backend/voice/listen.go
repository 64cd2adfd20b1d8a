package voice

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"math"
	"os"
	"strings"
	"sync"
	"time"
	"unicode"

	"hermes/backend/config"
	"hermes/backend/voice/pcm"
	"hermes/backend/voice/wake"
)

// retryEvery is how often a microphone that has gone, or is taken, is tried again. Nothing announces its return.
const retryEvery = 2 * time.Second

// SetWake turns the wake word on or off in config.yaml. It refuses to turn it on if that could not work.
func (v *Voice) SetWake(ctx context.Context, on bool) error {
	if on {
		if _, err := v.detector(); err != nil {
			return err
		}
		for _, err := range v.mic.listen(ctx, v.config().Voice.InputDevice, now) {
			if err != nil {
				return err
			}
			break
		}
	}
	defer v.Recheck()
	return config.Set(v.config().Home, config.Setting{Key: "wake_word.enabled", Value: on})
}

// Recheck is for when something has changed that the settings do not show, such as a download.
func (v *Voice) Recheck() {
	select {
	case v.recheck <- struct{}{}:
	default:
	}
}

// followSettings listens for the wake word, anew after each change that bears on it.
func (v *Voice) followSettings(ctx context.Context) {
	v.work.Go(func() {
		for range v.Settings.Changes(ctx) {
			v.Recheck()
		}
	})
	for ctx.Err() == nil {
		listening, stop := context.WithCancel(ctx)
		var wg sync.WaitGroup
		basis := v.basis()
		wg.Go(func() { v.listen(listening) })
		for same := true; same; same = ctx.Err() == nil && v.basis() == basis {
			select {
			case <-v.recheck:
				v.board.set(func(s *State) { s.Problem = "" }) // the change may have mended it
			case <-ctx.Done():
			}
		}
		stop()
		wg.Wait()
	}
}

// basis sums up all that listen goes by.
func (v *Voice) basis() string {
	cfg := v.config()
	head, _ := os.ReadFile(v.headFile())
	if !cfg.WakeWord.Enabled {
		return string(head)
	}
	return fmt.Sprint(cfg.WakeWord.Phrase, cfg.WakeWord.Sensitivity, cfg.Voice.InputDevice, v.Check(), string(head))
}

func (v *Voice) listen(ctx context.Context) {
	cfg := v.config()
	_, untaught := os.Stat(v.headFile())
	stand := func(armed bool, err error) {
		v.board.set(func(s *State) {
			s.Wake, s.Taught, s.armed, s.deaf = cfg.WakeWord.Enabled, untaught == nil, armed, v.explain(err)
		})
	}
	if !cfg.WakeWord.Enabled {
		stand(false, nil)
		return
	}
	detector, err := v.detector()
	if err != nil {
		stand(false, err)
		return
	}
	for ctx.Err() == nil {
		for f, err := range v.mic.listen(ctx, cfg.Voice.InputDevice, now) {
			stand(err == nil, err)
			if _, woke := detector.Feed(f.samples); woke && v.heeds() {
				v.begin(Request, func(ctx context.Context, t *task) error { return v.answerWake(ctx, t, f.end) })
			}
		}
		select {
		case <-ctx.Done():
		case <-time.After(retryEvery):
			detector.Reset()
		}
	}
}

// heeds reports whether the wake word should start a request now.
func (v *Voice) heeds() bool {
	s := v.State()
	v.mu.Lock()
	defer v.mu.Unlock()
	switch {
	case v.echo.sounding():
		return false
	case s.Phase == Speaking:
		return v.config().Voice.BargeIn
	}
	// While a request is recorded, it starts that over.
	return s.Task == "" || s.Task == Request || s.Task == Reading
}

// detector fails unless all is there that a wake would need.
func (v *Voice) detector() (*wake.Detector, error) {
	if err := v.Check(); err != nil {
		return nil, err
	}
	if phrase := v.config().WakeWord.Phrase; phrase != "" && bare(phrase) != "hey hermes" {
		return nil, fmt.Errorf("wake_word.phrase is %q, but only “Hey Hermes” can be heard", phrase)
	}
	return v.scorer()
}

func (v *Voice) scorer() (*wake.Detector, error) {
	model, err := v.model()
	if err != nil {
		return nil, err
	}
	var head *wake.Head
	data, err := os.ReadFile(v.headFile())
	if err == nil {
		head, err = wake.ParseHead(data)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("what was learnt of your voice cannot be read, so teach it again or have it forgotten: %w", err)
	}
	return model.NewDetector(head, v.config().WakeWord.Sensitivity), nil
}

// bare returns words in lower case, without punctuation.
func bare(text string) string {
	return strings.Join(strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.In(r, unicode.L, unicode.M, unicode.N) }), " ")
}

// A Measure is a moment of sound, for a meter. Both figures are from 0 to 1.
type Measure struct {
	// Level spans the loudest 60 dB.
	Level float64 `json:"level"`
	// Score is the wake word's.
	Score float64 `json:"score"`
}

// Meter yields measures for as long as the microphone is open for some other reason, until ctx ends.
func (v *Voice) Meter(ctx context.Context) iter.Seq[Measure] {
	return func(yield func(Measure) bool) {
		for s := range v.States(ctx) {
			if !s.Open {
				continue
			}
			detector, _ := v.scorer() // without one, there is still the level
			for f := range v.mic.overhear(ctx) {
				m := Measure{Level: max(0, 1+math.Log10(pcm.Peak(f.samples))/3)}
				if detector != nil {
					m.Score, _ = detector.Feed(f.samples)
				}
				if !yield(m) {
					return
				}
				time.Sleep(time.Duration(len(f.samples)) * time.Second / pcm.Rate * 3 / 4) // frames come in bursts
			}
			if !yield(Measure{}) {
				return
			}
		}
	}
}
