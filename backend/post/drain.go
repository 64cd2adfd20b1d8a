package post

import (
	"context"
	"os"
	"slices"

	"hermes/backend/config"
	"hermes/backend/store"
)

// BellDir has a file that is written whenever another process has left work for the gateway.
func BellDir(home config.Home) string { return home.Path("run", "bell") }

// Ring does nothing if no gateway has ever run.
func Ring(home config.Home) { _ = os.WriteFile(home.Path("run", "bell", "ring"), []byte{'\n'}, 0o600) }

// Drain works off the outbox until it is empty or ctx ends, unless somebody else is doing so.
// The options' Platform, Adapter and Changed are its own to set.
func Drain(ctx context.Context, cfg *config.Config, o LineOptions) error {
	if err := os.MkdirAll(cfg.Home.Path("run"), 0o700); err != nil {
		return err
	}
	// Whoever posts while the lock is held leaves the letter to its holder, who must look once more after letting go.
	for ctx.Err() == nil {
		backlogs, err := o.Store.Backlogs()
		if err != nil {
			return err
		}
		var lines []*Line
		for _, kind := range InUse(cfg, Kinds()) {
			if !slices.ContainsFunc(backlogs, func(b store.Backlog) bool { return b.Platform == kind.Name && b.Waiting > 0 }) {
				continue
			}
			o.Platform, o.Changed = kind.Name, func() {}
			if o.Adapter, err = kind.New(cfg.Platform(kind.Name)); err != nil {
				return err
			}
			lines = append(lines, NewLine(ctx, o))
		}
		if done, err := workOff(cfg.Home, lines); !done || err != nil {
			return err
		}
	}
	return nil
}

func workOff(home config.Home, lines []*Line) (done bool, err error) {
	if len(lines) == 0 {
		return false, nil
	}
	lock := OutboxLock(home)
	defer lock.Close()
	if held, err := lock.TryLock(); !held {
		return false, err
	}
	for _, l := range lines {
		defer l.Wait()
		if err := l.WakeAll(); err != nil {
			return false, err
		}
	}
	return true, nil
}
