package files

import (
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/fsnotify/fsnotify"
)

// settle lets the several writes of one save count as one change.
const settle = 60 * time.Millisecond

// maxFiles bounds what a page can have us watch by asking for it.
const maxFiles = 10_000

// watcher watches folders, because editors save a file by replacing it.
type watcher struct {
	events  *fsnotify.Watcher
	changed func(file string)

	mu sync.Mutex
	// files holds the wanted ones, each with its timer once it has changed.
	files map[string]*time.Timer
}

func newWatcher(changed func(file string)) (*watcher, error) {
	events, err := fsnotify.NewWatcher()
	if err != nil {
		return nil, err
	}
	w := &watcher{events: events, changed: changed, files: map[string]*time.Timer{}}
	go w.run()
	return w, nil
}

func (w *watcher) add(file string) {
	w.mu.Lock()
	_, known := w.files[file]
	added := !known && len(w.files) < maxFiles
	if added {
		w.files[file] = nil
	}
	w.mu.Unlock()
	if added {
		w.approach(filepath.Dir(file))
	}
}

// approach watches a folder or, while that is missing, the nearest one above it.
// On Windows it waits for events to be taken, so it must not hold up run.
func (w *watcher) approach(dir string) {
	if parent := filepath.Dir(dir); w.events.Add(dir) != nil && parent != dir {
		w.approach(parent)
		_ = w.events.Add(dir) // it may have been made meanwhile
	}
}

func (w *watcher) run() {
	for {
		select {
		case e, ok := <-w.events.Events:
			if !ok {
				return
			}
			if e.Op != fsnotify.Chmod {
				w.touch(e)
			}
		case <-w.events.Errors: //nolint:errcheck // at worst, a reload is missed
		}
	}
}

// touch also takes a folder, since a build may remove its output and make it anew.
func (w *watcher) touch(e fsnotify.Event) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if _, wanted := w.files[e.Name]; wanted {
		w.report(e.Name)
	}
	if e.Op == fsnotify.Write {
		return
	}
	inside := e.Name + string(filepath.Separator)
	for file := range w.files {
		if strings.HasPrefix(file, inside) {
			w.report(file)
		}
	}
}

func (w *watcher) report(file string) {
	if timer := w.files[file]; timer != nil {
		timer.Reset(settle)
	} else {
		w.files[file] = time.AfterFunc(settle, func() {
			w.approach(filepath.Dir(file))
			w.changed(file)
		})
	}
}

func (w *watcher) close() { _ = w.events.Close() }
