package post

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"hermes/backend/config"
	"hermes/backend/platform"
	"hermes/backend/store"
)

// Target is a place that a message can be sent to.
type Target struct {
	// To is what `hermes send --to` takes.
	To string `json:"target"`
	// ID is To without the platform.
	ID   string `json:"id"`
	Name string `json:"name"`
	Home bool   `json:"home,omitempty"`
}

// Targets lists a platform's home channel, the chats that have written to the
// gateway and the channels that the service names. With an error it still has the first two.
func Targets(ctx context.Context, cfg *config.Config, db *store.Store, name string) (all []Target, err error) {
	adapter, err := Connect(cfg, name)
	if err != nil {
		return nil, err
	}
	add := func(t Target) {
		if i := slices.IndexFunc(all, func(known Target) bool { return known.To == t.To }); i < 0 {
			_, t.ID, _ = strings.Cut(t.To, ":")
			all = append(all, t)
		} else if t.Name != "" {
			all[i].Name = t.Name
		}
	}
	if home, err := Home(cfg, name); err == nil {
		add(Target{To: home.String(), Home: true})
	}
	routes, err := db.Routes(name)
	if err != nil {
		return all, err
	}
	for _, r := range routes {
		if t := (Target{To: r.Place}); platform.ParsePlace(r.Place).Thread == "" {
			if !r.Direct {
				t.Name = r.Name
			}
			add(t)
		}
	}
	channels, err := adapter.Channels(ctx)
	for _, c := range channels {
		add(Target{To: name + ":" + c.ID, Name: c.Name})
	}
	return all, err
}

// CheckTarget refuses a channel with no name, as an unset variable of a shell leaves one. That is the name of every direct chat.
func CheckTarget(target string) error {
	if _, name, _ := strings.Cut(strings.TrimSpace(target), ":"); name == "#" {
		return fmt.Errorf("the target %q names no channel; write its name after the #", target)
	}
	return nil
}

// Find returns the place of a target, which may be a platform alone or name a #channel.
func Find(ctx context.Context, cfg *config.Config, db *store.Store, target string) (platform.Place, error) {
	place := platform.ParsePlace(target)
	if place.Chat == "" {
		return Home(cfg, place.Platform)
	}
	_, wanted, named := strings.Cut(strings.TrimSpace(target), ":#")
	if !named || !strings.HasPrefix(place.Chat, "#") {
		return place, nil
	} else if err := CheckTarget(target); err != nil {
		return place, err
	}
	all, err := Targets(ctx, cfg, db, place.Platform)
	var found []string
	for _, t := range all {
		name := strings.TrimPrefix(t.Name, "#")
		if short := name[strings.LastIndex(name, "/")+1:]; strings.EqualFold(name, wanted) || strings.EqualFold(strings.TrimPrefix(short, "#"), wanted) {
			found = append(found, t.To)
		}
	}
	switch {
	case len(found) == 1:
		return platform.ParsePlace(found[0]), nil
	case len(found) > 1:
		return place, fmt.Errorf("several channels are called #%s; give one of %s", wanted, strings.Join(found, ", "))
	case err != nil:
		return place, err
	}
	return place, fmt.Errorf("%s has no channel #%s that the bot can see; `hermes send --list %[1]s` shows them", place.Platform, wanted)
}
