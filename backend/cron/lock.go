package cron

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"hermes/backend/config"
)

// The lock files in the cron folder. The first two are Python Hermes's too.
const (
	// tickLock is held while due jobs are claimed, and jobsLock while jobs.json is changed.
	tickLock = ".tick.lock"
	jobsLock = ".jobs.lock"
	// Every scheduler shares schedulerLock.
	schedulerLock = ".scheduler.lock"
)

const lockPatience, lockRetry = 30 * time.Second, 10 * time.Millisecond

func lockFile(home config.Home, name ...string) (*flock.Flock, error) {
	path := filepath.Join(home.Path("cron"), filepath.Join(name...))
	return flock.New(path), os.MkdirAll(filepath.Dir(path), 0o700)
}

func (s *Scheduler) lock(ctx context.Context, name string) (unlock func(), err error) {
	l, err := lockFile(s.home(), name)
	if err != nil {
		return nil, err
	}
	try := l.TryLockContext
	if name == schedulerLock {
		try = l.TryRLockContext
	}
	ctx, cancel := context.WithTimeout(ctx, lockPatience)
	defer cancel()
	if _, err = try(ctx, lockRetry); errors.Is(err, context.DeadlineExceeded) {
		err = fmt.Errorf("another program is holding %s", l.Path())
	}
	return func() { _ = l.Unlock() }, err
}

// occupy takes the lock that a job's run holds, which dies with its process.
// It returns nil if the job is running. The caller holds jobsLock.
func (s *Scheduler) occupy(id string) (release func(), err error) {
	l, err := lockFile(s.home(), ".running", id)
	if err != nil {
		return nil, err
	}
	if got, err := l.TryLock(); !got {
		return nil, err
	}
	return func() { _ = l.Unlock() }, nil
}

// Idle is what to tell a person while no scheduler is running.
const Idle = "No scheduler is running, so jobs wait. Keep Hermes's window, dashboard or gateway running, or have the system run `hermes cron tick` every minute."

// Serving reports whether any process runs a scheduler for a home.
func Serving(home config.Home) bool {
	l := flock.New(home.Path("cron", schedulerLock), flock.SetFlag(os.O_RDONLY))
	defer l.Close()
	got, err := l.TryLock()
	return err == nil && !got
}
