// Package desk lets the agent ask things of the window that shows its chat,
// such as to start a tour. A chat that is not on screen can ask nothing, which
// is what keeps background work from taking the user's attention.
package desk

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"sync"
	"time"
)

// ErrOffScreen is the answer for a chat that no window shows.
var ErrOffScreen = errors.New("the user is not looking at this chat in the Hermes window")

// patience is how long a window has to answer.
const patience = 30 * time.Second

// Request is what a window is asked.
type Request struct {
	ID   int64  `json:"id"`
	Name string `json:"name"`
	Args any    `json:"args" ts_type:"unknown"`
}

// Reply answers the Request with the same ID.
type Reply struct {
	ID     int64           `json:"id"`
	Result json.RawMessage `json:"result,omitempty" ts_type:"unknown"`
	Error  string          `json:"error,omitempty"`
}

// Desk knows which windows show which chats. Its zero value is ready.
type Desk struct {
	mu      sync.Mutex
	windows []*window
}

type window struct {
	chat  string
	calls chan call
	gone  chan struct{}
}

type call struct {
	Request
	reply chan Reply
}

// Attend passes a chat's requests to a window, and its replies back, until ctx ends.
func (d *Desk) Attend(ctx context.Context, chat string, send func(Request), replies <-chan Reply) {
	w := &window{chat, make(chan call), make(chan struct{})}
	d.mu.Lock()
	d.windows = append(d.windows, w)
	d.mu.Unlock()
	defer func() {
		d.mu.Lock()
		defer d.mu.Unlock()
		d.windows = slices.DeleteFunc(d.windows, func(other *window) bool { return other == w })
		close(w.gone)
	}()
	waiting := map[int64]chan Reply{}
	for id := int64(1); ; id++ {
		select {
		case c := <-w.calls:
			c.ID, waiting[id] = id, c.reply
			send(c.Request)
		case r := <-replies:
			if reply, ok := waiting[r.ID]; ok {
				reply <- r
				delete(waiting, r.ID)
			}
		case <-ctx.Done():
			return
		}
	}
}

// latest returns the window that turned to a chat last.
func (d *Desk) latest(chat string) *window {
	d.mu.Lock()
	defer d.mu.Unlock()
	for _, w := range slices.Backward(d.windows) {
		if w.chat == chat {
			return w
		}
	}
	return nil
}

// Ask has the window that shows a chat run its handler of that name, and decodes the answer into result unless that is nil.
func (d *Desk) Ask(ctx context.Context, chat, name string, args, result any) error {
	w := d.latest(chat)
	if w == nil {
		return ErrOffScreen
	}
	ctx, cancel := context.WithTimeoutCause(ctx, patience, errors.New("the window did not answer"))
	defer cancel()
	c := call{Request{Name: name, Args: args}, make(chan Reply, 1)}
	for calls := w.calls; ; calls = nil {
		select {
		case calls <- c:
		case r := <-c.reply:
			return r.decode(result)
		case <-w.gone:
			return ErrOffScreen
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}

func (r Reply) decode(result any) error {
	if r.Error != "" {
		return errors.New(r.Error)
	}
	if result == nil || r.Result == nil {
		return nil
	}
	return json.Unmarshal(r.Result, result)
}
