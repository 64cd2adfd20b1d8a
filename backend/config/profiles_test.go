package config

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestProfilesAreMadeAndListed(t *testing.T) {
	home := Home{Root: t.TempDir()}
	if name, err := home.NewProfile(" Work "); name != "work" || err != nil {
		t.Fatalf("made %q: %v", name, err)
	}
	for _, name := range []string{"", "work", "Default", "../out", "a b", ".", strings.Repeat("x", 65)} {
		if _, err := home.NewProfile(name); err == nil {
			t.Errorf("%q was accepted", name)
		}
	}
	if err := os.WriteFile(filepath.Join(home.Root, "profiles", "notes"), nil, 0o600); err != nil {
		t.Fatal(err)
	}
	if got := strings.Join(home.Profiles(), " "); got != "default work" {
		t.Errorf("listed %q", got)
	}
}
