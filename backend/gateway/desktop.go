package gateway

import (
	"context"
	"errors"
	"sync"
	"time"

	"hermes/backend/engine"
	"hermes/backend/post"
)

// Accompany runs the gateway while gateway.in_desktop is on, until stop is called.
// If another process has one, it takes over when that ends.
func Accompany(e *engine.Engine) (stop func()) {
	ctx, cancel := context.WithCancel(context.Background())
	var follower sync.WaitGroup
	follower.Go(func() {
		var halt func()
		for range e.Settings.Changes(ctx) {
			if on := e.Settings.LastGood().Gateway.InDesktop; on && halt == nil {
				halt = start(ctx, e)
			} else if !on && halt != nil {
				halt()
				halt = nil
			}
		}
		if <-ctx.Done(); halt != nil {
			halt()
		}
	})
	return func() {
		cancel()
		follower.Wait()
	}
}

func start(ctx context.Context, e *engine.Engine) (halt func()) {
	ctx, cancel := context.WithCancel(ctx)
	var runner sync.WaitGroup
	runner.Go(func() {
		for ctx.Err() == nil {
			err := Run(ctx, e, func(post.Standing) {})
			if err != nil && ctx.Err() == nil && !errors.Is(err, ErrRunning) {
				e.Log.Error("the gateway could not start", "error", err)
			}
			select {
			case <-ctx.Done():
			case <-time.After(time.Minute):
			}
		}
	})
	return func() {
		cancel()
		runner.Wait()
	}
}
