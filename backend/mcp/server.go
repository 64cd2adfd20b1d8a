package mcp

import (
	"context"
	"errors"
	"sync"
	"time"

	"hermes/backend/config"
)

// retryAfter keeps a server that cannot start from being tried, and waited for, at every call.
const retryAfter = 10 * time.Second

// Server is one entry of the settings, and the connection to it if there is one.
type Server struct {
	Name string
	Spec config.MCPServer

	pool *Pool
	// ctx ends when the entry is changed or removed.
	ctx    context.Context
	retire context.CancelFunc

	mu      sync.Mutex
	link    *link
	listing *Listing
	signIn  *signIn
	callers map[string]*caller
}

func (p *Pool) newServer(name string, spec config.MCPServer) *Server {
	s := &Server{Name: name, Spec: spec, pool: p, callers: map[string]*caller{}}
	s.ctx, s.retire = context.WithCancel(p.ctx)
	return s
}

// current returns the link, after making a new one if the last has ended.
func (s *Server) current() *link {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.link == nil || s.link.spent() {
		s.link = s.newLink(s.link)
	}
	return s.link
}

var errOff = errors.New("it is turned off")

func (s *Server) connected(ctx context.Context) (*link, error) {
	if !s.Spec.On() {
		return nil, errOff
	}
	l := s.current()
	select {
	case <-l.ready:
		return l, l.failure
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// Connect returns once the server is up and has listed its tools.
func (s *Server) Connect(ctx context.Context) error {
	_, err := s.connected(ctx)
	return err
}

// Disconnect ends the connection, and forgets any failure. The next use makes a new one.
func (s *Server) Disconnect() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.link != nil {
		s.link.dropped.Store(true)
		s.link.end(errStopped)
	}
}

// State is how a server is doing.
type State string

// An Idle server starts when it is needed.
const (
	Off        State = "off"
	Idle       State = "idle"
	Starting   State = "starting"
	Connected  State = "connected"
	NeedsLogin State = "signedOut"
	Failed     State = "failed"
)

// Status is a server as people see it, with secrets masked.
type Status struct {
	Name string `json:"name"`
	// Target is the command line or the address.
	Target string `json:"target"`
	State  State  `json:"state" ts_type:"'off' | 'idle' | 'starting' | 'connected' | 'signedOut' | 'failed'"`
	// Problem says why the server failed.
	Problem  string `json:"problem,omitempty"`
	SignedIn bool   `json:"signedIn"`
	// Listed is false until the server has once said what it offers.
	Listed bool          `json:"listed"`
	Tools  []ToolSummary `json:"tools"`
}

// ToolSummary is a tool that include and exclude let through.
type ToolSummary struct {
	Name        string `json:"name"`
	Description string `json:"description"`
}

// Status starts nothing.
func (s *Server) Status() Status {
	mask, listing := s.pool.Secrets.Mask, s.Listing()
	status := Status{Name: s.Name, Listed: listing.Known(), Tools: []ToolSummary{}}
	status.Target, status.SignedIn = mask(target(s.Spec)), s.loadGrant().Token != nil
	for _, t := range listing.Tools {
		status.Tools = append(status.Tools, ToolSummary{t.Name, mask(t.Description)})
	}
	var err error
	if status.State, err = s.State(); err != nil {
		status.Problem = mask(err.Error())
	}
	return status
}

// State returns the reason along with Failed and NeedsLogin.
func (s *Server) State() (State, error) {
	s.mu.Lock()
	l := s.link
	s.mu.Unlock()
	err := Check(s.Spec)
	switch {
	case !s.Spec.On():
		return Off, nil
	case err != nil:
	case l == nil || l.dropped.Load():
		return Idle, nil
	case !l.settled():
		return Starting, nil
	case l.refusal.Load() != nil:
		err = *l.refusal.Load()
	case l.ctx.Err() == nil:
		return Connected, nil
	default:
		err = context.Cause(l.ctx)
	}
	if errors.Is(err, ErrSignIn) {
		return NeedsLogin, err
	}
	return Failed, err
}
