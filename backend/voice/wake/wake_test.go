package wake_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"hermes/backend/voice/wake"
	"hermes/backend/voice/wake/assets"
	"hermes/backend/voice/wake/internal/studio"
)

func load(t *testing.T) *wake.Model {
	t.Helper()
	model, err := wake.Load(assets.Files())
	if err != nil {
		t.Fatalf("%v (make wake-model fetches it)", err)
	}
	return model
}

// say returns text in one of flite's voices, between silences.
func say(t *testing.T, voice, text string, speed float64) []int16 {
	t.Helper()
	if _, err := exec.LookPath("flite"); err != nil {
		t.Skip("flite is not installed")
	}
	path := filepath.Join(t.TempDir(), "said.wav")
	if out, err := exec.Command("flite", "-voice", voice, "--setf", fmt.Sprint("duration_stretch=", 1/speed), "-t", text, "-o", path).CombinedOutput(); err != nil {
		t.Fatalf("flite: %v: %s", err, out)
	}
	wav, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	samples := make([]int16, (len(wav)-44)/2)
	if _, err := binary.Decode(wav[44:], binary.LittleEndian, samples); err != nil {
		t.Fatal(err)
	}
	return slices.Concat(silence(0.3), samples, silence(0.6))
}

func silence(seconds float64) []int16 { return make([]int16, studio.Seconds(seconds)) }

// inRoom adds a steady noise, whose level is in decibels over a sample of 1.
func inRoom(samples []int16, level float64) []int16 {
	sound := studio.Floats(samples)
	studio.Mix(sound, studio.Noise(rand.New(rand.NewPCG(1, 2)), len(sound)), studio.Decibels(level))
	return studio.Samples(sound)
}

// wakes returns after how many samples each wake came.
func wakes(d *wake.Detector, samples []int16, chunk int) (at []int) {
	fed := 0
	for some := range slices.Chunk(samples, chunk) {
		fed += len(some)
		if _, woke := d.Feed(some); woke {
			at = append(at, fed)
		}
	}
	return at
}

func TestWakesOnThePhraseAlone(t *testing.T) {
	model := load(t)
	for text, want := range map[string]int{
		"Hey Hermes":                 1,
		"Hey Hermes what time is it": 1,
		"Hey Hermes, go forward":     1,
		"Well then. Hey Hermes":      1,
		"Hermes":                     0,
		"Hey Herman":                 0,
		"Hey there, what time is it": 0,
		"They heard me say her name": 0,
	} {
		if got := wakes(model.NewDetector(nil, 0.6), say(t, "rms", text, 1), 320); len(got) != want {
			t.Errorf("%q woke it %d times, want %d", text, len(got), want)
		}
	}
}

func TestWakesAfterALongQuiet(t *testing.T) {
	model, phrase := load(t), say(t, "rms", "Hey Hermes", 1)
	for _, level := range []float64{-20, 25, 50} {
		sound := inRoom(slices.Concat(silence(10), phrase, silence(10), phrase), level)
		if got := wakes(model.NewDetector(nil, 0.6), sound, 320); len(got) != 2 {
			t.Errorf("with noise at %v dB it woke %d times, want 2", level, len(got))
		}
	}
}

func TestWakesJustAfterThePhrase(t *testing.T) {
	phrase := say(t, "rms", "Hey Hermes", 1)
	_, end := studio.Span(studio.Floats(phrase))
	at := wakes(load(t).NewDetector(nil, 0.6), phrase, 16)
	if len(at) != 1 || at[0] < end || at[0] > end+studio.Seconds(0.4) {
		t.Errorf("woke at %v, and the phrase ends at %d", at, end)
	}
}

func TestChunkSizeChangesNothing(t *testing.T) {
	model, phrase := load(t), say(t, "rms", "Hey Hermes", 1)
	want, _ := model.NewDetector(nil, 0.6).Feed(phrase)
	for _, chunk := range []int{1, 441, 1280, 5000} {
		d, highest := model.NewDetector(nil, 0.6), 0.0
		for some := range slices.Chunk(phrase, chunk) {
			score, _ := d.Feed(some)
			empty, woke := d.Feed(nil)
			highest = max(highest, score, empty)
			if woke {
				t.Fatal("woke on no samples")
			}
		}
		if highest != want {
			t.Errorf("in chunks of %d the score is %v, want %v", chunk, highest, want)
		}
	}
}

func TestSensitivityIsTheScoreThatWakes(t *testing.T) {
	model, phrase := load(t), say(t, "rms", "Hey Hermes", 1)
	score, _ := model.NewDetector(nil, 0.6).Feed(phrase)
	for _, sensitivity := range []float64{0, 0.3, 0.6, 0.9, 0.99} {
		if _, woke := model.NewDetector(nil, sensitivity).Feed(phrase); woke != (score >= sensitivity) {
			t.Errorf("a score of %.2f at sensitivity %v: woke = %v", score, sensitivity, woke)
		}
	}
	if _, woke := model.NewDetector(nil, 0).Feed(inRoom(silence(3), 40)); woke {
		t.Error("noise woke it at sensitivity 0")
	}
}

func TestResetForgetsTheSoundAndTheCooldown(t *testing.T) {
	d, phrase := load(t).NewDetector(nil, 0.6), say(t, "rms", "Hey Hermes", 1)
	first := wakes(d, phrase, 160)
	d.Reset()
	if again := wakes(d, phrase, 160); len(first) != 1 || !slices.Equal(first, again) {
		t.Fatalf("woke at %v, and after a reset at %v", first, again)
	}
	d.Reset()
	d.Feed(phrase[:first[0]-160])
	d.Reset()
	if _, woke := d.Feed(phrase[first[0]-160:]); woke {
		t.Error("sound from before the reset woke it")
	}
}

func TestListeningAllocatesNothing(t *testing.T) {
	d, sound := load(t).NewDetector(nil, 0.6), slices.Concat(silence(2), say(t, "rms", "Hello", 1))
	if n := testing.AllocsPerRun(1, func() { d.Feed(sound) }); n > 0 {
		t.Errorf("%v allocations", n)
	}
}

func TestLoadSaysWhatIsMissing(t *testing.T) {
	for _, files := range []fs.FS{nil, fstest.MapFS{}} {
		if _, err := wake.Load(files); !errors.Is(err, wake.ErrNoModel) {
			t.Errorf("Load(%v) = %v", files, err)
		}
	}
	_, err := wake.Load(fstest.MapFS{"embedding_model.onnx": {Data: []byte("another")}})
	if err == nil || !strings.Contains(err.Error(), "not the one") {
		t.Errorf("another network: %v", err)
	}
}

func TestNoOtherModelOfThePackageIsEmbedded(t *testing.T) {
	names, _ := fs.Glob(assets.Files(), "*")
	if want := []string{"anchors.bin", "embedding_model.onnx", "head.bin"}; !slices.Equal(names, want) {
		t.Errorf("the assets are %v, want %v", names, want)
	}
}

func TestHeadFile(t *testing.T) {
	data, err := load(t).Head().MarshalBinary()
	if err != nil {
		t.Fatal(err)
	}
	parsed, err := wake.ParseHead(data)
	if err != nil {
		t.Fatal(err)
	}
	if again, _ := parsed.MarshalBinary(); !bytes.Equal(again, data) {
		t.Error("the head changed on its way through a file")
	}

	changed := func(at int) []byte { return slices.Concat(data[:at], []byte{data[at] + 1}, data[at+1:]) }
	for _, c := range []struct {
		data []byte
		want string
	}{
		{nil, "not a wake word"},
		{data[:12], "not a wake word"},
		{changed(0), "not a wake word"},
		{changed(12), "another version"},
		{data[:13], "damaged"},
		{data[:len(data)-1], "damaged"},
		{changed(1000), "damaged"},
		{slices.Concat(data, []byte{0}), "damaged"},
	} {
		if _, err := wake.ParseHead(c.data); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%d bytes: %v, want %q", len(c.data), err, c.want)
		}
	}
}
