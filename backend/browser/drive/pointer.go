package drive

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"

	"github.com/chromedp/cdproto/input"

	"hermes/backend/browser"
	"hermes/backend/browser/devtools"
)

// Click is a way of clicking.
type Click struct {
	verb   string
	button input.MouseButton
	// held is the button's bit in an event's buttons.
	held  int64
	count int64
}

// The ways of clicking.
var (
	Single = Click{"clicked", "left", 1, 1}
	Double = Click{"double-clicked", "left", 1, 2}
	Right  = Click{"right-clicked", "right", 2, 1}
)

// Click clicks an element.
func (p Pilot) Click(ctx context.Context, t Target, how Click) (*Report, error) {
	return p.act(ctx, func(ctx context.Context, r *run) error {
		e, err := r.subject(ctx, t)
		if err != nil {
			return err
		}
		if options, ok := e.State["options"]; ok { // its list would open outside the page, where nothing can reach it
			return fmt.Errorf("%s is a list, so type the option to choose: %v", e.name, options)
		}
		r.report.expectsEffect = e.Role != "textbox" && e.Role != "password"
		return r.click(ctx, t, how, "click")
	})
}

// Hover rests the pointer on an element.
func (p Pilot) Hover(ctx context.Context, t Target) (*Report, error) {
	return p.act(ctx, func(ctx context.Context, r *run) error {
		e, _, err := r.reach(ctx, t, "hover", false)
		if err == nil {
			r.did("hovered over %s", e.name)
			r.report.expectsEffect = true
		}
		return err
	})
}

// click presses and releases a button on a target. A press that would land on
// anything else is swallowed by the script, and tried again.
func (r *run) click(ctx context.Context, t Target, how Click, cue string) error {
	const attempts = 3
	for attempt := 1; ; attempt++ {
		e, s, err := r.reach(ctx, t, cue, true)
		if err != nil {
			return err
		}
		seen, err := r.press(ctx, e, s.point, how)
		switch {
		case seen.Pressed:
			if r.did("%s %s", how.verb, e.name); seen.Unclicked && how != Right && cue == "click" {
				r.note("The page replaced or covered it while the button was down, so it got the press but no click event.")
			}
			if errors.Is(err, browser.ErrNoDocument) || errors.Is(err, devtools.ErrClosed) { // it has led elsewhere
				return nil
			}
			r.complete = cue == "click"
			return err
		case err != nil:
			return fmt.Errorf("%s was not seen to get the click: %w", e.name, err)
		case !seen.Missed || attempt == attempts:
			return fmt.Errorf("the click did not reach %s", e.name)
		}
		if err := r.prepare(ctx); err != nil {
			return err
		}
	}
}

// outcome is the answer of disarm in aim.js.
type outcome struct{ Pressed, Missed, Unclicked bool }

// press clicks at a point, and finds out whether the element got that, even if the page can no longer be asked.
func (r *run) press(ctx context.Context, e element, at point, how Click) (seen outcome, err error) {
	heard, hear := context.WithCancel(context.Background())
	defer hear()
	r.landed.Store(&hear)
	if err = r.pressAndRelease(ctx, at, how); err == nil {
		err = r.call(ctx, e.frame, &seen, "disarm")
	} else {
		e.frame.Send("disarm")
	}
	if err != nil {
		_ = await(ctx, heard.Done(), r.patience()/5) // the browser's news of a dialog can overtake the page's own
		seen.Pressed = heard.Err() != nil
	}
	return seen, err
}

func (r *run) pressAndRelease(ctx context.Context, at point, how Click) error {
	for n := range how.count {
		event := input.DispatchMouseEventParams{Type: "mousePressed", X: at.X, Y: at.Y, Button: how.button, Buttons: how.held, ClickCount: n + 1}
		// Sent together, they leave the page no time to move, and no button is left down if the wait is cut short.
		devtools.Send(r.page.Session, input.DispatchMouseEvent, event)
		event.Type, event.Buttons = "mouseReleased", 0
		if err := r.mouse(ctx, event, at); err != nil {
			return err
		}
	}
	return nil
}

// Drag drags one element onto another.
func (p Pilot) Drag(ctx context.Context, from, onto Target) (*Report, error) {
	return p.act(ctx, func(ctx context.Context, r *run) error {
		if onto.empty() {
			return errors.New("say what to drag it onto")
		}
		goal, err := r.locate(ctx, onto)
		if err != nil {
			return err
		}
		e, start, err := r.reach(ctx, from, "drag", true)
		if err != nil {
			return err
		}
		d := &drag{run: r}
		defer d.intercept()()
		if err := d.lift(ctx, e, start.point); err != nil {
			return err
		}
		end, err := d.carry(ctx, goal)
		if err != nil {
			return err
		}
		r.did("dragged %s onto %s", e.name, goal.name)
		r.report.expectsEffect = true
		return d.drop(ctx, end)
	})
}

// drag is the pointer with its button down. If the page starts a drag of the
// browser's own kind, that needs events of its own.
type drag struct {
	*run
	data atomic.Pointer[input.DragData]
	// entered says that the page has been told of that drag.
	entered, dropped bool
}

// intercept keeps the browser from handing a drag to the system, until the function that it returns lets go.
func (d *drag) intercept() (letGo func()) {
	s := d.page.Session
	stop := devtools.On(s, input.DragIntercepted, func(e input.EventDragIntercepted) { d.data.Store(e.Data) })
	devtools.Send(s, input.SetInterceptDrags, input.SetInterceptDragsParams{Enabled: true})
	return func() {
		stop()
		if data := d.data.Load(); data != nil && !d.dropped {
			devtools.Send(s, input.DispatchDragEvent, input.DispatchDragEventParams{Type: "dragCancel", Data: data})
		}
		if !d.dropped {
			devtools.Send(s, input.DispatchMouseEvent, input.DispatchMouseEventParams{Type: "mouseReleased", X: -1, Y: -1, Button: "left", ClickCount: 1})
		}
		devtools.Send(s, input.SetInterceptDrags, input.SetInterceptDragsParams{})
	}
}

func (d *drag) lift(ctx context.Context, e element, at point) error {
	var seen outcome
	err := d.mouse(ctx, input.DispatchMouseEventParams{Type: "mousePressed", Button: "left", Buttons: 1, ClickCount: 1}, at)
	if err == nil {
		err = d.call(ctx, e.frame, &seen, "disarm")
	}
	if err == nil && !seen.Pressed {
		err = fmt.Errorf("the press did not reach %s", e.name)
	}
	if err != nil {
		return err
	}
	return d.move(ctx, point{at.X + 6, at.Y + 6}) // far enough to count as a drag
}

// carry moves to the goal in steps, as sortable lists expect.
func (d *drag) carry(ctx context.Context, goal element) (point, error) {
	const steps = 6
	s, err := d.aim(ctx, goal, "aimLoosely")
	if err == nil && s.Problem != "" {
		err = fmt.Errorf("%s %s", goal.name, s.Problem)
	}
	if err != nil {
		return s.point, err
	}
	d.Window.Show(browser.Cue{Action: "drag", X: s.X, Y: s.Y, Boxes: []browser.Box{s.Box}})
	from := d.pointer
	for step := 1.0; step <= steps+1 && err == nil; step++ {
		part := min(step/steps, 1)
		err = d.move(ctx, point{from.X + (s.X-from.X)*part, from.Y + (s.Y-from.Y)*part})
	}
	return s.point, err
}

func (d *drag) move(ctx context.Context, to point) (err error) {
	switch data := d.data.Load(); {
	case data == nil:
		err = d.mouse(ctx, input.DispatchMouseEventParams{Type: "mouseMoved", Button: "left", Buttons: 1}, to)
	case d.entered:
		err = d.send(ctx, "dragOver", to)
	default:
		d.entered, err = true, d.send(ctx, "dragEnter", to)
	}
	if err != nil {
		return err
	}
	return d.call(ctx, d.page.Main(), nil, "nextFrame")
}

func (d *drag) drop(ctx context.Context, at point) error {
	if d.dropped = true; d.entered {
		return d.send(ctx, "drop", at)
	}
	return d.mouse(ctx, input.DispatchMouseEventParams{Type: "mouseReleased", Button: "left", ClickCount: 1}, at)
}

func (d *drag) send(ctx context.Context, kind input.DispatchDragEventType, at point) error {
	d.pointer = at
	return send(ctx, d.run, input.DispatchDragEvent, input.DispatchDragEventParams{Type: kind, X: at.X, Y: at.Y, Data: d.data.Load()})
}
