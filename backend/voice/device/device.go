//go:build cgo

// Package device reaches microphones and speakers, through miniaudio. That
// opens each at its own rate, and converts.
package device

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"time"
	"unsafe"

	"github.com/gen2brain/malgo"

	"hermes/backend/voice/pcm"
)

const (
	// period is how much sound is passed on at once.
	period = 80 * time.Millisecond
	// batch is how many periods a microphone gathers first. After each call from C, Go's scheduler
	// stays alert for 10 ms, which costs more than all the listening does in a quiet room.
	batch = 3
	// patience is how long a device may be still before it counts as gone. Not every system says when one is unplugged.
	patience = 3 * time.Second
)

// System is this machine's sound. Each call connects afresh, so a sound server may come and go.
type System struct{}

// connected leaves out miniaudio's last resort, a device that pretends to work.
func connected(do func(malgo.Context) error) error {
	backends := []malgo.Backend{malgo.BackendWasapi, malgo.BackendCoreaudio, malgo.BackendPulseaudio, malgo.BackendAlsa}
	runtime.LockOSThread() // on Windows, COM must be left from the thread that entered it
	defer runtime.UnlockOSThread()
	c, err := malgo.InitContext(backends, malgo.ContextConfig{}, nil)
	if err != nil {
		return fmt.Errorf("no sound system was found: %w", err)
	}
	defer c.Free()
	return errors.Join(do(c.Context), c.Uninit())
}

// list gives each device a name that no other has.
func list(c malgo.Context, kind malgo.DeviceType) (infos []malgo.DeviceInfo, names []string, err error) {
	infos, err = c.Devices(kind)
	for _, info := range infos {
		name := info.Name()
		for n := 2; slices.Contains(names, name); n++ {
			name = fmt.Sprintf("%s (%d)", info.Name(), n)
		}
		names = append(names, name)
	}
	return infos, names, err
}

// Devices returns the names of the microphones and the speakers.
func (System) Devices() (inputs, outputs []string, err error) {
	err = connected(func(c malgo.Context) error {
		var err1, err2 error
		_, inputs, err1 = list(c, malgo.Capture)
		_, outputs, err2 = list(c, malgo.Playback)
		return errors.Join(err1, err2)
	})
	return inputs, outputs, err
}

// Capture passes a microphone's sound to hear, which must not block, until ctx ends or the microphone fails.
func (System) Capture(ctx context.Context, name string, hear func([]int16)) error {
	return stream(ctx, malgo.Capture, name, pcm.Rate, func(_, in []byte) bool {
		samples := make([]int16, len(in)/2)
		_, _ = binary.Decode(in, binary.NativeEndian, samples) // there are enough bytes
		for part := range slices.Chunk(samples, pcm.Count(period)) {
			hear(part)
		}
		return true
	})
}

// Play returns once the clip has been heard.
func (System) Play(ctx context.Context, name string, clip pcm.Clip) error {
	// Closing a device drops what it holds, so silence goes after the clip.
	rest := slices.Concat(clip.Samples, make([]int16, int(3*period.Seconds()*float64(clip.Rate))))
	return stream(ctx, malgo.Playback, name, clip.Rate, func(out, _ []byte) bool {
		n, _ := binary.Encode(out, binary.NativeEndian, rest[:min(len(rest), len(out)/2)]) // there is enough room
		rest = rest[n/2:]
		return len(rest) > 0
	})
}

// stream runs a device for as long as pass returns true.
func stream(ctx context.Context, kind malgo.DeviceType, name string, rate int, pass func(out, in []byte) bool) error {
	config := malgo.DefaultDeviceConfig(kind)
	config.Pulse = malgo.PulseDeviceConfig{StreamNameCapture: "Hermes", StreamNamePlayback: "Hermes"}
	// A microphone's buffer delays nothing, so it is large enough to outlast a busy machine.
	side, what, each, buffered := &config.Capture, "microphone", batch*period, 6
	if kind == malgo.Playback {
		side, what, each, buffered = &config.Playback, "speaker", period, 2
	}
	config.SampleRate, config.PeriodSizeInMilliseconds, config.Periods = uint32(rate), uint32(each.Milliseconds()), uint32(buffered)
	side.Format, side.Channels = malgo.FormatS16, 1
	return connected(func(c malgo.Context) error {
		if name != "" {
			infos, names, _ := list(c, kind)
			i := match(names, name)
			if i < 0 {
				return fmt.Errorf("the %s %q is not connected", what, name)
			}
			id := infos[i].ID
			var pin runtime.Pinner
			defer pin.Unpin()
			pin.Pin(&id)
			side.DeviceID = unsafe.Pointer(&id)
		}
		return run(ctx, c, config, what, pass)
	})
}

func run(ctx context.Context, c malgo.Context, config malgo.DeviceConfig, what string, pass func(out, in []byte) bool) error {
	ctx, finish := context.WithCancel(ctx)
	defer finish()
	var alive atomic.Bool
	device, err := malgo.InitDevice(c, config, malgo.DeviceCallbacks{Data: func(out, in []byte, _ uint32) {
		if alive.Store(true); ctx.Err() == nil && !pass(out, in) {
			finish()
		}
	}})
	if err == nil {
		defer device.Uninit()
		defer device.Stop() //nolint:errcheck // without it, Uninit waits for ever on a device that has gone
		err = device.Start()
	}
	if err != nil {
		return fmt.Errorf("no %s could be opened: %w", what, err)
	}
	for {
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(patience):
			if !alive.Swap(false) {
				return fmt.Errorf("the %s has stopped; was it unplugged?", what)
			}
		}
	}
}

// match returns the index of the name, or else of the first that has it within, or -1.
func match(names []string, name string) int {
	if i := slices.Index(names, name); i >= 0 || strings.Trim(name, "0123456789") == "" {
		return i // a number is Python Hermes's place in a list of its own, and no part of a name
	}
	return slices.IndexFunc(names, func(n string) bool { return strings.Contains(strings.ToLower(n), strings.ToLower(name)) })
}
