package gateway

import (
	"context"
	"errors"
	"time"

	"hermes/backend/post"
	"hermes/backend/store"
)

// manyLanes is how many may stay at rest, with their shells and what was approved in them.
const manyLanes = 100

// toLane starts a route's lane if it has none, and gives it an arrival unless that is nil.
func (l *link) toLane(key string, a *arrival) {
	g := l.gateway
	g.mu.Lock()
	defer g.mu.Unlock()
	to := g.lanes[key]
	if to == nil {
		if g.ctx.Err() != nil {
			return
		}
		to = &lane{link: l, route: store.Route{Key: key}, wake: make(chan struct{}, 1)}
		g.lanes[key] = to
		g.tasks.Go(to.run)
	}
	if a != nil {
		to.incoming = append(to.incoming, a)
	}
	to.rouse()
}

func (g *gateway) hasLane(key string) bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.lanes[key] != nil
}

func (g *gateway) crowded() bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	return len(g.lanes) > manyLanes
}

// quiet reports whether no lane has a turn or an agent at work.
func (g *gateway) quiet() bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	for _, l := range g.lanes {
		if l.working.Load() {
			return false
		}
	}
	return true
}

// forget takes out a lane, unless something has just come for it.
func (g *gateway) forget(l *lane) bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	if len(l.incoming) > 0 || l.evicted != nil {
		return false
	}
	delete(g.lanes, l.route.Key)
	return true
}

// evict takes its conversation from a route, which starts a new one when it next needs one.
func (g *gateway) evict(key string) error {
	done := make(chan error, 1)
	g.mu.Lock()
	if l := g.lanes[key]; l != nil {
		l.evicted = append(l.evicted, done)
		l.rouse()
	} else {
		done <- g.Store.Unbind(key)
	}
	g.mu.Unlock()
	ctx, cancel := context.WithTimeout(g.ctx, 10*time.Second) // two lanes could be waiting for each other
	defer cancel()
	select {
	case err := <-done:
		return err
	case <-ctx.Done():
		return errors.New("that chat is busy somewhere else; try again")
	}
}

// postWith is post, and saves a route with the letters or not at all.
func (g *gateway) postWith(r *store.Route, letters ...post.Letter) error {
	rows := make([]store.Letter, len(letters))
	for i, letter := range letters {
		rows[i] = letter.Row()
		if c := g.link(letter.Place.Platform).connection(); c != nil && letter.Draft != "" {
			c.Withdraw(letter.Place.Chat, letter.Draft)
		}
	}
	if err := g.Store.Post(r, rows...); err != nil {
		return err
	}
	for _, letter := range letters {
		if c := g.link(letter.Place.Platform).connection(); c != nil {
			c.Wake(letter.Place.Chat)
		}
	}
	return nil
}
