package files

import (
	"path/filepath"
	"sync"
	"time"

	"github.com/fsnotify/fsnotify"
)

// settle lets the several writes of one save count as one change.
const settle = 60 * time.Millisecond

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
	if w.events.Add(filepath.Dir(file)) != nil {
		return
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	if _, ok := w.files[file]; !ok {
		w.files[file] = nil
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
				w.touch(e.Name)
			}
		case <-w.events.Errors: // at worst, a reload is missed
		}
	}
}

func (w *watcher) touch(file string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if timer, wanted := w.files[file]; timer != nil {
		timer.Reset(settle)
	} else if wanted {
		w.files[file] = time.AfterFunc(settle, func() { w.changed(file) })
	}
}

func (w *watcher) close() { _ = w.events.Close() }
