package drive

import (
	"context"
	"maps"
	"slices"
	"sync"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/domdebugger"
	"github.com/chromedp/cdproto/runtime"

	"hermes/backend/browser"
	"hermes/backend/browser/devtools"
)

const (
	// maxListeners bounds the work of one look. Any others are found by the next.
	maxListeners = 2000
	objectGroup  = "drive"
)

var clickEvents = []string{"click", "dblclick", "mousedown", "mouseup", "pointerdown", "pointerup"}

// introduced is what a document's script has been told.
type introduced struct {
	frames    map[cdp.FrameID]bool
	listeners map[cdp.BackendNodeID]bool
}

// introduce tells a document's script what only the browser knows: which of its
// elements hold which frame, and which listen for clicks. It is done as far as
// it can be, since a frame or a node may go at any moment.
func (b *book) introduce(ctx context.Context, f browser.Frame) {
	known := b.introduced[f.Document]
	if known == nil {
		known = &introduced{map[cdp.FrameID]bool{}, map[cdp.BackendNodeID]bool{}}
		b.introduced[f.Document] = known
	}
	defer devtools.Send(f.Session, runtime.ReleaseObjectGroup, runtime.ReleaseObjectGroupParams{ObjectGroup: objectGroup})

	for _, child := range children(f) {
		if known.frames[child.ID] {
			continue
		}
		if owner, err := devtools.Call(ctx, f.Session, dom.GetFrameOwner, dom.GetFrameOwnerParams{FrameID: child.ID}); err == nil {
			known.frames[child.ID] = f.Call(ctx, nil, "noteFrame", resolve(ctx, f, owner.BackendNodeID)[0], child.ID) == nil
		}
	}

	nodes := newListeners(ctx, f, known.listeners)
	if len(nodes) > 0 && f.Call(ctx, nil, "noteListeners", resolve(ctx, f, nodes...)...) == nil {
		for _, node := range nodes {
			known.listeners[node] = true
		}
	}
}

func children(f browser.Frame) []browser.Frame {
	return slices.DeleteFunc(f.Page.Frames(), func(o browser.Frame) bool { return o.Parent != f.ID })
}

// newListeners returns the nodes of a frame's own document that listen for clicks and are not known to.
func newListeners(ctx context.Context, f browser.Frame, known map[cdp.BackendNodeID]bool) []cdp.BackendNodeID {
	found, _ := listeners(ctx, f)
	maps.DeleteFunc(found, func(node cdp.BackendNodeID, _ bool) bool { return known[node] })
	// The browser includes the nodes of frames in the same process. Resolved here, they
	// would get this frame's prototypes, and their own script would not take them for elements.
	for _, child := range children(f) {
		if child.Session != f.Session || child.World == 0 || len(found) == 0 {
			continue
		}
		theirs, err := listeners(ctx, child)
		if err != nil {
			return nil
		}
		maps.DeleteFunc(found, func(node cdp.BackendNodeID, _ bool) bool { return theirs[node] })
	}
	return slices.Sorted(maps.Keys(found))[:min(len(found), maxListeners)]
}

func listeners(ctx context.Context, f browser.Frame) (map[cdp.BackendNodeID]bool, error) {
	document, err := f.Object(ctx, "() => document")
	if err != nil {
		return nil, err
	}
	defer devtools.Send(f.Session, runtime.ReleaseObject, runtime.ReleaseObjectParams{ObjectID: document})
	found, err := devtools.Call(ctx, f.Session, domdebugger.GetEventListeners, domdebugger.GetEventListenersParams{
		ObjectID: document, Depth: new(int64(-1)), Pierce: new(true),
	})
	nodes := map[cdp.BackendNodeID]bool{}
	for _, l := range found.Listeners {
		if slices.Contains(clickEvents, l.Type) {
			nodes[l.BackendNodeID] = true
		}
	}
	return nodes, err
}

// resolve turns nodes into arguments for the scripts. One that has gone becomes null.
func resolve(ctx context.Context, f browser.Frame, nodes ...cdp.BackendNodeID) []any {
	objects := make([]any, len(nodes))
	var calls sync.WaitGroup
	for i, node := range nodes {
		calls.Go(func() {
			params := dom.ResolveNodeParams{BackendNodeID: node, ExecutionContextID: f.World, ObjectGroup: objectGroup}
			if resolved, err := devtools.Call(ctx, f.Session, dom.ResolveNode, params); err == nil {
				objects[i] = resolved.Object.ObjectID
			}
		})
	}
	calls.Wait()
	return objects
}
