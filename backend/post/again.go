package post

import (
	"context"
	"errors"

	"hermes/backend/platform"
)

// mayHaveArrived reports whether an attempt failed without the service saying no.
func mayHaveArrived(err error) bool {
	_, limited := errors.AsType[*platform.RateLimit](err)
	return err != nil && !limited && !errors.Is(err, platform.ErrRejected) && !errors.Is(err, platform.ErrUnauthorized)
}

// sendAgain follows an attempt that may have arrived. Where the service cannot tell, a message is better doubled than lost.
func sendAgain(ctx context.Context, a platform.Adapter, m platform.Outgoing) (string, error) {
	if finder, ok := a.(platform.Finder); ok {
		if id, err := finder.Find(ctx, m); id != "" || err != nil && !errors.Is(err, platform.ErrRejected) {
			return id, err
		}
	}
	return a.Send(ctx, m)
}
