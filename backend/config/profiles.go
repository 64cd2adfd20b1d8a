package config

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"hermes/backend/fsutil"
)

const maxProfileName = 64

func isProfileName(name string) bool {
	return strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789_-") == ""
}

// Profiles returns the names of all profiles, the default first.
func (h Home) Profiles() []string {
	names := []string{DefaultProfile}
	entries, _ := os.ReadDir(filepath.Join(h.Root, "profiles"))
	for _, entry := range entries {
		if name := entry.Name(); name != DefaultProfile && isProfileName(name) && fsutil.IsDir(filepath.Join(h.Root, "profiles", name)) {
			names = append(names, name)
		}
	}
	return names
}

// NewProfile makes an empty profile, and returns its name as it is stored.
func (h Home) NewProfile(name string) (string, error) {
	name = strings.ToLower(strings.TrimSpace(name))
	dir := filepath.Join(h.Root, "profiles", name)
	switch {
	case name == "" || len(name) > maxProfileName || !isProfileName(name):
		return "", errors.New("a profile's name is up to 64 letters, digits, - and _")
	case name == DefaultProfile || fsutil.IsDir(dir):
		return "", fmt.Errorf("there is already a profile named %s", name)
	}
	return name, os.MkdirAll(dir, 0o700)
}
