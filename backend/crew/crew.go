// Package crew keeps track of the agents that work for one conversation: how
// many there may be, what each is doing, and how to steer or stop it.
package crew

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"hermes/backend/chat"
	"hermes/backend/session"
)

// pace is the least time between two reports of progress, however many agents make it.
const pace = 150 * time.Millisecond

// Crew is safe for concurrent use.
type Crew struct {
	// Show gets the agents that are at work, whenever that changes.
	Show func([]chat.Agent)
	// Mask hides the secrets in what an agent is doing.
	Mask func(string) string

	mu      sync.Mutex
	members []*Member
	// due is set while a report of progress waits for its time.
	due *time.Timer
}

// Member is one agent.
type Member struct {
	// Boss is the conversation that started it, which may be another member's.
	Boss    string
	Session *session.Session

	// The crew's lock guards these.
	agent    chat.Agent
	finished bool
	ctx      context.Context
	stop     context.CancelFunc
}

// NewMember returns an agent that will work in s until it is stopped or ctx ends.
func NewMember(ctx context.Context, boss string, s *session.Session, goal string) *Member {
	m := &Member{Boss: boss, Session: s, agent: chat.Agent{ID: s.ID(), Goal: session.OneLine(goal, 120), Started: time.Now().UnixMilli()}}
	m.ctx, m.stop = context.WithCancel(ctx)
	return m
}

// Fits says whether n more could join now, so that none is made in vain.
func (c *Crew) Fits(limit, n int) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.fits(limit, n)
}

func (c *Crew) fits(limit, n int) error {
	if busy := len(c.working("")); busy+n > limit {
		return fmt.Errorf("at most %d agents may work at once (delegation.max_concurrent_children) and %d are at work, so none was started", limit, busy)
	}
	return nil
}

// Join takes on all the members or, if they would exceed the limit, none. It returns them as they are shown.
func (c *Crew) Join(limit int, members ...*Member) ([]chat.Agent, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if err := c.fits(limit, len(members)); err != nil {
		return nil, err
	}
	c.members = append(c.members, members...)
	c.show()
	return agentsOf(members), nil
}

// Work runs do as a member's work, and follows its progress.
func (c *Crew) Work(m *Member, do func(context.Context)) {
	var following sync.WaitGroup
	following.Go(func() { c.follow(m) })
	do(m.ctx)
	m.stop()
	following.Wait()
	c.mu.Lock()
	defer c.mu.Unlock()
	m.finished = true
	c.show()
}

// Leave forgets members, once their results have been handed over.
func (c *Crew) Leave(members ...*Member) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.members = slices.DeleteFunc(c.members, func(m *Member) bool { return slices.Contains(members, m) })
	c.show()
}

// Has reports whether an agent has joined and not left.
func (c *Crew) Has(id string) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.ContainsFunc(c.members, func(m *Member) bool { return m.agent.ID == id })
}

// List returns those at work for a boss, or for any if that is empty.
func (c *Crew) List(boss string) []chat.Agent {
	c.mu.Lock()
	defer c.mu.Unlock()
	return agentsOf(c.working(boss))
}

// Steer gives an agent a note, which it reads after its current step.
func (c *Crew) Steer(boss, ref, note string) error {
	m, err := c.find(boss, ref)
	if err != nil {
		return err
	}
	if err = m.Session.Nudge(note); errors.Is(err, session.ErrIdle) {
		return errors.New("that agent is just starting or finishing, and did not get the note")
	}
	return err
}

// Stop ends an agent's work.
func (c *Crew) Stop(boss, ref string) error {
	m, err := c.find(boss, ref)
	if err == nil {
		m.stop()
	}
	return err
}

// StopAll returns how many were at work.
func (c *Crew) StopAll() int {
	c.mu.Lock()
	defer c.mu.Unlock()
	working := c.working("")
	for _, m := range working {
		m.stop()
	}
	return len(working)
}

// find takes an id, or its last part.
func (c *Crew) find(boss, ref string) (*Member, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, m := range c.working(boss) {
		if m.agent.ID == ref || m.agent.ShortID() == ref {
			return m, nil
		}
	}
	return nil, fmt.Errorf("no agent with the id %q is at work here", ref)
}

func (c *Crew) working(boss string) []*Member {
	return slices.DeleteFunc(slices.Clone(c.members), func(m *Member) bool { return m.finished || boss != "" && m.Boss != boss })
}

func agentsOf(members []*Member) (agents []chat.Agent) {
	for _, m := range members {
		agents = append(agents, m.agent)
	}
	return agents
}

func (c *Crew) show() {
	if c.due != nil {
		c.due.Stop()
		c.due = nil
	}
	c.Show(agentsOf(c.working("")))
}
