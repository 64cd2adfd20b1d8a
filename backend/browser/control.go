package browser

import (
	"context"
	"encoding/json"
	"errors"
)

// Driver is who has the window during a turn in which the agent uses it.
type Driver string

// The drivers.
const (
	Nobody Driver = ""
	Agent  Driver = "agent"
	User   Driver = "user"
)

// ErrTakenOver ends an action of the agent's, or keeps it from starting.
var ErrTakenOver = errors.New("the user took over the page, which may have changed")

type control struct {
	driver Driver
	// interrupt ends the action in progress.
	interrupt context.CancelCauseFunc
}

// Drive runs an action of the agent's, with the window held. Its context ends
// with ErrTakenOver if the user takes over. If they already have, Drive calls
// waiting, waits for them to hand back, and returns ErrTakenOver without acting.
func (w *Window) Drive(ctx context.Context, waiting func(), action func(context.Context) error) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	unlock := w.lock()
	taken := w.control.driver == User
	if !taken {
		w.control = control{Agent, cancel}
	}
	unlock()
	if !taken {
		defer w.Hold()()
		return action(ctx)
	}
	waiting()
	for changed := w.Changed(); w.State().Driver == User; changed = w.Changed() {
		select {
		case <-changed:
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
	return ErrTakenOver
}

// TakeOver stops the agent's actions until HandBack. It does nothing unless the agent is driving.
func (w *Window) TakeOver() {
	defer w.lock()()
	if w.control.driver == Agent {
		w.control.interrupt(ErrTakenOver)
		w.control.driver = User
		w.changed()
	}
}

// HandBack lets the agent act again. It is also called when its turn ends.
func (w *Window) HandBack() {
	defer w.lock()()
	w.control = control{}
	w.changed()
}

// Box is a rectangle in a page's viewport, in CSS pixels.
type Box struct {
	X      float64 `json:"x"`
	Y      float64 `json:"y"`
	Width  float64 `json:"width"`
	Height float64 `json:"height"`
}

// Cue shows the user what the agent is doing.
type Cue struct {
	// Action is a verb, such as "click".
	Action string `json:"action"`
	// X and Y are where its pointer is.
	X float64 `json:"x"`
	Y float64 `json:"y"`
	// Boxes are outlined for a moment.
	Boxes []Box `json:"boxes,omitempty"`
}

// Show sends a cue to the window's listeners, as a signal of the kind "cue".
func (w *Window) Show(c Cue) {
	if data, err := json.Marshal(c); err == nil {
		w.emit(Signal{Kind: "cue", Data: data})
	}
}
