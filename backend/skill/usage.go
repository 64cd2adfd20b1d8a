package skill

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"hermes/backend/fsutil"
)

const usageFile = ".usage.json"

// Usage is what the curator knows of a skill.
type Usage struct {
	Uses int `json:"uses"`
	// Last is when it was last used, changed or restored, in Unix milliseconds.
	Last    int64 `json:"last,omitempty"`
	ByAgent bool  `json:"byAgent,omitempty"`
	Pinned  bool  `json:"pinned,omitempty"`
	Stale   bool  `json:"stale,omitempty"`
}

// ledger is Python Hermes's .usage.json. It is untyped so that keys we do not know stay.
type ledger map[string]record

type record map[string]any

func (l Library) readLedger() (ledger, error) {
	all := ledger{}
	text, err := fsutil.ReadText(l.home(usageFile))
	if err == nil && strings.TrimSpace(text) != "" {
		err = json.Unmarshal([]byte(text), &all)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s: %w", l.home(usageFile), err)
	}
	return all, nil
}

func (all ledger) usage(name string) Usage {
	r := all[name]
	uses, _ := r["use_count"].(float64)
	u := Usage{Uses: int(uses), ByAgent: r["created_by"] == "agent", Pinned: r["pinned"] == true, Stale: r["state"] == "stale"}
	for _, key := range []string{"created_at", "last_used_at", "last_viewed_at", "last_patched_at"} {
		text, _ := r[key].(string)
		if at, err := time.Parse(time.RFC3339, text); err == nil {
			u.Last = max(u.Last, at.UnixMilli())
		}
	}
	return u
}

// locked runs change while no other goroutine or process changes skills or the ledger.
func (l Library) locked(ctx context.Context, change func() error) error {
	if err := os.MkdirAll(l.home(), 0o700); err != nil {
		return err
	}
	lock := flock.New(l.home(usageFile + ".lock")) // Python Hermes takes the same
	if _, err := lock.TryLockContext(ctx, 10*time.Millisecond); err != nil {
		return err
	}
	defer lock.Close()
	return change()
}

// note changes a skill's record. The caller holds the lock.
func (l Library) note(name string, change func(record)) error {
	all, err := l.readLedger()
	if err != nil {
		return err
	}
	if all == nil { // the file said null
		all = ledger{}
	}
	if all[name] == nil {
		all[name] = record{"state": "active"}
	}
	change(all[name])
	data, err := json.MarshalIndent(all, "", "  ")
	if err != nil {
		return err
	}
	return fsutil.WriteAtomic(l.home(usageFile), append(data, '\n'), 0o600)
}

func (r record) touch(key string, counts ...string) {
	r[key], r["state"] = time.Now().UTC().Format("2006-01-02T15:04:05.000000+00:00"), "active"
	for _, count := range counts {
		n, _ := r[count].(float64)
		r[count] = n + 1
	}
}

func used(r record) { r.touch("last_used_at", "use_count", "view_count") }

// Pin keeps the curator and reviews from a skill and the agent from deleting it, or lets them again.
func (l Library) Pin(ctx context.Context, name string, pinned bool) error {
	s, err := l.Find(name)
	if err != nil {
		return err
	}
	return l.locked(ctx, func() error { return l.note(s.Name, func(r record) { r["pinned"] = pinned }) })
}
