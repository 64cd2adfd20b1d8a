package drive

import (
	"context"
	"fmt"
	"math"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/input"

	"hermes/backend/browser"
)

// Distance is how far to scroll. Its parts add up, and negative ones go up or left.
type Distance struct {
	Pixels float64
	// Views counts nine tenths of the area's height. It is infinite for all the way.
	Views float64
}

// scrollState is described in scroll.js.
type scrollState struct {
	Sideways      bool
	View, End, At float64
}

// Scroll turns the wheel over the area that holds a target, or without one over the page's main area.
func (p Pilot) Scroll(ctx context.Context, t Target, by Distance) (*Report, error) {
	return p.act(ctx, func(ctx context.Context, r *run) error {
		area, err := r.scroller(ctx, t)
		if err != nil {
			return err
		}
		var from, now scrollState
		if err := r.on(ctx, area, &from, "scrollState"); err != nil {
			return err
		}
		goal := math.Round(min(max(from.At+by.Pixels+by.Views*0.9*from.View, 0), from.End))
		if math.Abs(goal-from.At) < 2 {
			r.report.Scroll = from.String()
			r.note("It cannot scroll any further that way.")
			return nil
		}
		if err := r.wheel(ctx, area, from, goal); err != nil {
			return err
		}
		// The wheel's work is done by another thread, and may be animated.
		for began, last := time.Now(), from; ; last = now {
			if err := r.on(ctx, area, &now, "(node) => nextFrame().then(() => scrollState(node))"); err != nil {
				return err
			}
			if math.Abs(now.At-goal) < 2 || now.At == last.At && time.Since(began) > r.patience()/5 {
				break
			}
		}
		if r.report.Scroll = now.String(); now.At == from.At {
			return fmt.Errorf("%s did not scroll; the page may be holding it still", area.name)
		}
		r.did("scrolled %s by %.0f px", area.name, now.At-from.At)
		return nil
	})
}

func (r *run) scroller(ctx context.Context, t Target) (area element, err error) {
	inner := element{&control{frame: r.before.frames[0]}, "the page"}
	if !t.empty() {
		if inner, err = r.subject(ctx, t); err != nil {
			return area, err
		}
	}
	area = element{&control{frame: inner.frame}, inner.name}
	err = r.on(ctx, inner, &area.Node, "findScroller")
	if !t.empty() && area.Node != inner.Node {
		area.name = "the area around " + inner.name
	}
	return area, err
}

// wheelEvent is our own, because the browser wants both distances and cdproto leaves out one that is zero.
type wheelEvent struct {
	point
	Type   string  `json:"type"`
	DeltaX float64 `json:"deltaX"`
	DeltaY float64 `json:"deltaY"`
}

func (r *run) wheel(ctx context.Context, area element, from scrollState, goal float64) error {
	event := wheelEvent{Type: "mouseWheel", DeltaY: goal - from.At}
	if from.Sideways {
		event.DeltaX, event.DeltaY = event.DeltaY, 0
	}
	s, err := r.aim(ctx, area, "aimWheel")
	if err != nil {
		return err
	}
	if s.Problem != "" { // other areas fill it, so a person would use its scroll bar
		return r.on(ctx, area, nil, "scrollDirectly", event.DeltaX, event.DeltaY)
	}
	r.Window.Show(browser.Cue{Action: "scroll", X: s.X, Y: s.Y})
	// A move first, or the browser would give the wheel to the area that it last scrolled.
	if err := r.mouse(ctx, input.DispatchMouseEventParams{Type: "mouseMoved"}, s.point); err != nil {
		return err
	}
	event.point = s.point
	return send(ctx, r, cdp.Command[wheelEvent, cdp.Empty](input.DispatchMouseEvent), event)
}

func (s scrollState) String() string {
	switch {
	case s.End < 2:
		return "all of it is in view"
	case s.At < 2:
		return fmt.Sprintf("at the start, of %.0f px", s.End)
	case s.At > s.End-2:
		return fmt.Sprintf("at the end, of %.0f px", s.End)
	}
	return fmt.Sprintf("%.0f of %.0f px", s.At, s.End)
}
