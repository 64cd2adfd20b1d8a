//go:build unix

package terminal

import (
	"errors"
	"os"
	"slices"
	"sync/atomic"
	"syscall"

	"golang.org/x/sys/unix"
)

// isolated gives a command its own session. That takes away the user's terminal,
// so a password prompt fails instead of waiting, and it marks all descendants.
func isolated(pty bool) *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setsid: true, Setctty: pty}
}

// family is the processes of one session. A process group would not do, since
// timeout(1) and interactive shells start groups of their own.
type family struct {
	id int
	// gone is set once the session was seen empty; its id may then be reused.
	gone atomic.Bool
	// orphaned is set once the leader has been reaped.
	orphaned atomic.Bool
}

func adopt(pid int) (*family, error) { return &family{id: pid}, nil }

func (f *family) orphan() { f.orphaned.Store(true) }

func (f *family) members() []int {
	// The system reuses an id only once its session is empty, so a new process
	// with the leader's id is a stranger, and so is its session.
	if f.orphaned.Load() && !errors.Is(unix.Kill(f.id, 0), unix.ESRCH) {
		f.gone.Store(true)
	}
	if f.gone.Load() {
		return nil
	}
	all, err := allProcesses()
	if err != nil {
		if unix.Kill(-f.id, 0) != nil {
			return nil
		}
		return []int{-f.id} // the leader's group is the best that we can do
	}
	return slices.DeleteFunc(all, func(pid int) bool {
		session, err := unix.Getsid(pid)
		return err != nil || session != f.id || zombie(pid)
	})
}

func (f *family) alive() bool {
	// A process that forks and exits during the listing can hide from it, but not from kill.
	alive := len(f.members()) > 0
	if !alive && unix.Kill(-f.id, 0) != nil {
		f.gone.Store(true)
	}
	return alive
}

func (f *family) hangUp()    { f.signal(unix.SIGHUP) }
func (f *family) terminate() { f.signal(unix.SIGTERM) }
func (f *family) kill()      { f.signal(unix.SIGKILL) }
func (f *family) release()   { f.gone.Store(true) }

// signal goes to whole groups, which catches a child that is just being forked.
func (f *family) signal(sig unix.Signal) {
	groups := make(map[int]bool)
	for _, pid := range f.members() {
		if pid < 0 {
			groups[-pid] = true
		} else if group, err := unix.Getpgid(pid); err == nil && group > 1 {
			groups[group] = true
		}
	}
	for group := range groups {
		_ = unix.Kill(-group, sig) // it may have ended meanwhile
	}
}

func exitCode(state *os.ProcessState) int {
	if state == nil {
		return -1
	}
	if status, ok := state.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return 128 + int(status.Signal())
	}
	return state.ExitCode()
}
