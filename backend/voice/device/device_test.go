//go:build linux && cgo

package device

import (
	"context"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"hermes/backend/voice/pcm"
	"hermes/e2e/room"
)

func TestDevices(t *testing.T) {
	server := room.Start(t)
	t.Setenv("PULSE_SERVER", server.Address)
	r := server.Room(t, "hall")
	server.Room(t, "attic")
	inputs, outputs, err := System{}.Devices()
	if err != nil || !slices.Contains(inputs, r.Microphone) || !slices.Contains(outputs, r.Speaker) {
		t.Fatal(inputs, outputs, err)
	}

	// A tone that is loud up to its last sample shows whether the end is cut off.
	tone := pcm.Clip{Rate: 22050, Samples: slices.Repeat([]int16{9000, 9000, 9000, 9000, -9000, -9000, -9000, -9000}, 22050/8)}
	if err := (System{}).Play(t.Context(), "HALL_OUT", tone); err != nil {
		t.Fatal(err)
	}
	room.Until(t, "a second has been played", func() bool { return r.Played().Duration() > 1200*time.Millisecond })

	// Nothing waits for ever on a sound server that has died.
	failures, heard := make(chan error, 2), make(chan struct{})
	hear := sync.OnceFunc(func() { close(heard) })
	go func() { failures <- System{}.Capture(context.Background(), r.Microphone, func([]int16) { hear() }) }()
	before := r.Played().Duration()
	tone.Samples = slices.Repeat(tone.Samples, 200)
	go func() { failures <- System{}.Play(context.Background(), r.Speaker, tone) }()
	<-heard
	room.Until(t, "it plays", func() bool { return r.Played().Duration() > before+time.Second/2 })
	server.Stop()
	for range 2 {
		if err := <-failures; err == nil || !strings.Contains(err.Error(), "has stopped") {
			t.Error(err)
		}
	}
}

func TestANumberIsNoPartOfAName(t *testing.T) {
	if i := match([]string{"Built-in", "USB 2.0 Camera"}, "2"); i >= 0 {
		t.Error(i)
	}
}
