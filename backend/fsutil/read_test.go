package fsutil

import (
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"testing"
)

func TestReadingStopsAtTheLimit(t *testing.T) {
	path := filepath.Join(t.TempDir(), "notes")
	if err := os.WriteFile(path, make([]byte, 2<<10), 0o600); err != nil {
		t.Fatal(err)
	}
	if data, err := ReadFile(path, 2<<10); err != nil || len(data) != 2<<10 {
		t.Errorf("a file at the limit gave %d bytes, %v", len(data), err)
	}
	if data, err := ReadFile(path, 1<<10); data != nil || fmt.Sprint(err) != "read "+path+": it is larger than the limit of 1 KiB" {
		t.Errorf("a file past the limit gave %d bytes, %v", len(data), err)
	}
	if data, err := ReadAll(rand.Reader, 1<<20); data != nil || !errors.Is(err, TooLarge(1<<20)) {
		t.Errorf("an endless stream gave %d bytes, %v", len(data), err)
	}
}
