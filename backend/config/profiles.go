package config

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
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

// FreeName returns the name as a new profile would have it, or says why none can.
func (h Home) FreeName(name string) (string, error) {
	name = strings.ToLower(strings.TrimSpace(name))
	if name == "" || len(name) > maxProfileName || !isProfileName(name) {
		return "", errors.New("a profile's name is up to 64 letters, digits, - and _")
	}
	if _, err := os.Lstat(h.Sibling(name).Dir); name == DefaultProfile || err == nil {
		return "", fmt.Errorf("there is already a profile named %s", name)
	}
	return name, nil
}

// NewProfile makes an empty profile, and returns its name as it is stored.
func (h Home) NewProfile(name string) (string, error) {
	name, err := h.FreeName(name)
	if err != nil {
		return "", err
	}
	return name, os.MkdirAll(h.Sibling(name).Dir, 0o700)
}

// Sibling returns the home that a profile has, or would have, under the same root.
func (h Home) Sibling(name string) Home {
	if name == DefaultProfile {
		return Home{Root: h.Root, Dir: h.Root, Profile: name}
	}
	return Home{Root: h.Root, Dir: filepath.Join(h.Root, "profiles", name), Profile: name}
}

// Named returns the home of a profile that exists.
func (h Home) Named(name string) (Home, error) {
	name = strings.ToLower(strings.TrimSpace(name))
	if !slices.Contains(h.Profiles(), name) {
		return Home{}, fmt.Errorf("there is no profile %q; hermes profile list shows them", name)
	}
	return h.Sibling(name), nil
}
