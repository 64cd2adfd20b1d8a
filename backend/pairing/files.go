package pairing

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"

	"hermes/backend/fsutil"
)

const limitsFile = "_rate_limits.json"

func approvedFile(platform string) string { return platform + "-approved.json" }
func pendingFile(platform string) string  { return platform + "-pending.json" }

// paths has the older place first, so that the newer wins.
func (b Book) paths(name string) [2]string {
	return [2]string{b.Home.Path("pairing", name), b.Home.Path("platforms", "pairing", name)}
}

// page is what is known about one platform.
type page struct {
	approved map[string]admission
	pending  map[string]request
	limits   map[string]float64
}

func (b Book) page(platform string) (p page, err error) {
	var errs [3]error
	p.approved, errs[0] = read[admission](b, approvedFile(platform))
	p.pending, errs[1] = read[request](b, pendingFile(platform))
	p.limits, errs[2] = read[float64](b, limitsFile)
	maps.DeleteFunc(p.pending, func(_ string, r request) bool { return now()-r.At > validFor })
	maps.DeleteFunc(p.limits, func(key string, at float64) bool { return !strings.HasPrefix(key, "_") && now()-at > askEvery })
	return p, errors.Join(errs[:]...)
}

// errUnchanged ends an edit that has nothing to write.
var errUnchanged = errors.New("unchanged")

func (b Book) lock() (*flock.Flock, error) {
	dir := filepath.Dir(b.paths(limitsFile)[1])
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	lock := flock.New(filepath.Join(dir, ".lock"))
	return lock, lock.Lock()
}

func (b Book) edit(platform string, change func(*page) error) error {
	lock, err := b.lock()
	if err != nil {
		return err
	}
	defer lock.Close()
	p, err := b.page(platform)
	if err == nil {
		err = change(&p)
	}
	if errors.Is(err, errUnchanged) {
		return nil
	} else if err != nil {
		return err
	}
	return errors.Join(b.write(approvedFile(platform), p.approved), b.write(pendingFile(platform), p.pending), b.write(limitsFile, p.limits))
}

func read[T any](b Book, name string) (map[string]T, error) {
	all := map[string]T{}
	for _, path := range b.paths(name) {
		var some map[string]T
		text, err := fsutil.ReadText(path)
		if err == nil && strings.TrimSpace(text) != "" {
			if err := json.Unmarshal([]byte(text), &some); err != nil {
				return all, fmt.Errorf("%s: %w", path, err)
			}
		} else if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return all, err
		}
		maps.Copy(all, some)
	}
	return all, nil
}

// write also rewrites a file in the older place, or whoever was revoked would still be in it.
func (b Book) write(name string, value any) error {
	data, err := json.MarshalIndent(value, "", "  ")
	if err != nil {
		return err
	}
	paths := b.paths(name)
	if _, err := os.Stat(paths[0]); err == nil {
		if err := fsutil.WriteAtomic(paths[0], data, 0o600); err != nil {
			return err
		}
	}
	return fsutil.WriteAtomic(paths[1], data, 0o600)
}
