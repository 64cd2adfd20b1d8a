package pairing

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"hermes/backend/config"
)

// AllowedUsers is the key of a platform's allowlist.
const AllowedUsers = "allowed_users"

// nobody is an empty list in .env. A blank there would bring back any list in config.yaml or the environment.
const nobody = "[]"

// same compares ids. Only mail addresses are the same in any case.
func same(platform, a, b string) bool {
	return a == b || platform == "email" && strings.EqualFold(a, b)
}

func has(platform string, list []string, id string) bool {
	return slices.ContainsFunc(list, func(have string) bool { return same(platform, have, id) })
}

// editAllowlist gives change the list in force, and saves in .env what it returns if that differs.
func (b Book) editAllowlist(platform string, change func(list []string, inEnvFile bool) []string) error {
	lock, err := b.lock() // or of two who are revoked at once, one could be written back
	if err != nil {
		return err
	}
	defer lock.Close()
	cfg, err := config.Load(b.Home)
	if err != nil {
		return err
	}
	settings := cfg.Platform(platform)
	variable, was := settings.Variable(AllowedUsers), settings.List(AllowedUsers)
	list := change(slices.Clone(was), cfg.InEnvFile(variable))
	if slices.Equal(list, was) {
		return nil
	}
	return config.SetEnv(b.Home, variable, cmp.Or(strings.Join(list, ","), nobody))
}

// list adds a user to the allowlist, if that is in .env.
func (b Book) list(platform, id string) error {
	return b.editAllowlist(platform, func(list []string, inEnvFile bool) []string {
		if !inEnvFile || has(platform, list, id) || strings.ContainsAny(id, ", *\"'[]") {
			return list
		}
		return append(list, id)
	})
}

// unlist is the reverse of list. It reports whether the user was on the allowlist.
func (b Book) unlist(platform, id string) (listed bool, err error) {
	err = b.editAllowlist(platform, func(list []string, inEnvFile bool) []string {
		if listed = has(platform, list, id); !inEnvFile {
			return list
		}
		return slices.DeleteFunc(list, func(have string) bool { return same(platform, have, id) })
	})
	return listed, err
}

// Allow replaces a platform's allowlist. It fails, with the list saved, if someone who was taken off is still let in.
func (b Book) Allow(platform string, ids []string) error {
	var dropped []string
	err := b.editAllowlist(platform, func(list []string, _ bool) []string {
		dropped = slices.DeleteFunc(list, func(id string) bool { return has(platform, ids, id) })
		return ids
	})
	if err != nil || slices.Contains(ids, "*") {
		return err
	} else if err := b.checkShutOut(platform, dropped...); err != nil {
		return fmt.Errorf("the list is saved, but %w", err)
	}
	return nil
}

// checkShutOut says what still lets any of the users in.
func (b Book) checkShutOut(platform string, ids ...string) error {
	cfg, err := config.Load(b.Home)
	if err != nil {
		return err
	}
	var errs []error
	for _, id := range ids {
		ways := waysIn(cfg.Platform(platform), id)
		if paired, err := b.Admitted(platform, id); err != nil {
			return err
		} else if paired {
			ways = append(ways, "pairing")
		}
		if ways != nil {
			errs = append(errs, fmt.Errorf("%s is still let in on %s by %s", id, platform, strings.Join(ways, ", and by ")))
		}
	}
	return errors.Join(errs...)
}

// waysIn names the settings by which the gateway admits a user.
func waysIn(here config.Platform, id string) (ways []string) {
	check := func(settings config.Platform, key string) {
		if list := settings.List(key); has(here.Name, list, id) {
			ways = append(ways, settings.Where(key))
		} else if slices.Contains(list, "*") {
			ways = append(ways, "the * of "+settings.Where(key))
		}
	}
	for _, settings := range []config.Platform{here, here.Everywhere()} {
		if settings.On("allow_all_users", false) {
			ways = append(ways, settings.Where("allow_all_users"))
		}
		check(settings, AllowedUsers)
		check(settings, "allow_from")
	}
	if here.Name != "signal" { // there it lists groups
		check(here, "group_allowed_users")
	}
	return ways
}

// OpenGroups returns a sentence for whoever revokes, if there are groups in which anybody is let in. Their members are not known here.
func OpenGroups(here config.Platform) string {
	const key = "group_allowed_chats"
	if len(here.List(key)) == 0 {
		return ""
	}
	return "They are still answered in any group that is listed by " + here.Where(key) + "."
}
