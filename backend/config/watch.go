package config

import (
	"context"
	"iter"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"time"

	"github.com/fsnotify/fsnotify"

	"hermes/backend/fsutil"
)

// Changes yields once, and again whenever a settings file changes, until ctx ends.
func (l *Live) Changes(ctx context.Context) iter.Seq[struct{}] {
	// Elsewhere fsnotify opens every file of a folder, and closing the database's would drop SQLite's locks on it.
	if runtime.GOOS == "linux" || runtime.GOOS == "windows" {
		return l.watch(ctx)
	}
	return l.poll(ctx, time.Second)
}

func (l *Live) poll(ctx context.Context, every time.Duration) iter.Seq[struct{}] {
	return func(yield func(struct{}) bool) {
		var seen []os.FileInfo
		for tick := time.Tick(every); ; {
			if now := l.stat(); !slices.EqualFunc(seen, now, unchanged) {
				if seen = now; !yield(struct{}{}) {
					return
				}
			}
			select {
			case <-ctx.Done():
				return
			case <-tick:
			}
		}
	}
}

func (l *Live) watch(ctx context.Context) iter.Seq[struct{}] {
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
