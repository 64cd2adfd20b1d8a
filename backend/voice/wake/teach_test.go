package wake_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"

	"hermes/backend/voice/wake"
	"hermes/backend/voice/wake/internal/studio"
)

func amplified(samples []int16, db float64) []int16 {
	sound := studio.Floats(samples)
	studio.Amplify(sound, studio.Decibels(db))
	return studio.Samples(sound)
}

func TestCheckRecording(t *testing.T) {
	model, phrase := load(t), say(t, "rms", "Hey Hermes", 1)
	start, end := studio.Span(studio.Floats(phrase))
	click := slices.Concat(silence(0.2), slices.Repeat([]int16{9000, -9000}, 100), silence(1))
	offset := slices.Clone(phrase)
	for i := range offset {
		offset[i] += 2000
	}
	for name, c := range map[string]struct {
		clip []int16
		want string
	}{
		"clean":            {phrase, ""},
		"soft":             {amplified(phrase, -25), ""},
		"in a room":        {inRoom(slices.Concat(silence(1), phrase, silence(1)), 50), ""},
		"with a key click": {slices.Concat(click, phrase, silence(0.5), click), ""},
		"off centre":       {offset, ""},
		"empty":            {nil, "must last"},
		"endless":          {slices.Concat(phrase, silence(60)), "must last"},
		"muted":            {silence(2), "silent"},
		"stuck":            {slices.Repeat([]int16{500}, 32000), "silent"},
		"only hiss":        {inRoom(silence(2), 15), "silent"},
		"only noise":       {inRoom(silence(2), 60), "noise"},
		"overdriven":       {amplified(phrase, 30), "distorted"},
		"a syllable":       {slices.Concat(silence(1), phrase[start:][:3000], silence(1)), "too short"},
		"cut off":          {phrase[:start+(end-start)*2/3], "cut off"},
		"a sentence":       {say(t, "rms", "Hey Hermes what will the weather be like tomorrow", 1), "too long"},
		"other words":      {say(t, "rms", "Good afternoon", 1), "not sound like"},
	} {
		err := model.CheckRecording(c.clip)
		if (err == nil) != (c.want == "") || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: %v, want %q", name, err, c.want)
		}
	}
}

// accent is a way of saying the phrase that the stock head does not know.
const accent = "Hey Airmezz"

func teachAccent(t *testing.T, model *wake.Model, voice string) *wake.Head {
	t.Helper()
	var clips [][]int16
	for i := range wake.Recordings {
		clips = append(clips, inRoom(say(t, voice, accent, 0.9+0.05*float64(i)), 35))
	}
	taught, err := model.Teach(t.Context(), clips)
	if err != nil {
		t.Fatal(err)
	}
	if _, woke := model.NewDetector(nil, 0.6).Feed(say(t, voice, accent, 1.02)); woke {
		t.Error("the stock head knows the accent, so this shows nothing")
	}
	return taught
}

func TestTeachLearnsAnAccent(t *testing.T) {
	model := load(t)
	taught := teachAccent(t, model, "awb")
	for text, want := range map[string]bool{
		accent: true, accent + ", what time is it": true, "Hey Hermes": true,
		"Hey there": false, "Hey Harvey": false, "How many days are there in May": false,
	} {
		if score, woke := model.NewDetector(taught, 0.6).Feed(say(t, "awb", text, 1.02)); woke != want {
			t.Errorf("%q scored %.2f", text, score)
		}
	}
}

func TestTeachLearnsThePhraseRunningOn(t *testing.T) {
	model := load(t)
	taught := teachAccent(t, model, "rms")
	for _, request := range []string{"what time is it", "open my mail", "set a timer", "can you help", "is it done"} {
		if score, woke := model.NewDetector(taught, 0.6).Feed(say(t, "rms", accent+" "+request, 1.02)); !woke {
			t.Errorf("before %q it scored %.2f", request, score)
		}
	}
}

func TestATaughtHeadLosesNoWake(t *testing.T) {
	model := load(t)
	data, err := model.Head().MarshalBinary()
	if err != nil {
		t.Fatal(err)
	}
	deaf, err := wake.ParseHead(data)
	if err != nil {
		t.Fatal(err)
	}
	deaf.Calibrate(100) // the worst that teaching could do
	for _, text := range []string{"Hey Hermes", "Hey Hermes what time is it"} {
		sound := say(t, "rms", text, 1)
		want, _ := model.NewDetector(nil, 0.6).Feed(sound)
		if score, woke := model.NewDetector(deaf, 0.6).Feed(sound); !woke || score != want {
			t.Errorf("%q scored %.2f, and %.2f before teaching", text, score, want)
		}
	}
}

func TestTeachRefuses(t *testing.T) {
	model := load(t)
	clips := slices.Repeat([][]int16{say(t, "rms", "Hey Hermes", 1)}, wake.Recordings)
	if _, err := model.Teach(t.Context(), clips[1:]); err == nil || !strings.Contains(err.Error(), "5 recordings") {
		t.Errorf("four recordings: %v", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := model.Teach(ctx, clips); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelled: %v", err)
	}
	clips[2] = silence(2)
	if _, err := model.Teach(t.Context(), clips); err == nil || !strings.Contains(err.Error(), "recording 3: the recording is silent") {
		t.Errorf("a silent recording: %v", err)
	}
}
