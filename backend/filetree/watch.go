package filetree

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"runtime"
	"slices"
	"time"

	"github.com/fsnotify/fsnotify"

	"hermes/backend/fsutil"
	"hermes/backend/search"
)

// settle lets a burst of changes, such as an editor's save, end before it is reported.
const settle = 60 * time.Millisecond

// Interest is all that a watcher wants to hear of. It replaces the one before.
type Interest struct {
	Folders []string `json:"folders"`
	Files   []string `json:"files"`
}

// Change says that a path may have changed. Each also gets one when it becomes of interest.
type Change struct {
	Path string `json:"path"`
	// Listing is nil for a file.
	Listing *Listing `json:"listing,omitempty"`
}

// target is a path of interest.
type target struct {
	path   string
	folder bool
}

type watch struct {
	// resolved is the path without links, which is how events name it.
	resolved string
	dirty    bool
}

type watcher struct {
	Tree
	notify  *fsnotify.Watcher
	targets map[target]*watch
}

// Watch reports changes until ctx ends. It looks only at what is of interest, and never polls.
func (t Tree) Watch(ctx context.Context, first Interest, interests <-chan Interest, send func(Change)) error {
	notify, err := fsnotify.NewWatcher()
	if err != nil {
		return fmt.Errorf("cannot watch files: %w", err)
	}
	defer notify.Close()
	w := watcher{Tree: t, notify: notify}
	w.want(first)
	w.report(send)
	var due <-chan time.Time
	for rest := settle; ; {
		select {
		case interest := <-interests:
			w.want(interest)
			w.report(send)
		case event := <-notify.Events:
			if w.note(event) && due == nil {
				due = time.After(rest)
			}
		case <-notify.Errors: //nolint:errcheck // events were lost
			for _, watch := range w.targets {
				watch.dirty = true
			}
			due = time.After(rest)
		case <-due:
			start := time.Now()
			w.report(send)
			due, rest = nil, settle+4*time.Since(start) // a huge, busy folder must not take a whole core
		case <-ctx.Done():
			return nil
		}
	}
}

func (w *watcher) want(interest Interest) {
	old := w.targets
	w.targets = map[target]*watch{}
	for i, path := range slices.Concat(interest.Folders, interest.Files) {
		t := target{path, i < len(interest.Folders)}
		if w.targets[t] = old[t]; old[t] == nil {
			w.targets[t] = &watch{dirty: true}
		}
	}
}

// note marks what an event affects, and reports whether there was anything.
func (w *watcher) note(event fsnotify.Event) (affected bool) {
	name := filepath.Clean(event.Name)
	dir, moved := filepath.Dir(name), event.Has(fsnotify.Create|fsnotify.Remove|fsnotify.Rename)
	for t, watch := range w.targets {
		switch {
		case moved && (fsutil.Within(name, watch.resolved) || fsutil.Within(name, t.path)):
			if home := t.home(watch.resolved); fsutil.Within(name, home) {
				_ = w.notify.Remove(home) // or it would follow the folder to its new name
			}
		case name == watch.resolved && !t.folder:
		case t.folder && moved && dir == watch.resolved:
		case t.folder && search.IsIgnoreFile(filepath.Base(name)) && fsutil.Within(dir, watch.resolved):
		default:
			continue
		}
		watch.dirty, affected = true, true
	}
	return affected
}

// home returns the folder to watch. A file is watched through its folder, since saving often replaces it.
func (t target) home(resolved string) string {
	if t.folder {
		return resolved
	}
	return filepath.Dir(resolved)
}

// report sends what is dirty. The watches come first, so that no change falls between.
func (w *watcher) report(send func(Change)) {
	failures := w.rewatch()
	for t, watch := range w.targets {
		if !watch.dirty {
			continue
		}
		watch.dirty = false
		change := Change{Path: t.path}
		if t.folder {
			change.Listing = new(w.List(t.path))
			if err := failures[watch.resolved]; err != nil && change.Listing.Problem == "" {
				change.Listing.Problem = "Changes here are not shown until you refresh: " + err.Error()
			}
		}
		send(change)
	}
}

// rewatch makes the watches match the targets, and returns those that failed.
func (w *watcher) rewatch() map[string]error {
	wanted := map[string]error{}
	for t, watch := range w.targets {
		if watch.dirty {
			watch.resolved = fsutil.Resolve(t.path)
		}
		// The return of a folder that has gone is seen from the nearest one that is left.
		dir := t.home(watch.resolved)
		for !fsutil.IsDir(dir) && dir != filepath.Dir(dir) {
			dir = filepath.Dir(dir)
		}
		wanted[dir] = nil
	}
	watched := w.notify.WatchList()
	for _, dir := range watched {
		if _, ok := wanted[dir]; !ok {
			_ = w.notify.Remove(dir) // it may have gone by itself
		}
	}
	for dir := range wanted {
		if !slices.Contains(watched, dir) {
			wanted[dir] = w.add(dir)
		}
	}
	return wanted
}

// add takes care where fsnotify uses kqueue, which opens every file of a folder.
func (w *watcher) add(dir string) error {
	const maxOpened = 2000
	if runtime.GOOS != "linux" && runtime.GOOS != "windows" {
		entries, _ := readDir(dir, maxOpened)
		if len(entries) == maxOpened {
			return errors.New("the folder is too large to watch")
		}
		if slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return w.Protected(filepath.Join(dir, e.Name())) }) {
			return errors.New("the folder holds protected files")
		}
	}
	return w.notify.Add(dir)
}
