// Package mcp is the client of the Model Context Protocol. It keeps one
// connection to each server for all conversations, and makes it when it is first needed.
package mcp

import (
	"context"
	"fmt"
	"log/slog"
	"maps"
	"reflect"
	"slices"
	"strings"
	"sync"

	"hermes/backend/config"
	"hermes/backend/redact"
)

// Options are what a Pool needs from its owner.
type Options struct {
	Home config.Home
	// Servers returns the settings as they are now.
	Servers func() map[string]config.MCPServer
	// Env returns the user's environment, of which a server gets a small part.
	Env     func() []string
	Version string
	// Secrets learns of every token, and masks what servers say.
	Secrets *redact.Masker
	Log     *slog.Logger
	// Changed is called when a Status may have changed. It may be nil.
	Changed func()
}

// Pool holds the servers. It is safe for concurrent use.
type Pool struct {
	Options
	ctx    context.Context
	cancel context.CancelFunc

	mu      sync.Mutex
	servers map[string]*Server

	// starting keeps a task from starting while Close waits for them.
	starting sync.Mutex
	tasks    sync.WaitGroup
}

// NewPool starts nothing.
func NewPool(o Options) *Pool {
	p := &Pool{Options: o, servers: map[string]*Server{}}
	p.ctx, p.cancel = context.WithCancel(context.Background())
	return p
}

// Close ends every connection and program.
func (p *Pool) Close() {
	p.starting.Lock()
	p.cancel()
	p.starting.Unlock()
	p.tasks.Wait()
}

// start runs a task in the background, unless the pool is closed.
func (p *Pool) start(task func()) bool {
	p.starting.Lock()
	defer p.starting.Unlock()
	if p.ctx.Err() != nil {
		return false
	}
	p.tasks.Go(task)
	return true
}

func (p *Pool) changed() {
	if p.Changed != nil && p.ctx.Err() == nil {
		p.Changed()
	}
}

// All returns the servers by name, including those that are off. One whose settings have changed is stopped and replaced.
func (p *Pool) All() []*Server {
	p.mu.Lock()
	defer p.mu.Unlock()
	wanted := p.Servers()
	for name, s := range p.servers {
		if spec, ok := wanted[name]; !ok || !reflect.DeepEqual(spec, s.Spec) {
			s.retire()
			delete(p.servers, name)
		}
	}
	for name, spec := range wanted {
		if p.servers[name] == nil {
			p.servers[name] = p.newServer(name, spec)
		}
	}
	return slices.SortedFunc(maps.Values(p.servers), func(a, b *Server) int { return strings.Compare(a.Name, b.Name) })
}

// On returns the servers that may be used.
func (p *Pool) On() []*Server {
	return slices.DeleteFunc(p.All(), func(s *Server) bool { return !s.Spec.On() })
}

// Find returns the server with a name, in any letter case.
func (p *Pool) Find(name string) (*Server, error) {
	var names []string
	for _, s := range p.All() {
		if strings.EqualFold(s.Name, name) {
			return s, nil
		}
		names = append(names, s.Name)
	}
	if names == nil {
		return nil, fmt.Errorf("there is no MCP server named %q, nor any other", name)
	}
	return nil, fmt.Errorf("there is no MCP server named %q; the servers are: %s", name, strings.Join(names, ", "))
}

// Await connects to servers all at once, and returns when each has succeeded or failed. Those still starting when ctx ends go on.
func Await(ctx context.Context, servers []*Server) {
	var wg sync.WaitGroup
	for _, s := range servers {
		wg.Go(func() { _, _ = s.connected(ctx) }) // its Status has the outcome
	}
	wg.Wait()
}
