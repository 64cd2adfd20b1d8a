// Package machine reaches another computer, or a container, through the user's
// own ssh or container program. All that it needs there is a POSIX shell and
// the usual utilities.
//
// One shell stays open there, the link. It answers short questions at once, and
// ends what we started when we go. Anything long or large is a Task, which gets
// a connection of its own.
package machine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"strings"
	"sync/atomic"
	"time"
)

// A Transport is a way to run programs on a machine.
type Transport interface {
	// String names the machine for people and models.
	String() string
	route() (route, error)
}

// route is one connection's worth of a Transport.
type route struct {
	// link starts a shell that reads its input.
	link []string
	// task runs a script file while the link is open.
	task func(file string, tty bool) []string
	// patience is how long the link may take to open, and advice what to do if it does not.
	patience time.Duration
	advice   string
	// release may be nil.
	release func()
}

// Options describes a Machine.
type Options struct {
	Transport Transport
	// Dir is where work starts there. It may be relative to where a login does, or start with ~.
	Dir string
	// Vars are exported to commands there.
	Vars map[string]string
	// Env returns the environment of the program that connects, with the PATH to find it on.
	Env func() []string
}

// Facts are learnt on connecting.
type Facts struct {
	Home, Dir string
	// Shell is bash, or sh where there is none.
	Shell  string
	System string
	Python bool
}

// Abs is fsutil.Abs for the machine's paths.
func (f Facts) Abs(dir, name string) string {
	switch {
	case name == "~" || strings.HasPrefix(name, "~/"):
		return path.Join(f.Home, name[1:])
	case path.IsAbs(name):
		return path.Clean(name)
	}
	return path.Join(dir, name)
}

// Machine connects when it is first used, and again if the connection was lost.
// It is safe for concurrent use.
type Machine struct {
	Options
	dialing chan struct{} // holds a token while connecting
	link    atomic.Pointer[link]
	ctx     context.Context
	cancel  context.CancelFunc
}

// New returns a Machine. It starts nothing.
func New(o Options) *Machine {
	m := &Machine{Options: o, dialing: make(chan struct{}, 1)}
	m.ctx, m.cancel = context.WithCancel(context.Background())
	return m
}

func (m *Machine) String() string { return m.Transport.String() }

// Facts returns those of the latest connection, or none before the first.
func (m *Machine) Facts() Facts {
	if l := m.link.Load(); l != nil {
		return l.facts
	}
	return Facts{}
}

// Connect makes sure of a connection.
func (m *Machine) Connect(ctx context.Context) (Facts, error) {
	_, err := m.connect(ctx)
	return m.Facts(), err
}

func (m *Machine) connect(ctx context.Context) (*link, error) {
	select {
	case m.dialing <- struct{}{}:
		defer func() { <-m.dialing }()
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
	if m.ctx.Err() != nil {
		return nil, errors.New("the terminal is closed")
	}
	if l := m.link.Load(); l != nil && l.open() {
		return l, nil
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(m.ctx, cancel)()
	l, err := dial(ctx, m.Options)
	if err != nil {
		return nil, fmt.Errorf("cannot reach %s: %w", m, err)
	}
	m.link.Store(l)
	return l, nil
}

// Ask runs shell text that ends at once, with args as its parameters, and returns what it printed.
func (m *Machine) Ask(ctx context.Context, script string, args ...string) (string, error) {
	l, err := m.connect(ctx)
	if err != nil {
		return "", err
	}
	return l.ask(ctx, script, args...)
}

// Nearest returns dir, or else its closest ancestor that exists.
func (m *Machine) Nearest(ctx context.Context, dir string) (string, error) {
	return m.Ask(ctx, `nearest "$1"`, dir)
}

// Sweep ends what finished tasks left running, and returns how many tasks that was.
func (m *Machine) Sweep() int {
	l := m.link.Load()
	if l == nil {
		return 0
	}
	dots, _ := l.tell(`finish "$tasks"/*.left`) // without a link they have ended already
	return len(dots)
}

// Close ends the connection, and with it all that was started there.
func (m *Machine) Close() {
	m.cancel()
	m.dialing <- struct{}{}
	defer func() { <-m.dialing }()
	if l := m.link.Load(); l != nil {
		l.close()
	}
}

// ExitError is the failure of a script that did run.
type ExitError struct {
	Code   int
	Output string
}

func (e *ExitError) Error() string {
	return cmp.Or(strings.TrimSpace(e.Output), fmt.Sprint("exit ", e.Code))
}

// Quote makes each text one word for a POSIX shell.
func Quote(words ...string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
	}
	return strings.Join(quoted, " ")
}
