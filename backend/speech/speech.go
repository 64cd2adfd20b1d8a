// Package speech turns sound into text and text into sound, through whichever
// program or service the settings name.
package speech

import (
	"cmp"
	"context"
	"time"

	"hermes/backend/config"
)

// Service is speech under one snapshot of the settings.
type Service struct {
	Config *config.Config
	// Env returns the environment for programs.
	Env func() []string
	// LoginPath returns the PATH of the user's shell, which a program started from an icon lacks.
	LoginPath func() string
}

// timeout is for one piece of work by a provider.
func timeout(ctx context.Context, p config.SpeechProvider) (context.Context, context.CancelFunc) {
	limit := cmp.Or(p.Timeout, 2*time.Minute)
	return context.WithTimeoutCause(ctx, limit, tooSlow(limit))
}

type tooSlow time.Duration

func (t tooSlow) Error() string { return "it gave no answer within " + time.Duration(t).String() }
