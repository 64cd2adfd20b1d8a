package drive

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"hermes/backend/browser"
)

// mark is an outline, as marks.js takes it.
type mark struct {
	Name  string `json:"name"`
	Node  int    `json:"node"`
	Label string `json:"label"`
}

// Mark outlines an element until the mark is removed.
func (p Pilot) Mark(ctx context.Context, t Target, label string) (*Report, error) {
	return p.act(ctx, func(ctx context.Context, r *run) error {
		e, err := r.subject(ctx, t)
		if err != nil {
			return err
		}
		r.point(ctx, e, "mark")
		if err = r.mark(ctx, e.control, clip(label, 80)); err == nil {
			r.did("marked %s", e.name)
		}
		return err
	})
}

// MarkAll outlines every element in view.
func (p Pilot) MarkAll(ctx context.Context) (*Report, error) {
	return p.act(ctx, func(ctx context.Context, r *run) error {
		controls := r.before.inView()
		for _, c := range controls {
			if err := r.mark(ctx, c, ""); err != nil {
				return err
			}
		}
		r.did("marked the %d elements in view", len(controls))
		return nil
	})
}

func (r *run) mark(ctx context.Context, c *control, label string) error {
	if c.ref != nil {
		c.ref.mark, c.ref.rebuilt = &label, false
	}
	return r.call(ctx, c.frame, nil, "addMarks", []mark{{c.markName(), c.Node, label}})
}

func (c *control) markName() string {
	if c.ref != nil {
		return c.ref.name
	}
	return fmt.Sprint("node ", c.Node)
}

// moveMarks puts marks on the nodes that have taken the place of theirs, and takes them off items that have gone.
func (r *run) moveMarks(ctx context.Context, were []*control) {
	for _, c := range were {
		if c.ref.mark != nil && !c.ref.present {
			c.ref.mark = nil
			_ = r.call(ctx, c.frame, nil, "removeMarks", c.ref.name) // its frame may have gone too
		}
	}
	for _, c := range r.book.current {
		if c.ref.mark != nil && c.ref.rebuilt {
			_ = r.mark(ctx, c, *c.ref.mark) // if it has been rebuilt again, the next look finds it
		}
	}
}

// Unmark removes an element's mark or, with no target, every mark.
func (p Pilot) Unmark(ctx context.Context, t Target) (*Report, error) {
	return p.act(ctx, func(ctx context.Context, r *run) error {
		if t.empty() {
			for _, ref := range r.book.refs {
				ref.mark = nil
			}
			n, err := r.removeMarks(ctx, r.before.frames, "")
			if err == nil {
				r.did("removed %d marks", n)
			}
			return err
		}
		e, err := r.subject(ctx, t)
		if err != nil {
			return err
		}
		if e.ref != nil {
			e.ref.mark = nil
		}
		n, err := r.removeMarks(ctx, []browser.Frame{e.frame}, e.markName())
		if err == nil && n == 0 {
			err = errors.New(e.name + " has no mark")
		} else if err == nil {
			r.did("removed the mark from %s", e.name)
		}
		return err
	})
}

func (r *run) removeMarks(ctx context.Context, frames []browser.Frame, name string) (total int, err error) {
	for _, f := range frames {
		var n int
		if err := r.call(ctx, f, &n, "removeMarks", name); err != nil {
			return total, err
		}
		total += n
	}
	return total, nil
}

// Strobe flashes an element for the user or, with no target, all that are in view.
func (p Pilot) Strobe(ctx context.Context, t Target) (*Report, error) {
	return p.act(ctx, func(ctx context.Context, r *run) error {
		if !t.empty() {
			e, err := r.subject(ctx, t)
			if err == nil {
				r.point(ctx, e, "strobe")
				r.did("flashed %s", e.name)
			}
			return err
		}
		cue := browser.Cue{Action: "strobe", X: r.pointer.X, Y: r.pointer.Y}
		for _, f := range r.before.frames {
			var boxes []browser.Box
			x, y, err := f.Origin(ctx)
			if err == nil {
				err = r.call(ctx, f, &boxes, "boxesOf", nodesIn(f, r.before.inView()))
			}
			if err != nil {
				return err
			}
			for _, b := range boxes {
				cue.Boxes = append(cue.Boxes, browser.Box{X: x + b.X, Y: y + b.Y, Width: b.Width, Height: b.Height})
			}
		}
		r.Window.Show(cue)
		r.did("flashed the %d elements in view", len(cue.Boxes))
		return nil
	})
}

func (v *view) inView() []*control {
	controls := slices.DeleteFunc(slices.Clone(v.controls), func(c *control) bool { return !c.InView })
	return controls[:min(len(controls), MaxElements)]
}

func nodesIn(f browser.Frame, controls []*control) []int {
	nodes := []int{}
	for _, c := range controls {
		if c.frame.ID == f.ID {
			nodes = append(nodes, c.Node)
		}
	}
	return nodes
}
