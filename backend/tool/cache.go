package tool

import (
	"errors"
	"os"
	"path/filepath"
	"time"
)

const keepFor = 24 * time.Hour

// Cache is a folder for what does not fit in a result.
type Cache string

// Keep writes a new file, named as by os.CreateTemp, and removes those that are a day old.
func (c Cache) Keep(pattern string, data []byte) (path string, err error) {
	if err := os.MkdirAll(string(c), 0o700); err != nil {
		return "", err
	}
	entries, _ := os.ReadDir(string(c)) // tidying is no reason to fail
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > keepFor {
			_ = os.Remove(filepath.Join(string(c), entry.Name()))
		}
	}
	f, err := os.CreateTemp(string(c), pattern)
	if err != nil {
		return "", err
	}
	_, err = f.Write(data)
	return f.Name(), errors.Join(err, f.Close())
}
