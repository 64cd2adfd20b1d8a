package voice

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"hermes/backend/fsutil"
	"hermes/backend/voice/wake"
)

var errUnheard = errors.New("no speech was heard; check the microphone")

// headFile holds what was learnt of the user's voice. The recordings themselves are never stored.
func (v *Voice) headFile() string { return v.config().Home.Path("voice", "wake.head") }

// Try listens to one sentence and says it back, which tests all but the wake word.
func (v *Voice) Try() {
	v.begin(Trial, func(ctx context.Context, t *task) error {
		v.note("Say something.")
		clip, err := v.record(ctx, t, cue{from: now, pause: v.pause()})
		if v.note(""); err != nil || len(clip.Samples) == 0 {
			return cmp.Or(err, errUnheard)
		}
		recogniser, err := v.Speech().Recogniser()
		if err != nil { // the devices can be tested all the same
			v.note("That was your own recording, since nothing can transcribe it yet.")
			v.enter(Speaking)
			return v.play(ctx, clip)
		}
		v.enter(Transcribing)
		text, err := recogniser.Transcribe(ctx, clip)
		if err != nil || text == "" {
			return cmp.Or(err, errUnheard)
		}
		v.note("Heard: “" + text + "”")
		return v.speak(ctx, "I heard: "+text)
	})
}

// Teach records the wake word a few times, and adapts the detector to that voice.
func (v *Voice) Teach() {
	v.begin(Teaching, func(ctx context.Context, t *task) error {
		err := v.teach(ctx, t)
		if v.note(""); err == nil {
			v.note("Hermes has learnt your voice.")
		}
		return err
	})
}

func (v *Voice) teach(ctx context.Context, t *task) error {
	model, err := v.model()
	if err != nil {
		return err
	}
	defer v.mic.leave(v.mic.join(v.config().Voice.InputDevice)) // opened anew for each, it would miss a quick speaker
	var clips [][]int16
	for advice, tries := "", 0; len(clips) < wake.Recordings; tries++ {
		v.note(fmt.Sprintf("%sSay “Hey Hermes” (%d of %d).", advice, len(clips)+1, wake.Recordings))
		clip, err := v.record(ctx, t, cue{from: now, pause: 700 * time.Millisecond})
		if err != nil || len(clip.Samples) == 0 {
			return cmp.Or(err, errUnheard)
		}
		switch err := model.CheckRecording(clip.Samples); {
		case err == nil:
			clips, advice = append(clips, clip.Samples), ""
		case tries < 3*wake.Recordings:
			advice = fmt.Sprintf("That one will not do: %v. ", err)
		default:
			return err
		}
	}
	v.note("Learning…")
	v.enter(Thinking)
	head, err := model.Teach(ctx, clips)
	if err != nil {
		return err
	}
	data, err := head.MarshalBinary()
	if err := errors.Join(err, os.MkdirAll(filepath.Dir(v.headFile()), 0o700)); err != nil {
		return err
	}
	if err := fsutil.WriteAtomic(v.headFile(), data, 0o600); err != nil {
		return err
	}
	v.Recheck()
	return nil
}

// Forget goes back to the detector that is for any voice.
func (v *Voice) Forget() error {
	defer v.Recheck()
	v.note("")
	if err := os.Remove(v.headFile()); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
