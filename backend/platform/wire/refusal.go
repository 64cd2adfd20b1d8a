package wire

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"hermes/backend/platform"
)

// Refusal is a service's no. Its Status says which of the contract's errors it wraps.
type Refusal struct {
	Service string
	Status  int
	Reason  string
	Limit   platform.RateLimit
}

func (r *Refusal) Error() string { return fmt.Sprintf("%s says: %.300s", r.Service, r.Reason) }

func (r *Refusal) Unwrap() error {
	switch {
	case r.Status == http.StatusUnauthorized:
		return platform.ErrUnauthorized
	case r.Status == http.StatusTooManyRequests:
		limit := r.Limit
		if limit.After <= 0 {
			limit.After = 5 * time.Second
		}
		return &limit
	case r.Status/100 == 4 && r.Status != http.StatusRequestTimeout && r.Status != http.StatusConflict:
		return platform.ErrRejected
	}
	return nil
}

// Says reports whether err is a Refusal whose reason has some words in it.
func Says(err error, words string) bool {
	r, ok := errors.AsType[*Refusal](err)
	return ok && strings.Contains(strings.ToLower(r.Reason), words)
}

// Seconds reads a pause, which is never taken to be longer than a day.
func Seconds(n float64) time.Duration { return time.Duration(min(n, 86400) * float64(time.Second)) }

// Optional is for a look-up that a message can do without: it drops an error that trying again would not mend.
func Optional(err error) error {
	if errors.Is(err, platform.ErrRejected) {
		return nil
	}
	return err
}

// Patiently is an Optional look-up that waits out rate limits. It is for reading what
// was missed, which would meet the same limit again if it started over.
func Patiently(ctx context.Context, look func() error) error {
	for tries := 1; ; tries++ {
		err := look()
		limit, limited := errors.AsType[*platform.RateLimit](err)
		if !limited || tries == 5 || limit.After > 2*time.Minute {
			return Optional(err)
		}
		select {
		case <-time.After(limit.After):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}
