//go:build linux

package window

import (
	"math/rand/v2"
	"slices"
	"sync"
	"testing"
	"time"

	"hermes/backend/voice/pcm"
	"hermes/e2e/room"
)

// BenchmarkListening measures the whole app while it waits in the tray for the wake word.
func BenchmarkListening(b *testing.B) {
	d := newDesk(b).logIn()
	r := d.inRoom()
	d.configure(".hermes", "wake_word: {enabled: true}\nstt: {command: 'true'}\n")
	d.startPanel()
	app := d.app("--hidden")
	d.start(app)
	d.until("it listens", r.InUse)
	time.Sleep(20 * time.Second)

	const length = 45 * time.Second
	hiss := make([]int16, pcm.Count(length))
	for i := range hiss {
		hiss[i] = int16(60 * rand.NormFloat64())
	}
	talk := room.Speech(b, "The ferry leaves at a quarter past nine, so we had better pack tonight and set out before the shops open.").Samples
	b.ReportMetric(0, "ns/op")
	for unit, sound := range map[string][]int16{"silence-%cpu": hiss, "speech-%cpu": slices.Repeat(talk, len(hiss)/len(talk)+1)} {
		var playing sync.WaitGroup
		playing.Go(func() { r.Play(pcm.Clip{Rate: pcm.Rate, Samples: sound}) })
		time.Sleep(4 * time.Second)
		_, first := idle(app.Process.Pid)
		_, second := idle(app.Process.Pid)
		b.ReportMetric((first+second)/2, unit)
		playing.Wait()
	}
}
