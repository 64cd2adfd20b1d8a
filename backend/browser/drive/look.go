package drive

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"time"

	"github.com/chromedp/cdproto/cdp"

	"hermes/backend/browser"
)

// view is a page at one moment, with the content of each visible frame in its place.
type view struct {
	// document is the main frame's.
	document string
	title    string
	lines    []line
	controls []*control
	frames   []browser.Frame
	// partial says that the page is too large to be seen whole, or has a frame that did not answer.
	partial bool
}

// line is a block of text or a row of a table. It and control are described in look.js and context.js.
type line struct {
	Text    string
	Heading int
	Ticking bool
	Frame   cdp.FrameID
}

type control struct {
	Node                    int
	Role, Label             string
	State                   map[string]any
	Line                    int
	Near, Row, Around, Href string
	Repeated, Listed        bool
	InView, Modal, Focused  bool

	frame browser.Frame
	// ref is set by the book.
	ref *ref
}

// look takes a view of the page, and brings the book up to date with it.
func (r *run) look(ctx context.Context, beforeAction bool) (*view, error) {
	for {
		changed := r.Window.Changed()
		frames := r.page.Frames()
		if r.book == nil || r.book.document != frames[0].Document {
			r.book = newBook(frames[0].Document, r.passwords.mask)
		}
		v := &view{document: frames[0].Document}
		err := r.lookInto(ctx, v, frames, frames[0], beforeAction)
		if err == nil {
			were := r.book.current
			r.book.update(v.controls)
			r.moveMarks(ctx, were)
			return v, nil
		}
		if !errors.Is(err, browser.ErrNoDocument) {
			return nil, err
		}
		if err := await(ctx, changed, 100*time.Millisecond); err != nil {
			return nil, err
		}
	}
}

func (r *run) lookInto(ctx context.Context, v *view, all []browser.Frame, f browser.Frame, beforeAction bool) error {
	if r.book.silent[f.Document] {
		return errSilent
	}
	var text string
	err := r.patiently(ctx, f, func(ctx context.Context) error {
		// What the last look found of listeners is enough for finding a known control again.
		if _, seen := r.book.introduced[f.Document]; !seen || !beforeAction {
			r.book.introduce(ctx, f)
		}
		return f.Call(ctx, &text, "look", beforeAction)
	})
	if err != nil {
		return err
	}
	var seen struct {
		Title    string
		Lines    []line
		Controls []*control
		Cut      bool
	}
	if err := json.Unmarshal([]byte(text), &seen); err != nil {
		return err
	}
	if f.Parent == "" {
		v.title = seen.Title
	}
	v.frames, v.partial = append(v.frames, f), v.partial || seen.Cut

	controls := seen.Controls
	for i, l := range append(seen.Lines, line{}) {
		for ; len(controls) > 0 && controls[0].Line <= i; controls = controls[1:] {
			controls[0].frame, controls[0].Line = f, len(v.lines)
			v.controls = append(v.controls, controls[0])
		}
		if l.Text != "" {
			v.lines = append(v.lines, l)
		} else if at := slices.IndexFunc(all, func(o browser.Frame) bool { return o.ID == l.Frame }); at >= 0 {
			switch err := r.lookInto(ctx, v, all, all[at], beforeAction); {
			case errors.Is(err, errSilent):
				v.partial, r.book.silent[all[at].Document] = true, true
			case err != nil && !errors.Is(err, browser.ErrNoDocument):
				return err
			}
		}
	}
	return nil
}
