package voice

import (
	"cmp"
	"context"
	"strings"
	"sync"
	"time"

	"hermes/backend/speech"
	"hermes/backend/voice/pcm"
)

// An echo is Hermes's own saying of what might wake it. There is no other defence, such as cancelling the sound.
type echo struct {
	playing bool
	until   time.Time
}

// echoLasts covers the delay of wireless speakers, the room and the detector.
const echoLasts = 1200 * time.Millisecond

func (e echo) sounding() bool { return e.playing || time.Now().Before(e.until) }

// spoken is a sentence that is ready to be played.
type spoken struct {
	clip pcm.Clip
	// rousing is set if it sounds anything like the wake word.
	rousing bool
}

func (v *Voice) speak(ctx context.Context, sentence string) error {
	return v.speakAll(ctx, func(_ context.Context, yield func(string) bool) { yield(sentence) })
}

// speakAll plays each sentence while the next is being made.
func (v *Voice) speakAll(ctx context.Context, sentences func(context.Context, func(string) bool)) error {
	voice, err := v.Speech().Synthesiser(speech.Style{})
	if err != nil {
		return err
	}
	var making sync.WaitGroup
	defer making.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	ready := make(chan spoken, 1)
	var unsaid error
	making.Go(func() {
		defer close(ready)
		sentences(ctx, func(text string) bool {
			var clip pcm.Clip
			if clip, unsaid = voice.Say(ctx, v.Mask(text)); unsaid != nil {
				return false
			}
			select {
			case ready <- spoken{clip, v.rouses(text, clip)}:
			case <-ctx.Done():
			}
			return ctx.Err() == nil
		})
	})
	for s := range ready {
		v.enter(Speaking)
		if err := v.utter(ctx, s); err != nil {
			return err
		}
		if len(ready) == 0 {
			v.enter(Thinking)
		}
	}
	return cmp.Or(ctx.Err(), unsaid)
}

// rouses listens to a sentence before it is played, and at half the score that would wake.
func (v *Voice) rouses(text string, clip pcm.Clip) bool {
	if !v.State().Wake {
		return false
	}
	detector, err := v.scorer()
	if err != nil || strings.Contains(strings.ToLower(text), "hermes") {
		return true
	}
	score, _ := detector.Feed(append(clip.Heard(), make([]int16, pcm.Count(margin))...))
	return score > v.config().WakeWord.Sensitivity/2
}

func (v *Voice) utter(ctx context.Context, s spoken) error {
	if s.rousing {
		v.setEcho(echo{playing: true})
		defer func() { v.setEcho(echo{until: time.Now().Add(echoLasts)}) }()
	}
	return v.play(ctx, s.clip)
}

func (v *Voice) setEcho(e echo) {
	v.mu.Lock()
	defer v.mu.Unlock()
	v.echo = e
}

func (v *Voice) play(ctx context.Context, clip pcm.Clip) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return v.audio.Play(ctx, v.config().Voice.OutputDevice, clip)
}
