// Package profile makes, chooses and removes profiles, and passes them on without their credentials.
package profile

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"hermes/backend/config"
	"hermes/backend/fsutil"
)

func activeFile(home config.Home) string { return filepath.Join(home.Root, "active_profile") }

// Use makes a profile the one that Hermes starts with.
func Use(home config.Home) error {
	if home.Profile != config.DefaultProfile {
		return fsutil.WriteAtomic(activeFile(home), []byte(home.Profile+"\n"), 0o600)
	}
	if err := os.Remove(activeFile(home)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// Clone copies the settings, keys and persona of one profile to a new one.
func Clone(from, to config.Home) error {
	for _, name := range []string{"config.yaml", ".env", "SOUL.md"} {
		data, err := fsutil.ReadFile(from.Path(name), fsutil.MaxFile)
		if err == nil {
			err = fsutil.WriteAtomic(to.Path(name), data, 0o600)
		}
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

// ErrDefault is why the main home, which holds all the others, is not deleted.
var ErrDefault = errors.New("the default profile cannot be deleted")

// Delete removes a profile for good. If Hermes started with it, it now starts with the default.
func Delete(home config.Home) error {
	if home.Profile == config.DefaultProfile {
		return ErrDefault
	}
	if active, _ := fsutil.ReadText(activeFile(home)); strings.EqualFold(strings.TrimSpace(active), home.Profile) {
		if err := Use(home.Sibling(config.DefaultProfile)); err != nil {
			return err
		}
	}
	return os.RemoveAll(home.Dir)
}
