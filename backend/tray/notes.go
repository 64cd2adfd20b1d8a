package tray

import (
	"context"
	"maps"
	"sync"
)

// Note is a notification. There is at most one for each place.
type Note struct {
	// Place is what a click opens.
	Place       Place
	Title, Text string

	// key tells apart two notes that say the same.
	key string
	// owed is set if it answers something that the user just did, which must not fail silently.
	owed bool
}

// Notifier shows the system's notifications. Title and text are to be shown as they are.
type Notifier interface {
	Post(context.Context, Note) error
	Withdraw(Place)
}

// notes keeps a Notifier in step with the notes that are wanted, so that nobody else waits for it.
type notes struct {
	changed signal
	mu      sync.Mutex
	wanted  map[Place]Note
}

func (n *notes) change(do func(map[Place]Note)) {
	n.mu.Lock()
	defer n.mu.Unlock()
	do(n.wanted)
	n.changed.raise()
}

func (n *notes) put(note Note)    { n.change(func(w map[Place]Note) { w[note.Place] = note }) }
func (n *notes) drop(place Place) { n.change(func(w map[Place]Note) { delete(w, place) }) }

// dropNews leaves what is owed, which the window does not show.
func (n *notes) dropNews() {
	n.change(func(w map[Place]Note) { maps.DeleteFunc(w, func(_ Place, note Note) bool { return !note.owed }) })
}

// run ends by withdrawing what is left, since a click on it would then do nothing.
func (n *notes) run(ctx context.Context, to Notifier, failed func(Note, error)) {
	var shown map[Place]Note
	for running := true; running; {
		var wanted map[Place]Note
		if running = n.changed.wait(ctx); running {
			n.mu.Lock()
			wanted = maps.Clone(n.wanted)
			n.mu.Unlock()
		}
		for place, note := range shown {
			if wanted[place] != note {
				to.Withdraw(place)
			}
		}
		for place, note := range wanted {
			if shown[place] == note {
				continue
			}
			if err := to.Post(ctx, note); err != nil && ctx.Err() == nil {
				failed(note, err)
			}
		}
		shown = wanted
	}
}

// signal wakes one goroutine. Raises that come before it has looked count as one.
type signal chan struct{}

func (s signal) raise() {
	select {
	case s <- struct{}{}:
	default:
	}
}

// wait returns false once ctx has ended.
func (s signal) wait(ctx context.Context) bool {
	select {
	case <-s:
	case <-ctx.Done():
	}
	return ctx.Err() == nil
}
