package drive

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/runtime"

	"hermes/backend/browser"
	"hermes/backend/browser/devtools"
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
	Text          string
	Heading       int
	Ticking, Main bool
	Frame         cdp.FrameID
}

type control struct {
	Node                    int
	Role, Label             string
	State                   map[string]any
	Line                    int
	Near, Row, Around, Href string
	Repeated, Listed        bool
	InItem, Edited          bool
	Keys                    []string
	Held                    string
	InView, Modal, Focused  bool

	frame browser.Frame
	// lead is the text that comes just before it.
	lead [3]string
	// ref is set by the book, as are its place among those of its kind, from 1, and how many those are.
	ref       *ref
	place, of int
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
		r.book.introduceFrames(ctx, f, all)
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
	r.book.seen[f.Document] = true
	v.frames, v.partial = append(v.frames, f), v.partial || seen.Cut

	controls := seen.Controls
	for i, l := range append(seen.Lines, line{}) {
		for ; len(controls) > 0 && controls[0].Line <= i; controls = controls[1:] {
			v.add(controls[0], f)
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

// add puts a control after the lines that the view has so far.
func (v *view) add(c *control, f browser.Frame) {
	c.frame, c.Line = f, len(v.lines)
	for i, l := range v.lines[max(0, c.Line-len(c.lead)):] {
		c.lead[i] = l.Text
	}
	v.controls = append(v.controls, c)
}

// introduceFrames tells a document's script which of its elements holds which frame,
// as far as it can: a frame may go at any moment.
func (b *book) introduceFrames(ctx context.Context, f browser.Frame, all []browser.Frame) {
	for _, child := range all {
		if child.Parent != f.ID || b.introduced[child.ID] {
			continue
		}
		owner, err := devtools.Call(ctx, f.Session, dom.GetFrameOwner, dom.GetFrameOwnerParams{FrameID: child.ID})
		if err != nil {
			continue
		}
		params := dom.ResolveNodeParams{BackendNodeID: owner.BackendNodeID, ExecutionContextID: f.World}
		if node, err := devtools.Call(ctx, f.Session, dom.ResolveNode, params); err == nil {
			b.introduced[child.ID] = f.Call(ctx, nil, "noteFrame", node.Object.ObjectID, child.ID) == nil
			devtools.Send(f.Session, runtime.ReleaseObject, runtime.ReleaseObjectParams{ObjectID: node.Object.ObjectID})
		}
	}
}
