// Package post sends messages to the platforms: it finds a target, splits a
// text, attaches files, and works off the outbox that survives a restart.
package post

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"hermes/backend/config"
	"hermes/backend/platform"
	"hermes/backend/platform/discord"
	"hermes/backend/platform/email"
	"hermes/backend/platform/matrix"
	"hermes/backend/platform/mattermost"
	"hermes/backend/platform/signal"
	"hermes/backend/platform/slack"
	"hermes/backend/platform/telegram"
)

// Kinds lists the platforms.
func Kinds() []platform.Kind {
	return []platform.Kind{
		telegram.Kind(), discord.Kind(), slack.Kind(), signal.Kind(), matrix.Kind(), mattermost.Kind(), email.Kind(),
	}
}

// KindOf takes a name in lower case.
func KindOf(name string) (platform.Kind, error) {
	var names []string
	for _, kind := range Kinds() {
		if names = append(names, kind.Name); kind.Name == name {
			return kind, nil
		}
	}
	return platform.Kind{}, fmt.Errorf("there is no platform %q; there are %s", name, strings.Join(names, ", "))
}

// Check says why a platform is not in use, or returns nil if it is.
func Check(cfg *config.Config, kind platform.Kind) error {
	settings := cfg.Platform(kind.Name)
	var missing []string
	for _, f := range kind.Fields {
		if !f.Optional && settings.Get(f.Key) == "" {
			missing = append(missing, settings.Variable(f.Key))
		}
	}
	if missing != nil {
		return errors.Join(fmt.Errorf("%s is not set up: `hermes gateway setup` asks for %s", kind.Title, strings.Join(missing, " and ")), cfg.Skipped())
	}
	if !settings.On("enabled", true) {
		return fmt.Errorf("%s is switched off by %s", kind.Title, settings.Where("enabled"))
	}
	return nil
}

// InUse returns those of the kinds that are set up and switched on.
func InUse(cfg *config.Config, kinds []platform.Kind) []platform.Kind {
	return slices.DeleteFunc(slices.Clone(kinds), func(kind platform.Kind) bool { return Check(cfg, kind) != nil })
}

// Connect returns the adapter of a platform that is in use. It does no I/O.
func Connect(cfg *config.Config, name string) (platform.Adapter, error) {
	kind, err := KindOf(name)
	if err == nil {
		err = Check(cfg, kind)
	}
	if err != nil {
		return nil, err
	}
	return kind.New(cfg.Platform(name))
}

// Home returns a platform's home channel.
func Home(cfg *config.Config, name string) (platform.Place, error) {
	home := cfg.Platform(name).Home()
	if home == "" {
		return platform.Place{}, fmt.Errorf("%s has no home channel: send /sethome there, or name a chat as in %[1]s:ID", name)
	}
	return platform.ParsePlace(name + ":" + home), nil
}
