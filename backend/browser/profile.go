package browser

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"
)

const throwawayPrefix = "hermes-browser-"

// claimProfile returns the lasting profile if no other process has it, and
// otherwise a throwaway one. That one then serves until Close, for its logins' sake.
func (b *Browser) claimProfile(p *process) (string, error) {
	sweepProfiles()
	if lasting := b.options.Profile; lasting != "" && b.throwaway.lock == nil {
		if err := os.MkdirAll(lasting, 0o700); err != nil {
			return "", err
		}
		lock := flock.New(lasting + ".lock")
		if free, _ := lock.TryLock(); free {
			p.cleanups = append(p.cleanups, func() { _ = lock.Unlock() })
			return lasting, nil
		}
	}
	p.throwaway = true
	return b.throwaway.profile()
}

// throwaway is a temporary folder with a profile and its lock.
type throwaway struct{ lock *flock.Flock }

func (t *throwaway) profile() (string, error) {
	if t.lock == nil {
		dir, err := os.MkdirTemp("", throwawayPrefix)
		if err != nil {
			return "", err
		}
		t.lock = flock.New(filepath.Join(dir, "profile.lock"))
		if err := t.lock.Lock(); err != nil {
			t.remove()
			return "", err
		}
	}
	profile := strings.TrimSuffix(t.lock.Path(), ".lock")
	return profile, os.MkdirAll(profile, 0o700)
}

func (t *throwaway) remove() {
	if t.lock != nil {
		_ = t.lock.Unlock() // first, since Windows does not remove an open file
		_ = os.RemoveAll(filepath.Dir(t.lock.Path()))
		t.lock = nil
	}
}

// sweepProfiles removes the throwaway profiles of processes that were killed.
// A profile is locked before it is made, so one without a holder is abandoned.
func sweepProfiles() {
	entries, _ := os.ReadDir(os.TempDir())
	for _, entry := range entries {
		if !entry.IsDir() || !strings.HasPrefix(entry.Name(), throwawayPrefix) {
			continue
		}
		profile := filepath.Join(os.TempDir(), entry.Name(), "profile")
		if lock := flock.New(profile + ".lock"); exists(profile) {
			if free, _ := lock.TryLock(); free {
				(&throwaway{lock}).remove()
			}
		}
	}
}
