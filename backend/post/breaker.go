package post

import (
	"context"
	"errors"
	"sync"
	"time"

	"hermes/backend/platform"
)

// tripAt is how many failures in a row trip a Breaker.
const tripAt = 5

// Breaker keeps a platform that fails from being tried without a pause. Its zero value is ready.
type Breaker struct {
	mu       sync.Mutex
	failures int
	cause    error
	until    time.Time
	// reset is closed to end a pause early.
	reset chan struct{}
}

// Fail counts a failure. Once it has tripped, each starts a longer pause, from 30 seconds to 8 minutes.
func (b *Breaker) Fail(err error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.cause = err; time.Now().Before(b.until) {
		return // it was under way already
	}
	if b.failures++; errors.Is(err, platform.ErrUnauthorized) {
		b.failures = max(b.failures, tripAt)
	}
	if b.failures >= tripAt {
		b.until = time.Now().Add(30 * time.Second << min(b.failures-tripAt, 4))
	}
}

// Hold starts a pause that is no failure.
func (b *Breaker) Hold(d time.Duration) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if until := time.Now().Add(d); until.After(b.until) {
		b.until = until
	}
}

// Succeed forgets the failures, and leaves any pause that Hold began.
func (b *Breaker) Succeed() {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.failures, b.cause = 0, nil
}

// Reset also ends any pause.
func (b *Breaker) Reset() {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.failures, b.cause, b.until = 0, nil, (time.Time{}); b.reset != nil {
		close(b.reset)
		b.reset = nil
	}
}

// State gives the latest failure, if none has been followed by a success.
func (b *Breaker) State() (tripped bool, cause error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.failures >= tripAt, b.cause
}

func (b *Breaker) pause() (time.Duration, <-chan struct{}) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.reset == nil {
		b.reset = make(chan struct{})
	}
	return time.Until(b.until), b.reset
}

// Wait returns after at least so long, and once no pause holds. It reports whether ctx has lasted.
func (b *Breaker) Wait(ctx context.Context, least time.Duration) bool {
	for ; ctx.Err() == nil; least = 0 {
		left, reset := b.pause()
		if left = max(left, least); left <= 0 {
			return true
		}
		select {
		case <-time.After(left):
		case <-reset:
		case <-ctx.Done():
		}
	}
	return false
}

// Backoff is the wait before trying again after so many failures.
func Backoff(failures int) time.Duration { return 250 * time.Millisecond << min(failures, 8) }
