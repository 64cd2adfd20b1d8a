package browsing

import (
	"errors"
	"os"
	"path/filepath"
	"time"
)

const keepFor = 24 * time.Hour

// keep writes a new file in the cache, and removes the old ones.
func (o Options) keep(pattern string, data []byte) (path string, err error) {
	if err := os.MkdirAll(o.Cache, 0o700); err != nil {
		return "", err
	}
	entries, _ := os.ReadDir(o.Cache) // tidying is no reason to fail
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > keepFor {
			_ = os.Remove(filepath.Join(o.Cache, entry.Name()))
		}
	}
	f, err := os.CreateTemp(o.Cache, pattern)
	if err != nil {
		return "", err
	}
	_, err = f.Write(data)
	return f.Name(), errors.Join(err, f.Close())
}
