package post

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"
	"time"

	"hermes/backend/config"
	"hermes/backend/pairing"
	"hermes/backend/platform"
)

// AllowedUsers is the key of a platform's allowlist.
const AllowedUsers = pairing.AllowedUsers

// SetUp connects to a platform with the given values of its Fields, and saves them only
// if that works. A value that is empty keeps the saved one. It returns the account's name.
func SetUp(ctx context.Context, cfg *config.Config, kind platform.Kind, given map[string]string) (account string, err error) {
	settings := cfg.Platform(kind.Name)
	settings.Given = given
	for _, f := range kind.Fields {
		if !f.Optional && settings.Get(f.Key) == "" {
			return "", fmt.Errorf("%s is needed", f.Label)
		}
	}
	adapter, err := kind.New(settings)
	if err != nil {
		return "", err
	}
	if account, err = try(ctx, adapter); err != nil {
		return "", fmt.Errorf("%s could not be connected: %w", kind.Title, err)
	}
	for _, f := range kind.Fields {
		if value := strings.TrimSpace(given[f.Key]); value != "" {
			if err := config.SetEnv(cfg.Home, settings.Variable(f.Key), value); err != nil {
				return "", err
			}
		}
	}
	return account, Switch(cfg, kind, true)
}

// Switch turns a platform on or off, and keeps its credentials.
func Switch(cfg *config.Config, kind platform.Kind, on bool) error {
	if cfg.Platform(kind.Name).On("enabled", true) == on {
		return nil
	}
	return config.Set(cfg.Home, config.Setting{Key: "platforms." + kind.Name + ".enabled", Value: on})
}

// Allow replaces a platform's allowlist with ids that are parted by commas or spaces.
func Allow(cfg *config.Config, kind platform.Kind, ids string) error {
	return pairing.Book{Home: cfg.Home}.Allow(kind.Name, strings.Fields(strings.ReplaceAll(ids, ",", " ")))
}

// probe is an Inbox that takes no message, so that the gateway still gets them.
type probe struct {
	account atomic.Pointer[string]
	done    context.CancelFunc
}

func (p *probe) Ready(account string) {
	p.account.Store(&account)
	p.done()
}

func (*probe) Take(platform.Incoming) error { return context.Canceled }
func (*probe) Cursor() string               { return "" }
func (*probe) SetCursor(string) error       { return nil }
func (*probe) Admitted() []string           { return nil }

func try(ctx context.Context, adapter platform.Adapter) (account string, err error) {
	silent := errors.New("it gave no answer within 30 seconds")
	ctx, cancel := context.WithTimeoutCause(ctx, 30*time.Second, silent)
	defer cancel()
	p := &probe{done: cancel}
	err = adapter.Listen(ctx, p)
	if name := p.account.Load(); name != nil {
		return *name, nil
	}
	return "", cmp.Or(context.Cause(ctx), err, silent)
}
