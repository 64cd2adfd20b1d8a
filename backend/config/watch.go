package config

import (
	"context"
	"iter"
	"path/filepath"
	"time"

	"github.com/fsnotify/fsnotify"

	"hermes/backend/fsutil"
)

// Changes yields once, and again whenever a settings file changes, until ctx ends.
func (l *Live) Changes(ctx context.Context) iter.Seq[struct{}] {
	return func(yield func(struct{}) bool) {
		w, err := fsnotify.NewWatcher()
		if err != nil {
			yield(struct{}{}) // edits still take effect on use; they are just not announced
			return
		}
		defer w.Close()
		// Editors replace a file instead of writing to it, so watch its folder.
		files := map[string]bool{}
		for _, path := range l.files() {
			path = fsutil.Resolve(path)
			files[path] = true
			_ = w.Add(filepath.Dir(path))
		}
		settled := time.NewTimer(0)
		defer settled.Stop()
		for {
			select {
			case <-ctx.Done():
				return
			case <-w.Errors: //nolint:errcheck // whatever it is, events were lost
				settled.Reset(0)
			case e := <-w.Events:
				if files[e.Name] {
					settled.Reset(50 * time.Millisecond) // a save is several events, and broken in between
				}
			case <-settled.C:
				if !yield(struct{}{}) {
					return
				}
			}
		}
	}
}
