package provider

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"hermes/backend/fsutil"
)

// A catalog remembers what servers have said about their models, in one file
// for each endpoint. It is only a cache: a file that is lost or broken is
// fetched again.
type catalog struct {
	dir string
	log *slog.Logger

	mu    sync.Mutex
	lists map[string]*modelList // by file name
}

type modelList struct {
	Fetched time.Time   `json:"fetched"`
	Models  []ModelInfo `json:"models"`
	// Windows were learned from overflows, or from Ollama.
	Windows map[string]learnedWindow `json:"windows"`
}

type learnedWindow struct {
	Tokens int       `json:"tokens"`
	At     time.Time `json:"at"`
}

// windowLifetime is limited because a window that has grown causes no error to learn from.
const windowLifetime = 24 * time.Hour

// info returns the model's entry in the list, and its window if that was learned.
func (c *catalog) info(r Route) (info ModelInfo, window int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	list := c.list(r)
	if i := slices.IndexFunc(list.Models, func(m ModelInfo) bool { return m.ID == r.Model }); i >= 0 {
		info = list.Models[i]
	}
	if w := list.Windows[r.Model]; time.Since(w.At) < windowLifetime {
		window = w.Tokens
	}
	return info, window
}

func (c *catalog) fetched(r Route) time.Time {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.list(r).Fetched
}

func (c *catalog) setList(r Route, models []ModelInfo) {
	c.update(r, func(l *modelList) { l.Fetched, l.Models = time.Now(), models })
}

func (c *catalog) learnWindow(r Route, tokens int) {
	c.update(r, func(l *modelList) {
		if l.Windows == nil {
			l.Windows = map[string]learnedWindow{}
		}
		l.Windows[r.Model] = learnedWindow{tokens, time.Now()}
	})
}

func (c *catalog) update(r Route, change func(*modelList)) {
	c.mu.Lock()
	defer c.mu.Unlock()
	list := c.list(r)
	change(list)
	if c.dir == "" {
		return
	}
	if err := save(c.path(r), list); err != nil {
		c.log.Warn("cannot save the list of models", "error", err)
	}
}

// list returns the endpoint's list, reading it on first use. c.mu must be held.
func (c *catalog) list(r Route) *modelList {
	path := c.path(r)
	if list, ok := c.lists[path]; ok {
		return list
	}
	list := &modelList{}
	if c.dir != "" {
		if data, err := os.ReadFile(path); err == nil && json.Unmarshal(data, list) != nil {
			list = &modelList{}
		}
	}
	if c.lists == nil {
		c.lists = map[string]*modelList{}
	}
	c.lists[path] = list
	return list
}

func (c *catalog) path(r Route) string {
	sum := sha256.Sum256([]byte(publicURL(r.BaseURL)))
	return filepath.Join(c.dir, fmt.Sprintf("models-%x.json", sum[:8]))
}

func save(path string, list *modelList) error {
	data, err := json.Marshal(list)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return fsutil.WriteAtomic(path, data, 0o600)
}
