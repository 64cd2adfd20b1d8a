//go:build unix

package machine

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
	"time"

	"hermes/backend/fsutil"
)

func TestOnlyTheSocketFoldersOfTheDeadAreRemoved(t *testing.T) {
	parent, old := t.TempDir(), time.Now().Add(-time.Hour)
	inUse, release, err := socketDir(parent)
	if err != nil {
		t.Fatal(err)
	}
	dead, young, foreign := filepath.Join(parent, "hermes-ssh-dead"), filepath.Join(parent, "hermes-ssh-young"), filepath.Join(parent, "other")
	err = errors.Join(os.Mkdir(dead, 0o700), os.Mkdir(young, 0o700), os.Mkdir(foreign, 0o700), os.WriteFile(filepath.Join(dead, "socket"), nil, 0o600),
		os.Chtimes(dead, old, old), os.Chtimes(inUse, old, old), os.Chtimes(foreign, old, old))
	if err != nil {
		t.Fatal(err)
	}
	next, releaseNext, err := socketDir(parent)
	if err != nil {
		t.Fatal(err)
	}
	releaseNext()
	defer release()
	for dir, stays := range map[string]bool{inUse: true, young: true, foreign: true, dead: false, next: false} {
		if fsutil.IsDir(dir) != stays {
			t.Errorf("%s should stay: %v", dir, stays)
		}
	}
}
