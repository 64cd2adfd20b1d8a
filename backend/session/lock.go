package session

import (
	"errors"
	"log/slog"
	"net"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/gofrs/flock"
)

// peers is how the processes of one home share conversations. Under dir:
//
//	locks/<id>    is locked by the conversation's writer
//	turns/<id>    names the writer's socket while a turn runs
//	turns/changed is written after any change that a watcher should reload
//
// The socket's name is beside the lock and not in it, because Windows does not
// let others read a locked file.
type peers struct {
	dir     string
	manager *Manager
	log     *slog.Logger
	tasks   sync.WaitGroup

	mu       sync.Mutex
	listener net.Listener
}

const changedFile = "changed"

func (p *peers) lockPath(id string) string { return filepath.Join(p.dir, "locks", id) }
func (p *peers) turnPath(id string) string { return filepath.Join(p.dir, "turns", id) }

func (p *peers) makeDirs() error {
	return errors.Join(os.MkdirAll(p.lockPath(""), 0o700), os.MkdirAll(p.turnPath(""), 0o700))
}

// lease is a held lock on a conversation.
type lease struct {
	peers *peers
	id    string
	lock  *flock.Flock
}

func (p *peers) tryLock(id string) (*lease, error) {
	if err := p.makeDirs(); err != nil {
		return nil, err
	}
	lock := flock.New(p.lockPath(id))
	if ok, err := lock.TryLock(); err != nil {
		return nil, err
	} else if !ok {
		return nil, ErrBusy
	}
	p.clearSocket(id)
	return &lease{p, id, lock}, nil
}

// invite tells other processes where to watch the turn. Without that the turn
// is still safe, so a failure is only logged.
func (l *lease) invite() {
	socket, err := l.peers.listen()
	if err == nil {
		err = os.WriteFile(l.peers.turnPath(l.id), []byte(socket), 0o600)
	}
	if err != nil {
		l.peers.log.Warn("other processes cannot watch this turn", "error", err)
	}
}

func (l *lease) release() {
	_ = os.Remove(l.peers.turnPath(l.id))
	_ = l.lock.Close()
	l.peers.announce()
}

// sweep removes the invitation of a writer that died, which would otherwise be
// tried at every start.
func (p *peers) sweep(id string) {
	if _, err := os.Stat(p.turnPath(id)); err != nil {
		return
	}
	if l, err := p.tryLock(id); err == nil {
		l.release()
	}
}

// running reports whether a living process runs a turn of the conversation.
func (p *peers) running(id string) bool {
	p.sweep(id)
	_, err := os.Stat(p.turnPath(id))
	return err == nil
}

func (p *peers) announce() {
	// If the folder is missing, nobody is listening.
	if f, err := os.OpenFile(p.turnPath(changedFile), os.O_WRONLY|os.O_CREATE, 0o600); err == nil {
		_, _ = f.WriteString("\n")
		_ = f.Close()
	}
}

// forget removes the lock file of a deleted conversation.
func (p *peers) forget(id string) { _ = os.Remove(p.lockPath(id)) }

// Busy reports whether any process runs a turn in the home that has this RunDir.
func Busy(runDir string) bool {
	p := peers{dir: runDir}
	turns, _ := os.ReadDir(p.turnPath(""))
	return slices.ContainsFunc(turns, func(turn os.DirEntry) bool { return turn.Name() != changedFile && p.running(turn.Name()) })
}
