// Package instance keeps a profile to one window. A second launch leaves a
// note for the first, in a folder that the first one watches, and ends.
package instance

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"time"

	"github.com/fsnotify/fsnotify"
	"github.com/gofrs/flock"
)

// patience is how long the open window has to take a note.
const patience = 10 * time.Second

// Knock is what a later launch wants of the open window.
type Knock struct {
	// Dir is the folder for a new chat. Without one, the window only comes to the front.
	Dir string `json:"dir,omitempty"`
	// Hidden starts in the tray, and leaves an open window as it is.
	Hidden bool `json:"hidden,omitempty"`
	// Toggle hides the window if it is in front.
	Toggle bool `json:"toggle,omitempty"`
}

// Instance is the claim on a profile's window. It dies with its process.
type Instance struct {
	// Asked is what this launch itself wants.
	Asked Knock

	dir  string
	lock *flock.Flock
}

// Claim makes this process the one with the window. If another has it, Claim
// hands that one the knock and returns nil.
func Claim(ctx context.Context, dir string, knock Knock) (*Instance, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	lock, note := flock.New(filepath.Join(dir, "lock")), filepath.Join(dir, rand.Text()+".knock")
	defer os.Remove(note)
	ctx, cancel := context.WithTimeoutCause(ctx, patience, errors.New("this profile's window is open already, but is not answering"))
	defer cancel()
	// The other may be just starting or just ending, so this waits for whichever comes of it.
	for left := false; ; left = true {
		if _, err := os.Stat(note); left && err != nil {
			return nil, nil // the note has been taken
		}
		if locked, err := lock.TryLock(); err != nil {
			return nil, err
		} else if locked {
			return &Instance{knock, dir, lock}, nil
		}
		if !left {
			data, _ := json.Marshal(knock) // it always encodes
			if err := errors.Join(os.WriteFile(note+".new", data, 0o600), os.Rename(note+".new", note)); err != nil {
				return nil, err
			}
		}
		select {
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		case <-time.After(20 * time.Millisecond):
		}
	}
}

// Answer passes on the knocks of later launches until ctx ends.
func (i *Instance) Answer(ctx context.Context, knocked func(Knock)) error {
	watcher, err := fsnotify.NewWatcher()
	if err != nil {
		return err
	}
	defer watcher.Close()
	if err := watcher.Add(i.dir); err != nil {
		return err
	}
	for {
		entries, _ := os.ReadDir(i.dir)
		for _, entry := range entries {
			if knock, ok := take(filepath.Join(i.dir, entry.Name())); ok {
				knocked(knock)
			}
		}
		select {
		case <-ctx.Done():
			return nil
		case <-watcher.Events:
		case <-watcher.Errors: //nolint:errcheck // whatever it is, the folder is read again
		}
	}
}

func take(path string) (knock Knock, ok bool) {
	if filepath.Ext(path) != ".knock" {
		return knock, false
	}
	data, err := os.ReadFile(path)
	return knock, err == nil && os.Remove(path) == nil && json.Unmarshal(data, &knock) == nil
}

// Close gives up the claim.
func (i *Instance) Close() error { return i.lock.Close() }

// Held reports whether a living process has the claim.
func Held(dir string) bool {
	lock := flock.New(filepath.Join(dir, "lock"))
	defer lock.Close()
	free, err := lock.TryLock()
	return err == nil && !free
}
