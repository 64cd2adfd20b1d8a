package git

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/fsnotify/fsnotify"
)

// Watcher tells of changes to a repository's HEAD, index and branches, and to some of its files.
type Watcher struct {
	changed func()
	events  *fsnotify.Watcher
	running sync.WaitGroup
	// tree holds the files that are watched, and their folders.
	tree atomic.Pointer[map[string]bool]
}

// maxWatched bounds the files that are watched, because macOS keeps each one open.
const maxWatched = 4000

// Watchable returns the files that are not ignored, or in a large repository those nearest the top.
func (r *Repository) Watchable(ctx context.Context) []string {
	out, _ := r.look(ctx, "ls-files", "-z", "--cached", "--others", "--exclude-standard") // without them, less is told
	files := fields(out)
	slices.SortStableFunc(files, func(a, b string) int { return strings.Count(a, "/") - strings.Count(b, "/") })
	files = append(files[:min(len(files), maxWatched)], ".gitignore") // so that the top folder is always among theirs
	for i, name := range files {
		files[i] = filepath.Join(r.Root, name)
	}
	return files
}

// NewWatcher watches nothing yet. It calls changed from a goroutine of its own.
func NewWatcher(changed func()) *Watcher { return &Watcher{changed: changed} }

// Watch replaces what is watched, and takes in folders that git has made since
// the last call. If the system has no watches left, changes go untold.
func (w *Watcher) Watch(p Place, files []string) {
	if w.events == nil && (p.Root == "" || !w.start()) {
		return
	}
	wanted, tree := map[string]bool{}, map[string]bool{}
	for _, dir := range p.watched() {
		wanted[dir] = true
	}
	for _, path := range files {
		dir := filepath.Dir(path)
		wanted[dir], tree[dir], tree[path] = true, true, true
	}
	w.tree.Store(&tree)
	for _, dir := range w.events.WatchList() {
		if !wanted[dir] {
			_ = w.events.Remove(dir)
		}
	}
	for dir := range wanted {
		_ = w.events.Add(dir) // not all of them exist
	}
}

func (p Place) watched() []string {
	if p.Root == "" {
		return nil
	}
	branch, refs := filepath.Dir(p.Branch()), filepath.Join(p.common, "refs")
	dirs := []string{p.dir, p.common, filepath.Join(p.common, "reftable"), refs, filepath.Join(refs, "heads", branch), filepath.Join(refs, "remotes")}
	remotes, _ := os.ReadDir(filepath.Join(refs, "remotes"))
	for _, remote := range remotes {
		dirs = append(dirs, filepath.Join(refs, "remotes", remote.Name(), branch))
	}
	return dirs
}

func (w *Watcher) start() bool {
	events, err := fsnotify.NewWatcher()
	if err != nil {
		return false
	}
	w.events = events
	w.running.Go(func() {
		for {
			select {
			case e, ok := <-events.Events:
				if !ok {
					return
				}
				if w.matters(e) {
					w.changed()
				}
			case <-events.Errors: //nolint:errcheck // such as an overflow, which hides changes
				w.changed()
			}
		}
	})
	return true
}

// matters leaves out git's locks, and writes to ignored files such as a server's log.
func (w *Watcher) matters(e fsnotify.Event) bool {
	if tree := w.tree.Load(); tree != nil && (*tree)[filepath.Dir(e.Name)] {
		return e.Op != fsnotify.Chmod && (e.Op != fsnotify.Write || (*tree)[e.Name])
	}
	return e.Op != fsnotify.Chmod && !strings.HasSuffix(e.Name, ".lock")
}

// Close stops the watching.
func (w *Watcher) Close() {
	if w.events != nil {
		_ = w.events.Close()
		w.running.Wait()
	}
}
