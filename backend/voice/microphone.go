package voice

import (
	"context"
	"errors"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"hermes/backend/voice/pcm"
)

const (
	// memory is how much of the latest sound is at hand, for a listener that starts late or falls behind.
	memory = 5 * time.Second
	// silentAfter is how long a microphone may deliver nothing at all before it counts as silent.
	silentAfter = 4 * time.Second
	// now is the position from which to listen without looking back.
	now = -1
)

var errTaken = errors.New("another Hermes is using the microphone")

// A frame is a moment of sound.
type frame struct {
	samples []int16
	// end is the position after it, in samples since the microphone opened.
	end int
	// voice is its loudness where voices are strong, and floor that of the quietest frame of late.
	voice, floor float64
}

// A microphone is open while anybody listens, and only in one process.
type microphone struct {
	audio    Audio
	lockFile string
	report   func(open, silent bool)

	// mu is held while a capture is opened or closed.
	mu      sync.Mutex
	capture *capture
}

// A capture is one opening of the device.
type capture struct {
	device    string
	listeners int
	stop      context.CancelFunc
	// err is set before closed is.
	closed chan struct{}
	err    error

	mu      sync.Mutex
	recent  []frame
	arrived chan struct{}
}

// listen yields the frames that end after a position, until ctx ends. A failure comes last.
func (m *microphone) listen(ctx context.Context, device string, from int) iter.Seq2[frame, error] {
	return func(yield func(frame, error) bool) {
		c := m.join(device)
		defer m.leave(c)
		c.follow(ctx, from, yield)
	}
}

// overhear is listen for one who neither opens the microphone nor keeps it open.
func (m *microphone) overhear(ctx context.Context) iter.Seq[frame] {
	return func(yield func(frame) bool) {
		m.mu.Lock()
		c := m.capture
		m.mu.Unlock()
		if c != nil {
			c.follow(ctx, now, func(f frame, err error) bool { return err == nil && yield(f) })
		}
	}
}

func (c *capture) follow(ctx context.Context, from int, yield func(frame, error) bool) {
	for ctx.Err() == nil {
		frames, arrived := c.after(&from)
		for _, f := range frames {
			if !yield(f, nil) {
				return
			}
		}
		select {
		case <-arrived:
		case <-ctx.Done():
		case <-c.closed:
			yield(frame{}, c.err)
			return
		}
	}
}

// after returns the frames past a position, which it advances.
func (c *capture) after(position *int) ([]frame, <-chan struct{}) {
	c.mu.Lock()
	defer c.mu.Unlock()
	from, frames := *position, c.recent
	if *position = 0; len(frames) > 0 {
		*position = frames[len(frames)-1].end
	}
	for len(frames) > 0 && (from == now || frames[0].end <= from) {
		frames = frames[1:]
	}
	return frames, c.arrived
}

func (m *microphone) join(device string) *capture {
	m.mu.Lock()
	defer m.mu.Unlock()
	if c := m.capture; c != nil && (c.device != device || isClosed(c.closed)) {
		m.close()
	}
	if m.capture == nil {
		ctx, stop := context.WithCancel(context.Background())
		c := &capture{device: device, stop: stop, closed: make(chan struct{}), arrived: make(chan struct{})}
		m.capture = c
		go func() {
			defer close(c.closed)
			if c.err = m.run(ctx, c); c.err == nil {
				c.err = errors.New("the microphone was changed")
			}
		}()
	}
	m.capture.listeners++
	return m.capture
}

func (m *microphone) leave(c *capture) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if c.listeners--; c.listeners == 0 && c == m.capture {
		m.close()
	}
}

func (m *microphone) close() {
	m.capture.stop()
	<-m.capture.closed
	m.capture = nil
}

func (m *microphone) run(ctx context.Context, c *capture) error {
	if err := os.MkdirAll(filepath.Dir(m.lockFile), 0o700); err != nil {
		return err
	}
	lock := flock.New(m.lockFile)
	if ours, err := lock.TryLock(); err != nil {
		return err
	} else if !ours {
		return errTaken
	}
	defer lock.Close()
	defer m.report(false, false)

	band, position, lastSound := newVoiceBand(), 0, 0
	return m.audio.Capture(ctx, c.device, func(samples []int16) {
		if position += len(samples); slices.ContainsFunc(samples, func(s int16) bool { return s > 2 || s < -2 }) {
			lastSound = position
		}
		m.report(true, position-lastSound > pcm.Count(silentAfter))
		c.add(frame{samples: samples, end: position, voice: band.loudness(samples)})
	})
}

func (c *capture) add(f frame) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for len(c.recent) > 0 && c.recent[0].end < f.end-pcm.Count(memory) {
		c.recent = c.recent[1:]
	}
	f.floor = f.voice
	for _, earlier := range c.recent {
		f.floor = min(f.floor, earlier.voice)
	}
	c.recent = append(c.recent, f)
	close(c.arrived)
	c.arrived = make(chan struct{})
}

func isClosed(c <-chan struct{}) bool {
	select {
	case <-c:
		return true
	default:
		return false
	}
}
