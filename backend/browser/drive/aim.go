package drive

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/chromedp/cdproto/input"

	"hermes/backend/browser"
)

type point struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
}

// spot is where the pointer reaches an element, or else why it cannot.
type spot struct {
	point
	Box      browser.Box `json:"box"`
	Problem  string      `json:"problem,omitempty"`
	Controls []int       `json:"controls,omitempty"`
}

// The places to scroll an element to. The later ones get it out from under a sticky header or footer.
var alignments = []string{"", "center", "end", "start", "center"}

// An element that has moved for this long, as a pulsing button does, is taken as it is.
const graceForMotion = time.Second

// reach brings the pointer onto a target, and returns once the page has seen it arrive. It waits for a
// target that is covered, and if a press is to follow, for one that is disabled or moving.
func (r *run) reach(ctx context.Context, t Target, verb string, press bool) (element, spot, error) {
	began := time.Now()
	for attempt := 0; ; attempt++ {
		e, err := r.subject(ctx, t)
		if err != nil {
			return e, spot{}, err
		}
		align := ""
		if attempt < len(alignments) {
			align = alignments[attempt]
		}
		s, err := r.aim(ctx, e, "aim", align, press)
		if err == nil && s.Problem == "" {
			r.Window.Show(browser.Cue{Action: verb, X: s.X, Y: s.Y, Boxes: []browser.Box{s.Box}})
			s.Problem, err = r.arrive(ctx, e, s, press, time.Since(began) < graceForMotion)
		}
		switch {
		case err != nil || s.Problem == "":
			return e, s, err
		case attempt >= len(alignments) && time.Since(began) > r.patience()/2:
			return e, s, fmt.Errorf("%s %s, so nothing was done", e.name, s.Problem)
		case attempt == 0: // most likely it only has to be scrolled to
			continue
		}
		// The page may reuse the node for another item meanwhile, so the target is found anew.
		if err := errors.Join(r.call(ctx, r.page.Main(), nil, "nextFrame"), r.prepare(ctx)); err != nil {
			return e, s, err
		}
	}
}

// aim asks a function of the scripts for a spot, and carries that out through the frames around the element.
func (r *run) aim(ctx context.Context, e element, function string, args ...any) (s spot, err error) {
	frames, f := r.page.Frames(), e.frame
	for err = r.on(ctx, e, &s, function, args...); err == nil && s.Problem == "" && f.Parent != ""; {
		inner := f.ID
		i := slices.IndexFunc(frames, func(o browser.Frame) bool { return o.ID == f.Parent })
		if i < 0 {
			return s, browser.ErrNoDocument
		}
		f = frames[i]
		err = r.call(ctx, f, &s, "throughFrame", inner, s)
	}
	var covering []*control
	for _, node := range s.Controls {
		covering = append(covering, r.book.withNode(&control{Node: node, frame: f}))
	}
	if names := r.namesOf(covering); names != "" {
		s.Problem += ", which has " + names
	}
	return s, err
}

// arrive moves the pointer to a spot, and returns what keeps it from being on the element.
func (r *run) arrive(ctx context.Context, e element, s spot, press, mustBeStill bool) (problem string, err error) {
	if err := r.mouse(ctx, input.DispatchMouseEventParams{Type: "mouseMoved"}, s.point); err != nil {
		return "", err
	}
	var seen struct{ Hovered, Moving bool }
	if err := r.call(ctx, e.frame, &seen, "arm", press); err != nil {
		return "", err
	}
	switch {
	case !seen.Hovered:
		problem = "did not get the pointer"
	case seen.Moving && press && mustBeStill:
		problem = "keeps moving"
	}
	if problem != "" || !press {
		e.frame.Send("disarm")
	}
	return problem, nil
}

func (r *run) mouse(ctx context.Context, event input.DispatchMouseEventParams, at point) error {
	event.X, event.Y, r.pointer = at.X, at.Y, at
	return send(ctx, r, input.DispatchMouseEvent, event)
}
