// Package preview is the person's side of the browser: it turns a window's
// active page into pictures, and their pointer and keys into the page's input.
package preview

import (
	"context"
	"encoding/json"
	"sync"
	"sync/atomic"
	"time"

	"hermes/backend/browser"
)

// Update is news for the pane. One field is set.
type Update struct {
	State *browser.State `json:"state,omitempty"`
	// Cue shows what the agent is doing.
	Cue     *browser.Cue `json:"cue,omitempty"`
	Pointer *Pointer     `json:"pointer,omitempty"`
	Popup   *Popup       `json:"popup,omitempty"`
	Element *Element     `json:"element,omitempty"`
	// Copied is text for the user's clipboard.
	Copied string `json:"copied,omitempty"`
}

// Pointer describes what is under the user's pointer.
type Pointer struct {
	// Cursor is a CSS keyword.
	Cursor  string `json:"cursor"`
	Tooltip string `json:"tooltip,omitempty"`
}

// Output is where a Viewer writes. Its functions may block, and may be called at the same time.
type Output struct {
	Update func(Update)
	// Picture takes a frame in the form that encodeFrame gives.
	Picture func([]byte)
}

// Viewer is one pane's view of one window.
type Viewer struct {
	window *browser.Window
	out    Output
	inputs chan Input
	cast   *screencast
	// visible and wake tell follow whether anyone is looking.
	visible atomic.Bool
	wake    chan struct{}

	// The rest belongs to the goroutine of Run.
	acted time.Time
	popup browser.Frame
}

// NewViewer returns a viewer that shows no pictures until an input says that its pane is visible.
func NewViewer(w *browser.Window, out Output) *Viewer {
	return &Viewer{window: w, out: out, inputs: make(chan Input, 256), cast: newScreencast(), wake: make(chan struct{}, 1)}
}

// Input queues what the user did. It never blocks: a page that is far behind loses input.
func (v *Viewer) Input(in Input) {
	if in.Drawn {
		v.cast.drawn()
		return
	}
	offer(v.inputs, in)
}

func offer[T any](to chan T, value T) {
	select {
	case to <- value:
	default:
	}
}

// Run serves the pane until ctx ends.
func (v *Viewer) Run(ctx context.Context) {
	signals := make(chan browser.Signal, 64)
	defer v.window.Listen(func(s browser.Signal) { offer(signals, s) })()
	var tasks sync.WaitGroup
	defer tasks.Wait()
	tasks.Go(func() { v.follow(ctx) })
	tasks.Go(func() { v.cast.deliver(ctx, v.out.Picture) })
	for {
		select {
		case in := <-v.inputs:
			v.handle(ctx, in)
		case s := <-signals:
			v.pass(ctx, s)
		case <-ctx.Done():
			return
		}
	}
}

// gesture is how long after the user's click or key a page may open a pop-up list or write to their clipboard.
const gesture = 3 * time.Second

func (v *Viewer) pass(ctx context.Context, s browser.Signal) {
	if s.Frame.Page != nil && s.Frame.Page != v.page() {
		return
	}
	var u Update
	var into any
	switch byUser := time.Since(v.acted) < gesture; {
	case s.Kind == "cue" && s.Frame.Page == nil:
		into, v.acted = &u.Cue, time.Time{} // what follows is the agent's doing
	case s.Kind == "pointer":
		into = &u.Pointer
	case s.Kind == "copied" && byUser:
		into = &u.Copied
	case s.Kind == "popup" && byUser:
		into = &u.Popup
	default:
		return
	}
	if json.Unmarshal(s.Data, into) != nil {
		return
	}
	if u.Popup != nil {
		v.popup = s.Frame
		u.Popup.Box = inPage(ctx, s.Frame, u.Popup.Box)
	}
	v.out.Update(u)
}

// page returns the active page, or nil.
func (v *Viewer) page() *browser.Page {
	if tab := v.window.Active(); tab != nil {
		return tab.Current()
	}
	return nil
}
